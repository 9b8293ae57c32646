//! Writes each target's first inputs to fuzz/corpus, from the demo and the tests' own files.

use std::error::Error;
use std::fs;
use std::path::Path;

use phasescope_core::Command;
use phasescope_demo::build::vmap::Version;
use phasescope_files::Source;
use phasescope_fuzz::{CLIENT_FILES, CSV_FILES, vmaps};
use testkit::mpq;

/// How many of the smallest files of each kind are taken.
const PER_KIND: usize = 4;

const LINK: &str = r#"{"version":1,"script":{"version":1,"rules":"trinity","login":{"map":900,"at":{"x":340,"y":268},"auras":[9001],"quests":{"9001":"rewarded"}},"commands":["walk 240 268"]},"selection":{"quest":9002}}"#;

const SNIFFED_ROWS: &str = "INSERT INTO `creature` (`guid`, `id`, `map`, `PhaseId`, `PhaseGroup`, `position_x`, `position_y`, `position_z`) VALUES
(@CGUID+0, 9001, 900, '170 - 171', 0, 322, 271, 4); -- 9001 (Area: 0 - Difficulty: 0) CreateObject1";

/// Each build's login, update, phases, auras and teleport.
const LOGGED: [(u32, [u32; 5]); 2] = [
    (12340, [0x236, 0x0A9, 0x47C, 0x495, 0x0C7]),
    (15595, [0x2005, 0x4715, 0x70A0, 0x6916, 0x55A0]),
];

/// A `.pkt` of one packet, which is all zeros but for its first bytes.
fn log(build: u32, opcode: u32) -> Vec<u8> {
    let body = [&[1, 0, 1][..], &[0; 197]].concat();
    let record = [0, 0, 0, body.len() as u32 + 4, opcode].map(u32::to_le_bytes);
    let head = [
        &b"PKT\x01\x03T"[..],
        &build.to_le_bytes(),
        &[0; 56],
        b"SMSG",
    ];
    [&head.concat(), record.as_flattened(), &body].concat()
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut count = 0;
    let mut write = |target: &str, bytes: &[u8]| {
        count += 1;
        fs::create_dir_all(root.join("corpus").join(target))?;
        fs::write(root.join(format!("corpus/{target}/seed-{count}")), bytes)
    };

    let mut files = phasescope_demo::source().files;
    for folder in [
        "../tests/scenarios",
        "../crates/import/tests/import/mariadb",
    ] {
        files.extend(Source::open(&root.join(folder))?.remove(0).files);
    }
    let client = testkit::corpus_folder().join("client");
    if client.is_dir() {
        files.extend(
            Source::open(&client)?
                .into_iter()
                .flat_map(|source| source.files),
        );
    }
    files.sort_by_key(|file| file.data.size());
    for (target, names) in [("client_file", CLIENT_FILES), ("csv", CSV_FILES)] {
        for (choice, name) in (0..).zip(names) {
            let ending = name.trim_start_matches(['a', '0', '2', '3']);
            for file in files
                .iter()
                .filter(|file| file.path.ends_with(ending))
                .take(PER_KIND)
            {
                write(target, &[&[choice], &file.read_all()?[..]].concat())?;
            }
        }
    }
    for (target, ending) in [("sql", ".sql"), ("scenario", ".toml")] {
        for file in files.iter().filter(|file| file.path.ends_with(ending)) {
            write(target, &file.read_all()?)?;
        }
    }
    for (form, _) in Command::USAGE {
        let numbers = form
            .replace("GUID", "9001")
            .replace("ID", "9001")
            .replace(['X', 'Y', 'Z', 'N'], "250");
        write(
            "command",
            numbers
                .split('|')
                .next()
                .unwrap_or_default()
                .replace(['[', ']'], "")
                .as_bytes(),
        )?;
    }
    for version in Version::ALL {
        for (choice, file) in (0..).zip(vmaps::files(version)) {
            write("vmap", &[&[choice], &file[..]].concat())?;
        }
    }
    for version in 2..=5 {
        write("db2", &phasescope_demo::build::db2::maps(version).bytes())?;
    }
    write("link", LINK.as_bytes())?;
    let capture = phasescope_demo::capture::text();
    for excerpt in capture.as_bytes().chunks(8 << 10) {
        write("capture", excerpt)?;
    }
    write("capture", SNIFFED_ROWS.as_bytes())?;
    for (build, opcodes) in LOGGED {
        for opcode in opcodes {
            write("capture", &log(build, opcode))?;
        }
    }

    let (before, after) = (
        b"the file before its patch",
        b"the file after its patch, which is longer",
    );
    write("archive", &mpq::copy_patch(before, after))?;
    write("archive", &mpq::bsd0_patch(before, after))?;
    let options = [
        "-M 1 -C ZLIB",
        "-M 2 -C BZIP2 -E",
        "-M 3 -C LZMA",
        "-M 4 -C PKWARE",
        "-M 4 -C SPARSE",
    ];
    for (number, options) in options.iter().enumerate().filter(|_| mpq::has_stormlib()) {
        let archive = root.join(format!("corpus/archive/packed-{number}"));
        if !archive.exists() {
            mpq::pack(&archive, options, &[("World/a.blp", after.repeat(200))]);
        }
    }
    Ok(())
}
