//! Extraction writes what the game would read, and only inside its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use phasescope_files::{ExtractOptions, Extraction, extract};
use testkit::mpq::{Content, bsd0_patch, has_stormlib, pack, write_sparse};

use crate::support::open;

fn run(source: &Path, folder: &Path, only: &[String]) -> Extraction {
    let options = ExtractOptions {
        folder,
        threads: 3.try_into().unwrap(),
        only,
        progress: &|done, total, _| assert!(done < total),
    };
    extract(&open(source), &options).unwrap()
}

/// Every file under `folder` that is not an archive, with its text.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let source = open(folder).remove(0);
    let files = source
        .files
        .iter()
        .filter(|file| !file.path.ends_with(".MPQ"));
    let entry = |file: &phasescope_files::SourceFile| {
        let text = String::from_utf8(file.read_all().unwrap()).unwrap();
        (file.path[source.name.len() + 1..].to_owned(), text)
    };
    files.map(entry).collect()
}

fn owned<const N: usize>(entries: [(&str, &str); N]) -> BTreeMap<String, String> {
    entries
        .map(|(path, text)| (path.into(), text.into()))
        .into()
}

/// An archive with names that StormLib's command line cannot give.
fn archive_of(path: &Path, names: &[&str]) {
    let member = |name: &&str| (name.to_string(), Content::Bytes(b"new".into()));
    write_sparse(path, names.iter().map(member).collect()).unwrap();
}

#[test]
fn a_chain_is_written_as_patched() {
    if !has_stormlib() {
        return;
    }
    let root = tempfile::tempdir().unwrap();
    let (data, out) = (root.path().join("Data"), root.path().join("new/out"));
    let base = [
        ("World/a.m2", "one"),
        ("World/gone.m2", "x"),
        ("Sound/b.wav", "bang"),
    ];
    pack(&data.join("world.MPQ"), "", &base);
    let update = data.join("wow-update-base-15595.MPQ");
    let patches = [
        ("World/a.m2", bsd0_patch(b"one", b"two")),
        ("World/c.m2", bsd0_patch(b"?", b"!")),
    ];
    pack(&update, "-m 16", &patches);
    pack(&update, "-D", &[("World/gone.m2", "")]);

    let extraction = run(&data, &out, &[r"world\".into()]);
    assert_eq!(contents(&out), owned([("World/a.m2", "two")]));
    assert!(extraction.failed.is_empty() && extraction.warnings[0].path.ends_with("c.m2"));
    let again = run(&data, &out, &[]);
    assert_eq!((again.written, again.bytes), (2, 7));
    assert_eq!(
        contents(&out),
        owned([("Sound/b.wav", "bang"), ("World/a.m2", "two")])
    );
}

#[test]
fn spellings_of_a_folder_are_merged() {
    let root = tempfile::tempdir().unwrap();
    let (archive, out) = (root.path().join("a.MPQ"), root.path().join("out"));
    archive_of(&archive, &[r"World\Trees\a.m2", r"WORLD\TREES\b.m2"]);
    assert_eq!(run(&archive, &out, &[]).written, 2);
    assert_eq!(fs::read_dir(out).unwrap().count(), 1);
}

#[test]
fn names_cannot_lead_out_of_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let (archive, out) = (root.path().join("a.MPQ"), root.path().join("in/out"));
    let unsafe_names = [
        r"..\up.txt",
        "a/../../up.txt",
        r"a\.. \up.txt",
        r"C:up.txt",
        "a/NUL.txt",
    ];
    archive_of(&archive, &[&unsafe_names[..], &["fine.txt"]].concat());
    let extraction = run(&archive, &out, &[]);
    assert_eq!(extraction.failed.len(), unsafe_names.len());
    assert_eq!(
        extraction.failed[0].error,
        "`..` is not a safe name for a file or folder"
    );
    assert_eq!(contents(root.path()), owned([("in/out/fine.txt", "new")]));
}

#[test]
fn an_absolute_name_stays_inside_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let (archive, out) = (root.path().join("a.MPQ"), root.path().join("out"));
    archive_of(
        &archive,
        &[root.path().join("outside.txt").to_str().unwrap()],
    );
    run(&archive, &out, &[]);
    let written = contents(root.path());
    assert!(!written.is_empty() && written.keys().all(|path| path.starts_with("out/")));
}

#[cfg(unix)]
#[test]
fn links_in_the_folder_are_not_followed() {
    use std::os::unix::fs::symlink;
    let root = tempfile::tempdir().unwrap();
    let [archive, out, outside] = ["a.MPQ", "out", "outside"].map(|name| root.path().join(name));
    archive_of(&archive, &["folder/a.txt", "file.txt"]);
    [&out, &outside]
        .map(fs::create_dir)
        .into_iter()
        .for_each(Result::unwrap);
    fs::write(outside.join("file.txt"), "old").unwrap();
    symlink(&outside, out.join("folder")).unwrap();
    symlink(outside.join("file.txt"), out.join("file.txt")).unwrap();
    let extraction = run(&archive, &out, &[]);
    assert_eq!((extraction.written, extraction.failed.len()), (1, 1));
    assert_eq!(contents(&outside), owned([("file.txt", "old")]));
}

#[test]
fn a_source_is_never_written_over() {
    let data = tempfile::tempdir().unwrap();
    let archive = data.path().join("a.MPQ");
    archive_of(&archive, &["a.MPQ", "b.txt"]);
    let before = fs::read(&archive).unwrap();
    let extraction = run(&archive, data.path(), &[]);
    assert_eq!((extraction.written, extraction.warnings.len()), (1, 1));
    assert_eq!(fs::read(&archive).unwrap(), before);
}
