//! The order of one source's files: dumps, then other SQL, then CSV, each by natural name.

use std::sync::Arc;

use super::{Input, file_name};
use crate::report::FileRole;

/// No update file is this large, and no dump of a whole world is smaller.
const DUMP_BYTES: u64 = 4 << 20;

/// In lower case, what the tools write at the top of an export.
const BANNERS: [&str; 8] = [
    "mysql dump",
    "mariadb dump",
    "heidisql",
    "navicat",
    "phpmyadmin",
    "sqlyog",
    "adminer",
    "set @old_character_set_client",
];

const OPENINGS: [&str; 8] = [
    "insert ",
    "replace ",
    "update ",
    "delete ",
    "set @",
    "alter table",
    "drop table",
    "create table",
];

/// Whether it is named like `2018_09_03_00_world.sql` or `55_phases.sql`, and so keeps its place
/// even if it was pasted from an export.
pub(super) fn is_plainly_an_update(input: &Input) -> bool {
    input.size < DUMP_BYTES / 4
        && file_name(&input.path).starts_with(|letter: char| letter.is_ascii_digit())
}

/// What a file that starts with `head` is, if it is SQL.
pub(super) fn role_of_sql(head: &str, size: u64) -> Option<FileRole> {
    let head = head.to_ascii_lowercase();
    let has_banner = BANNERS.iter().any(|banner| head.contains(banner));
    let is_dump = match head.contains("create table") {
        true => has_banner || size >= DUMP_BYTES,
        false => has_banner && size >= DUMP_BYTES,
    };
    let starts_statement = |line: &str| {
        OPENINGS
            .iter()
            .any(|opening| line.trim_start().starts_with(opening))
    };
    match is_dump {
        true => Some(FileRole::Dump),
        false => head
            .lines()
            .any(starts_statement)
            .then_some(FileRole::Update),
    }
}

/// Names come before folders, as the servers' updaters take them.
pub(crate) fn sort(inputs: &mut [Arc<Input>]) {
    inputs.sort_by_cached_key(|input| {
        let rank = match input.role {
            FileRole::Dump | FileRole::Database => 0,
            FileRole::Csv => 2,
            _ => 1,
        };
        let name = super::unpacked_name(&input.path);
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        (
            rank,
            natural(stem),
            natural(&input.path.to_ascii_lowercase()),
        )
    });
}

/// A key under which `9_a` comes before `10_a`.
fn natural(name: &str) -> String {
    let runs = name
        .as_bytes()
        .chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    let pad = |run: &[u8]| match String::from_utf8_lossy(run) {
        digits if run[0].is_ascii_digit() => format!("{digits:0>24}"),
        letters => letters.into_owned(),
    };
    runs.map(pad).collect()
}
