//! Damaged captures, all the way to their inference.

use std::fs;
use std::sync::Arc;

use phasescope_capture::{Brief, start_study};
use phasescope_core::{NoGround, Options, Realm, Rules};

use crate::try_read;

/// Gives how many of the damaged copies still had a play.
fn study_damaged(bytes: &[u8], rules: Rules) -> usize {
    let realm = Arc::new(Realm::new(Arc::default(), Options::new(rules)));
    let captures = testkit::mutations(bytes, 500).filter_map(|bytes| try_read(bytes).ok());
    let study = |capture| {
        let (realm, ground) = (realm.clone(), Arc::new(NoGround));
        let brief = Brief {
            realm,
            ground,
            captures: vec![capture],
            quests: Default::default(),
            infers: true,
        };
        start_study(brief).finish()
    };
    captures
        .map(study)
        .filter(|report| !report.replays.is_empty())
        .count()
}

#[test]
fn damaged_text_is_studied() {
    let text = phasescope_demo::capture::text();
    assert!(study_damaged(&text.as_bytes()[..24 << 10], Rules::Trinity) > 100);
}

#[test]
fn the_corpuss_damaged_logs_are_studied() {
    let Some(folder) = testkit::captures() else {
        return;
    };
    for (build, rules) in [(12340, Rules::AzerothCore), (15595, Rules::Trinity)] {
        let log = fs::read(folder.join(format!("odd-packets-{build}.pkt"))).unwrap();
        assert!(study_damaged(&log, rules) > 100);
    }
}
