//! Unpacks one sector, whose first byte names the methods that were applied to it.

use std::cell::RefCell;
use std::io::{self, Read};

use flate2::{Decompress, FlushDecompress, Status};

type Method = fn(&[u8], &mut [u8]) -> io::Result<usize>;

/// Each method's bit, in the order in which they are undone.
const METHODS: [(u8, Method); 4] = [
    (0x10, bunzip),
    (0x08, explode),
    (0x02, inflate),
    (0x20, unsparse),
];
/// A value of its own, although it looks like the bits of bzip2 and zlib.
const LZMA: u8 = 0x12;
/// Huffman and the two ADPCM methods.
const AUDIO: u8 = 0x01 | 0x40 | 0x80;

/// Fills all of `output`, or fails.
pub(super) fn unpack(packed: &[u8], output: &mut [u8]) -> io::Result<()> {
    let (&mask, input) = packed.split_first().ok_or(io::ErrorKind::UnexpectedEof)?;
    if mask == LZMA {
        return filled(unlzma(input, output)?, output);
    }
    if mask & AUDIO != 0 {
        let reason = format!("method {mask:#04x} is for sound, and is not supported");
        return Err(io::Error::other(reason));
    }
    if mask == 0 || mask & 0x04 != 0 {
        return Err(io::Error::other(format!("method {mask:#04x} is unknown")));
    }
    let mut written = None;
    for (_, method) in METHODS.iter().filter(|(bit, _)| mask & bit != 0) {
        let earlier = written.map(|size| output[..size].to_vec());
        written = Some(method(earlier.as_deref().unwrap_or(input), output)?);
    }
    filled(written.unwrap_or(0), output)
}

/// Unpacks a sector of a file that is flagged as imploded, which has no method byte.
pub(super) fn unpack_imploded(packed: &[u8], output: &mut [u8]) -> io::Result<()> {
    filled(explode(packed, output)?, output)
}

fn filled(written: usize, output: &[u8]) -> io::Result<()> {
    if written == output.len() {
        return Ok(());
    }
    let reason = format!("it gives {written} bytes instead of {}", output.len());
    Err(io::Error::other(reason))
}

/// Reads to the stream's end, where checksums are tested.
fn drain(mut stream: impl Read, output: &mut [u8]) -> io::Result<usize> {
    let mut written = 0;
    while written < output.len() {
        match stream.read(&mut output[written..])? {
            0 => return Ok(written),
            count => written += count,
        }
    }
    match stream.read(&mut [0])? {
        0 => Ok(written),
        _ => Err(too_long()),
    }
}

fn too_long() -> io::Error {
    io::Error::other("its stream does not end where it should")
}

fn inflate(input: &[u8], output: &mut [u8]) -> io::Result<usize> {
    thread_local! {
        // Setting one up costs about as much as inflating a sector.
        static INFLATER: RefCell<Decompress> = RefCell::new(Decompress::new(true));
    }
    INFLATER.with_borrow_mut(|inflater| {
        inflater.reset(true);
        match inflater.decompress(input, output, FlushDecompress::Finish)? {
            Status::StreamEnd => Ok(inflater.total_out() as usize),
            Status::Ok | Status::BufError => Err(too_long()),
        }
    })
}

fn bunzip(input: &[u8], output: &mut [u8]) -> io::Result<usize> {
    drain(bzip2::bufread::BzDecoder::new(input), output)
}

fn explode(input: &[u8], output: &mut [u8]) -> io::Result<usize> {
    drain(explode::ExplodeReader::new(input), output)
}

/// A zero for "no filter", then the header of an `.lzma` file, then its data.
fn unlzma(input: &[u8], output: &mut [u8]) -> io::Result<usize> {
    let (header, data) = input
        .split_first_chunk::<14>()
        .ok_or(io::ErrorKind::UnexpectedEof)?;
    // StormLib 9.22 writes the properties over the zero.
    let ([0, properties, ..] | [properties, ..]) = *header;
    // The recorded dictionary is megabytes, but no match reaches back past the sector's start.
    let dictionary = output.len().max(4096) as u32;
    let size = output.len() as u64;
    let stream = lzma_rust2::LzmaReader::new_with_props(data, size, properties, dictionary, None)?;
    drain(stream, output)
}

/// A big-endian size, then runs: `0x80 + n` copies `n + 1` bytes, and `n` writes `n + 3` zeros.
fn unsparse(input: &[u8], output: &mut [u8]) -> io::Result<usize> {
    let (size, mut runs) = input
        .split_first_chunk()
        .ok_or(io::ErrorKind::UnexpectedEof)?;
    let size = u32::from_be_bytes(*size) as usize;
    let mut rest = output.get_mut(..size).ok_or_else(too_long)?;
    while let Some(&run) = runs.split_off_first() {
        let is_copy = run & 0x80 != 0;
        let length = usize::from(run & 0x7F) + if is_copy { 1 } else { 3 };
        let (target, after) = rest.split_at_mut(length.min(rest.len()));
        if is_copy {
            let literal = runs.split_off(..target.len());
            target.copy_from_slice(literal.ok_or(io::ErrorKind::UnexpectedEof)?);
        } else {
            target.fill(0);
        }
        rest = after;
    }
    Ok(size - rest.len())
}
