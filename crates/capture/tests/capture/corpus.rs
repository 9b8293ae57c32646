//! Recorded and generated packets, and what WowPacketParser printed of them.

use std::fs;

use phasescope_capture::{Event, Form};
use phasescope_core::{MapId, PhaseId, Point, QuestId, QuestState};

use crate::log::Log;
use crate::{events, read};

#[test]
fn a_log_is_read_to_its_last_byte_and_gives_the_timeline_of_its_text() {
    let Some(folder) = testkit::captures() else {
        return;
    };
    for (name, packets) in [
        ("recorded-12340", 1340),
        ("ebon-hold-12340", 1390),
        ("gilneas-15595", 1188),
        ("odd-packets-12340", 17),
        ("odd-packets-15595", 22),
    ] {
        let [mut log, text] = [".pkt", "_parsed.txt"]
            .map(|end| read(fs::read(folder.join(format!("{name}{end}"))).unwrap()));
        assert_eq!(
            (log.packets, log.unread_count),
            (packets, 0),
            "{name}: {:?}",
            log.unread
        );
        for (play, other) in log.plays.iter_mut().zip(&text.plays) {
            let apart = play
                .entries
                .iter()
                .zip(&other.entries)
                .find(|(a, b)| a != b);
            assert_eq!(apart, None, "{name}");
            // The parser does not print this list.
            assert_eq!(play.rewarded.take().is_some(), name.starts_with("odd"));
        }
        assert_eq!(
            log.objects.iter().zip(&text.objects).find(|(a, b)| a != b),
            None,
            "{name}"
        );
        log.form = Form::Text;
        assert!(log == text, "{name}");
        if name.starts_with("odd") {
            let arrival = Event::Enter(MapId(1), Point::new(1111.0, 2222.0, 33.0));
            assert_eq!(events(&log).last(), Some(&arrival));
        }
    }
}

#[test]
fn single_recorded_updates_are_read_to_their_last_byte() {
    let Some(folder) = testkit::captures() else {
        return;
    };
    let bytes = |name: &str| {
        let hex = fs::read_to_string(folder.join("real").join(name)).unwrap();
        let hex = String::from_iter(hex.split_whitespace());
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        Vec::from_iter((0..hex.len()).step_by(2).map(byte))
    };
    let mut log = Log::new(12340);
    log.server(
        1,
        0x1F6,
        &bytes("12340-login-thunder-bluff/SMSG_COMPRESSED_UPDATE_OBJECT.body.hex"),
    );
    log.server(
        1,
        0x0A9,
        &bytes("12340-minimal/SMSG_UPDATE_OBJECT.hex")[2..],
    );
    let capture = read(log.bytes);
    assert_eq!(capture.unread, []);
    assert!(
        events(&capture)
            .iter()
            .any(|event| matches!(event, Event::Person(_)))
    );
}

#[test]
fn classic_and_retail_text_tell_the_same_walk() {
    let Some(folder) = testkit::captures() else {
        return;
    };
    let [classic, retail] = [60895, 68974]
        .map(|build| read(fs::read(folder.join(format!("gilneas-{build}_parsed.txt"))).unwrap()));
    assert_eq!((classic.unread_count, retail.unread_count), (0, 0));
    assert!(events(&classic) == events(&retail) && classic.objects == retail.objects);
    let events = events(&retail);
    assert!(events.contains(&Event::Quest(QuestId(14348), QuestState::None)));
    assert!(events.contains(&Event::Quest(QuestId(14347), QuestState::Rewarded)));
    assert_eq!(retail.shifts[2].phases, [105, 182].map(PhaseId));
    assert_eq!(retail.plays[0].person().unwrap().race, 22);
}

#[test]
fn every_spawn_row_of_the_parsers_real_sql_is_read() {
    let Some(folder) = testkit::captures() else {
        return;
    };
    let files = Vec::from_iter(fs::read_dir(folder.join("real/parser-sql")).unwrap());
    assert!(!files.is_empty());
    for file in files {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let rows = text
            .lines()
            .filter(|line| line.starts_with("(@") && !line.contains("UNKNOWN"));
        let capture = read(text.clone());
        assert_eq!(
            (capture.rows.len(), capture.unread_count),
            (rows.count(), 0)
        );
    }
}
