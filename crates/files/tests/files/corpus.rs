//! Real archives and patches.

use std::fs;

use md5::{Digest, Md5};
use phasescope_files::{GameFiles, Patch};
use testkit::corpus;

use crate::support::mount;

#[test]
fn the_ptch_vectors_pass() {
    let Some(folder) = corpus("client/ptch") else {
        return;
    };
    let tables = [
        "Cfg_Regions",
        "CombatCondition",
        "Holidays",
        "RulesetRaidOverride",
        "SummonProperties",
        "WorldState",
    ];
    for table in tables {
        let read = |part| fs::read(folder.join(format!("{table}.dbc.{part}"))).unwrap();
        let patch = Patch::parse(read("ptch")).unwrap();
        assert!(
            patch.apply(&read("before")).unwrap() == read("after"),
            "{table}"
        );
        assert!(patch.apply(&read("after")).is_err(), "{table}");
    }
}

#[test]
fn members_have_their_recorded_checksums() {
    let Some(folder) = corpus("client/mpq") else {
        return;
    };
    let members = [
        (
            "Patch-A.MPQ",
            r"DBFilesClient\CharBaseInfo.dbc",
            "ff304f374e0371aa08fe0513c623037b",
        ),
        (
            "patch-Z.MPQ",
            r"DBFilesClient\Map.dbc",
            "34a1f36bc65074854d66088dc63b8cdf",
        ),
        (
            "vanilla-standard.mpq",
            "fixture-deDE.txt",
            "5efe5c9a7b40515827367cd256e58713",
        ),
        (
            "wotlk-standard.mpq",
            "fixture-deDE.txt",
            "5efe5c9a7b40515827367cd256e58713",
        ),
        (
            "wow-update-base-16057.MPQ",
            "component.wow-data.txt",
            "71f2fd861d12cbd82e1736dc68adde5f",
        ),
        (
            "wow-update-base-17116.MPQ",
            "component.wow-data.txt",
            "0d35b716fc21c4165632b1530634dedb",
        ),
        (
            "wow-update-ruRU-20001.mpq",
            "test.txt",
            "58eced115cd176e368553ad655ccbb6f",
        ),
    ];
    for (archive, name, md5) in members {
        let bytes = mount(&folder.join(archive)).read(name).unwrap().unwrap();
        assert_eq!(format!("{:x}", Md5::digest(bytes)), md5, "{archive}");
    }
}

#[test]
fn official_patches_unpack_and_lack_only_their_bases() {
    let Some(archive) = corpus("client/mpq/wow-update-base-17116.MPQ") else {
        return;
    };
    let files = mount(&archive);
    let read = |path: &String| files.winner(path).unwrap().read().err();
    let errors: Vec<_> = files.list("").iter().filter_map(read).collect();
    assert_eq!(errors.len(), 80);
    assert!(errors.iter().all(|error| !error.is_fault()), "{errors:?}");
}

#[test]
fn an_extracted_client_is_named_by_its_marker() {
    let Some(folder) = corpus("client/4.3.0-15050") else {
        return;
    };
    let client = mount(&folder).reports()[0].client.clone().unwrap();
    assert_eq!(client.to_string(), "4.3.0a (build 15050, enUS)");
}
