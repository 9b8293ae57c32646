//! Sources named as Windows users name them. `cargo xtask windows` runs these there.

use std::fs;

use crate::support::{folder, run};

const WORLD: &str = "INSERT INTO phase_area (AreaId, PhaseId) VALUES (12, 170);";
const FIX: &str = "UPDATE phase_area SET PhaseId = 171;";

#[test]
fn paths_may_have_drive_letters_spaces_and_accents() {
    let root = folder(&[]);
    let game = root
        .path()
        .join("Program Files (x86)")
        .join("Données à Zoë");
    fs::create_dir_all(game.join("mises à jour")).unwrap();
    let (world, fixes) = (game.join("base.sql"), game.join("mises à jour"));
    fs::write(&world, WORLD).unwrap();
    fs::write(fixes.join("é.sql"), FIX).unwrap();
    // As PowerShell's `>` writes what Explorer's "Copy as path" gives.
    let list = format!("\u{FEFF}\"{}\"\r\nmises à jour\\é.sql\r\n", world.display());
    let list = Vec::from_iter(list.encode_utf16().flat_map(u16::to_le_bytes));
    let order = game.join("ordre.txt");
    fs::write(&order, list).unwrap();

    let separator = std::path::MAIN_SEPARATOR;
    for sources in [
        format!("\"{}\" \"{}{separator}\"", world.display(), fixes.display()),
        format!("\".{separator}Program Files (x86)\""),
        format!("\"{}\"", game.canonicalize().unwrap().display()),
        format!("\"@{}\"", order.display()),
        format!("\"list:{}\"", order.display()),
    ] {
        let output = run(root.path(), &format!("table {sources} --name phase_area"));
        assert_eq!(
            output.stdout.lines().nth(1),
            Some("12,171"),
            "{sources}: {}",
            output.stderr
        );
    }
}

#[test]
fn an_address_that_is_not_understood_is_not_printed() {
    let root = folder(&[("order.txt", "mysql://me:secret@db/world")]);
    for source in [
        "postgres://me:secret@db/world",
        "jdbc:mariadb://db?user=me&password=secret",
        "db;3306;me;secret;world",
        "list:order.txt",
    ] {
        let output = run(root.path(), &format!("see {source}"));
        assert!(
            output.status == 2 && !output.stderr.contains("secret"),
            "{}",
            output.stderr
        );
    }
}

#[cfg(windows)]
#[test]
fn the_program_needs_no_runtime_that_windows_lacks() {
    let program = fs::read(env!("CARGO_BIN_EXE_phasescope"))
        .unwrap()
        .to_ascii_lowercase();
    for library in [
        "vcruntime140.dll",
        "libgcc_s_seh-1.dll",
        "libwinpthread-1.dll",
    ] {
        let mut places = program.windows(library.len());
        assert!(
            !places.any(|bytes| bytes == library.as_bytes()),
            "{library}"
        );
    }
}
