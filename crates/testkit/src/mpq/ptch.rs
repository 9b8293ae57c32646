//! PTCH files, as Cataclysm's update archives hold them.

use md5::{Digest, Md5};

/// A patch that holds the whole of `after`.
pub fn copy_patch(before: &[u8], after: &[u8]) -> Vec<u8> {
    patch(b"COPY", before, after, after.len(), after)
}

/// A binary difference: what to add to the bytes of `before`, then the bytes that follow them.
pub fn bsd0_patch(before: &[u8], after: &[u8]) -> Vec<u8> {
    let (changed, added) = after.split_at(before.len().min(after.len()));
    let pairs = changed.iter().zip(before);
    let differences: Vec<u8> = pairs.map(|(new, old)| new.wrapping_sub(*old)).collect();
    let sizes = [12, changed.len(), after.len()].map(|size| (size as u64).to_le_bytes());
    let control = words(&[changed.len(), added.len(), 0]);
    let body = [
        b"BSDIFF40",
        &sizes.concat()[..],
        &control,
        &differences,
        added,
    ]
    .concat();
    let packed = run_length(&body);
    let stored = if packed.len() < body.len() {
        &packed
    } else {
        &body
    };
    patch(b"BSD0", before, after, body.len(), stored)
}

fn run_length(body: &[u8]) -> Vec<u8> {
    let mut packed = words(&[body.len()]);
    let runs = body.chunk_by(|a, b| (*a == 0) == (*b == 0));
    for run in runs.flat_map(|run| run.chunks(128)) {
        match (run[0], run.len() as u8 - 1) {
            (0, count) => packed.push(count),
            (_, count) => packed.extend([0x80 | count].iter().chain(run)),
        }
    }
    // StormLib takes a shorter file for an ordinary one.
    packed.resize(packed.len().max(32), 0);
    packed
}

fn patch(kind: &[u8; 4], before: &[u8], after: &[u8], body_size: usize, stored: &[u8]) -> Vec<u8> {
    let parts: [&[u8]; 10] = [
        b"PTCH",
        &words(&[68 + body_size, before.len(), after.len()]),
        b"MD5_",
        &words(&[40]),
        &Md5::digest(before),
        &Md5::digest(after),
        b"XFRM",
        &words(&[12 + stored.len()]),
        kind,
        stored,
    ];
    parts.concat()
}

fn words(values: &[usize]) -> Vec<u8> {
    let values = values.iter();
    values
        .flat_map(|&value| (value as u32).to_le_bytes())
        .collect()
}
