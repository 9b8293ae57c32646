//! In-game paths, in which letter case and the direction of slashes do not matter.

/// The one spelling that every way of writing `path` shares.
pub(crate) fn key(path: &str) -> String {
    let mut key = path.trim_start_matches(['/', '\\']).replace('\\', "/");
    key.make_ascii_lowercase();
    key
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The extension in lower case, empty when there is none.
pub(crate) fn extension(path: &str) -> String {
    let parts = file_name(path).rsplit_once('.');
    parts.map_or_else(String::new, |(_, tail)| tail.to_ascii_lowercase())
}

/// What follows `prefix`, which is a [`key`], in `path`.
pub(crate) fn strip_prefix<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, tail) = path.split_at_checked(prefix.len())?;
    let same = |(ours, theirs): (u8, u8)| {
        ours.to_ascii_lowercase() == theirs || (ours == b'\\' && theirs == b'/')
    };
    head.bytes().zip(prefix.bytes()).all(same).then_some(tail)
}

/// Whether a file is part of a CASC storage: its `.build.info`, or one like `data.000`.
pub(crate) fn is_casc(path: &str) -> bool {
    let name = key(file_name(path));
    let is_part = |number: &str| number.len() == 3 && number.parse::<u16>().is_ok();
    name == ".build.info" || name.strip_prefix("data.").is_some_and(is_part)
}

/// Whether [`Vfs`](crate::Vfs) takes a file of this name: an archive, or a client or server file.
pub fn is_game_file(path: &str) -> bool {
    const EXTENSIONS: [&str; 23] = [
        "adt",
        "anim",
        "blp",
        "db2",
        "dbc",
        "facts",
        "m2",
        "map",
        "mp3",
        "mpq",
        "ogg",
        "sketch",
        "skin",
        "tex",
        "trs",
        "vmo",
        "vmtile",
        "vmtileidx",
        "vmtree",
        "wav",
        "wdl",
        "wdt",
        "wmo",
    ];
    let extension = extension(path);
    let is_version_marker =
        extension == "txt" && strip_prefix(file_name(path), "component.wow-").is_some();
    is_version_marker || EXTENSIONS.contains(&extension.as_str())
}
