//! A facts file in place of the client's and the server's data.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{folder, run};

/// A result, less the names of the files that the client's rows came from.
fn result(folder: &Path, line: &str) -> Value {
    let output = run(folder, &format!("{line} --json"));
    assert!(output.status < 2, "{}", output.stderr);
    fn tidy(value: &mut Value) {
        match value {
            Value::String(path) if path.contains("/dbc/") => path.clear(),
            Value::Array(items) => items.iter_mut().for_each(tidy),
            Value::Object(fields) => fields.values_mut().for_each(tidy),
            _ => {}
        }
    }
    let mut value = serde_json::from_str(&output.stdout).unwrap();
    tidy(&mut value);
    value
}

#[test]
fn lint_and_diff_give_the_same_on_the_real_world() {
    let Some([data, base, _]) = testkit::wotlk_sources() else {
        return;
    };
    let [data, checkout] =
        [&*data, base.ancestors().nth(4).unwrap()].map(|path| format!("\"{}\"", path.display()));
    let patch = "DELETE FROM spell_area WHERE spell = 52597;
        INSERT INTO creature (guid, id1, map, phaseMask, position_x, position_y, position_z) VALUES
        (9000001, 27857, 609, 4, 2152.0, -5792.0, 100.6), (9000002, 27857, 609, 1024, 2148.0, -5789.0, 100.4), (9000003, 27857, 609, 2, 2150.3, -5790.8, 100.4);";
    let folder = folder(&[("patch.sql", patch)]);
    let folder = folder.path();
    let written = run(folder, &format!("facts {data} {checkout} --json")).json();
    assert!(written["bytes"].as_u64().unwrap() < 2_000_000, "{written}");
    for command in [
        format!("lint DATA {checkout}"),
        format!("diff DATA {checkout} --patch patch.sql"),
    ] {
        let [real, stand_in] = [&*data, "phasescope.facts"]
            .map(|source| result(folder, &command.replace("DATA", source)));
        assert!(real.to_string().contains("\"code\""));
        for (field, value) in real.as_object().unwrap() {
            assert_eq!(&stand_in[field], value, "{field}");
        }
    }
}

#[test]
fn the_same_sources_give_the_same_bytes_and_a_damaged_file_stops_a_check() {
    let folder = folder(&[("notes.facts", "mine")]);
    let folder = folder.path();
    for file in phasescope_demo::source().files {
        let path = folder.join("demo").join(&file.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.read_all().unwrap()).unwrap();
    }
    let write = || {
        assert_eq!(run(folder, "facts demo --out demo/island.facts").status, 0);
        fs::read(folder.join("demo/island.facts")).unwrap()
    };
    let bytes = write();
    assert!(bytes == write());
    assert_eq!(
        ["notes.facts", "island.bin"]
            .map(|name| run(folder, &format!("facts demo --out {name}")).status),
        [2, 2]
    );

    let mut newer = bytes.clone();
    newer[b"Phasescope facts\0".len()] += 1;
    let cases = [
        (&bytes[..bytes.len() / 2], "cut short"),
        (&newer[..], "newer Phasescope"),
        (&[][..], "not a file"),
    ];
    for (bytes, reason) in cases {
        fs::write(folder.join("demo/island.facts"), bytes).unwrap();
        let output = run(folder, "lint demo");
        assert!(
            output.status == 2 && output.stderr.contains(reason),
            "{}",
            output.stderr
        );
    }
}
