//! `.pkt` logs.

use phasescope_capture::{Event, Loss};
use phasescope_core::{MapId, PhaseId, Point, QuestId, QuestState};

use crate::{events, read, try_read};

pub struct Log {
    pub bytes: Vec<u8>,
    tick: u32,
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

impl Log {
    /// Its ticks wrap at the third packet.
    pub fn new(build: u32) -> Self {
        let bytes = [
            &b"PKT\x01\x03T"[..],
            &build.to_le_bytes(),
            b"enUS",
            &[0; 52],
        ]
        .concat();
        Self {
            bytes,
            tick: u32::MAX - 2500,
        }
    }

    fn packet(&mut self, direction: &[u8], port: u32, opcode: u32, body: &[u8]) {
        self.tick = self.tick.wrapping_add(1000);
        let head = words(&[
            0,
            self.tick,
            20,
            body.len() as u32 + 4,
            0x0A02_00C0,
            0,
            0,
            0,
            port,
            opcode,
        ]);
        self.bytes.extend([direction, &head, body].concat());
    }

    pub fn server(&mut self, port: u32, opcode: u32, body: &[u8]) {
        self.packet(b"SMSG", port, opcode, body);
    }

    fn log_in(&mut self, port: u32, guid: u32) {
        self.packet(b"CMSG", port, 0x03D, &words(&[guid, 0]));
        self.server(
            port,
            0x236,
            &words(&[571, 1f32.to_bits(), 2f32.to_bits(), 3f32.to_bits(), 0]),
        );
    }

    fn mask(&mut self, port: u32, mask: u32) {
        self.server(port, 0x47C, &mask.to_le_bytes());
    }

    /// Puts a quest into the first slot of player 7.
    fn quest(&mut self, quest: u32) {
        let values = words(&[0, 0, 0, 0, 1 << 30, quest]);
        self.server(1, 0x0A9, &[&[1, 0, 0, 0, 0, 1, 7, 5][..], &values].concat());
    }
}

#[test]
fn players_at_once_have_to_be_picked_and_players_in_turn_do_not() {
    let mut together = Log::new(12340);
    together.log_in(1, 7);
    together.log_in(2, 8);
    together.mask(1, 2);
    together.mask(2, 4);
    let capture = read(together.bytes);
    assert_eq!(
        Vec::from_iter(capture.rivals().iter().map(|it| it.player)),
        [1, 2]
    );
    assert_eq!(capture.plays[1].entries[1].2, Event::Phases(1));
    assert_eq!(capture.shifts[1].phases, [PhaseId(4)]);

    let mut in_turn = Log::new(12340);
    for (port, guid) in [(1, 7), (1, 8), (2, 7)] {
        in_turn.log_in(port, guid);
        in_turn.mask(port, 2);
    }
    let capture = read(in_turn.bytes);
    assert_eq!(capture.rivals(), []);
    assert_eq!(
        Vec::from_iter(capture.plays.iter().map(|play| play.player)),
        [1, 2, 1]
    );
    assert_eq!(capture.plays[2].end, (8, 8000));
}

#[test]
fn a_packet_that_cannot_be_read_is_named_and_the_rest_goes_on() {
    let mut log = Log::new(12340);
    log.log_in(1, 7);
    log.server(1, 0x0A9, &[1, 0, 0, 0, 9]);
    log.server(1, 0x1F6, &words(&[u32::MAX]));
    log.mask(1, 2);
    log.mask(1, 4);
    log.bytes.pop();
    let capture = read(log.bytes);
    let unread = Vec::from_iter(capture.unread.iter().map(|it| (it.packet, &*it.what)));
    assert_eq!(
        unread,
        [
            (2, "SMSG_UPDATE_OBJECT"),
            (3, "SMSG_UPDATE_OBJECT"),
            (5, "the rest of the file")
        ]
    );
    let (enter, lost) = (
        Event::Enter(MapId(571), Point::new(1.0, 2.0, 3.0)),
        Event::Lost(Loss::Objects),
    );
    assert_eq!(events(&capture), [enter, lost, lost, Event::Phases(0)]);
}

#[test]
fn a_quest_that_leaves_the_log_is_turned_in_only_with_its_packet() {
    let mut log = Log::new(12340);
    log.log_in(1, 7);
    for quest in [10, 0, 11, 0] {
        log.quest(quest);
    }
    log.server(1, 0x191, &words(&[11, 0]));
    let states = [
        (10, QuestState::Taken),
        (10, QuestState::None),
        (11, QuestState::Taken),
        (11, QuestState::Rewarded),
    ];
    assert_eq!(
        events(&read(log.bytes))[1..],
        states.map(|(id, state)| Event::Quest(QuestId(id), state))
    );
}

#[test]
fn other_builds_are_sent_to_the_parser() {
    let error = try_read(Log::new(60895).bytes).unwrap_err().to_string();
    assert!(
        error.contains("build 60895") && error.contains("_parsed.txt"),
        "{error}"
    );
}

#[test]
fn damage_never_yields_more_packets_than_fit() {
    let mut log = Log::new(12340);
    log.log_in(1, 7);
    log.quest(10);
    log.mask(1, 2);
    for damaged in testkit::mutations(&log.bytes, 2000) {
        let most = damaged.len() as u32 / 24;
        assert!(try_read(damaged).map_or(0, |it| it.packets) <= most);
    }
}
