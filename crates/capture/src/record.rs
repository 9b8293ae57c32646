//! All that is kept of a capture. It has no room for a name, an address, a time of day or a
//! player's guid, so none can be shown, sent or saved.

use std::collections::BTreeSet;
use std::fmt;

use phasescope_analysis::words;
use phasescope_core::{
    AreaId, MapId, PhaseId, Point, QuestId, QuestState, SpellId, TemplateId, flag, mask_phases,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    /// The file, as the user named it.
    pub name: String,
    pub form: Form,
    /// The client's build, if the file states it or its opcodes betray it.
    pub build: Option<u32>,
    /// Whether phases are the bits of a mask; `None` if nothing tells.
    pub uses_masks: Option<bool>,
    /// Whether a server emulator wrote it.
    pub is_server_log: bool,
    pub packets: u32,
    pub plays: Vec<Play>,
    pub objects: Vec<Object>,
    pub shifts: Vec<Shift>,
    /// The spawn rows of the parser's SQL.
    pub rows: Vec<ListedRow>,
    /// The column lists of those rows.
    pub inserts: Vec<String>,
    /// The first [`Capture::MOST_UNREAD`] of `unread_count`.
    pub unread: Vec<Unread>,
    pub unread_count: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// WowPacketParser's `_parsed.txt`.
    #[default]
    Text,
    /// WowPacketParser's SQL.
    Sql,
    Pkt,
}

/// One character's stay in the world.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Play {
    /// Characters are counted from 1, in the order that they appear.
    pub player: u32,
    /// False for an excerpt, which starts with a state that is not known.
    pub has_login: bool,
    pub entries: Vec<Entry>,
    /// The number and time of its last packet.
    pub end: (u32, u32),
    /// What was turned in before it, if the client asked the server for that.
    pub rewarded: Option<BTreeSet<QuestId>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Entry(
    /// The packet's number.
    pub u32,
    /// Milliseconds into the capture.
    pub u32,
    pub Event,
);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// A login or another map. The client forgets every object.
    Enter(MapId, Point),
    /// The map of an excerpt.
    Map(MapId),
    Zone(AreaId, AreaId),
    /// The player was created. The quests of the same packet are the whole log.
    Person(Person),
    Level(u32),
    Move(Point),
    Teleport(Point),
    /// The server moves the player, who reports no position until that is over.
    Carried,
    State(State, bool),
    Quest(QuestId, QuestState),
    Aura(SpellId, bool),
    /// An index into [`Capture::shifts`].
    Phases(u32),
    /// An index into [`Capture::objects`].
    Came(u32, Point),
    Went(u32),
    Died(u32),
    /// A packet that would have told this was not read.
    Lost(Loss),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loss {
    Objects,
    Phases,
    Map,
}

/// What changes a player's sight, whatever the phases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Gm,
    Ghost,
    FarSight,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub race: u8,
    pub class: u8,
    pub gender: u8,
    pub level: u8,
}

/// A creature or game object under one guid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub template: TemplateId,
    /// The entry in its guid, which stays when a script changes the other.
    pub first_entry: u32,
    /// The low part of its guid. An emulator counts up as it loads rows.
    pub counter: u32,
    pub orientation: f32,
    /// Whether it is marked as someone's, or rides on something.
    pub is_summon: bool,
    /// Whether it was first sent as new to the world.
    pub is_fresh: bool,
    pub has_moved: bool,
}

/// A player's phases.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shift {
    /// Ascending. Of a mask, its bits.
    pub phases: Vec<PhaseId>,
    /// `None` where the file has lost them.
    pub flags: Option<u32>,
    pub visible_maps: Vec<MapId>,
}

/// A row of `creature` or `gameobject` in the parser's SQL.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedRow {
    pub line: u32,
    pub object: u32,
    pub map: MapId,
    pub at: Point,
    pub shift: u32,
    /// An index into [`Capture::inserts`], and the row's values, if it lists several phases.
    pub cells: Option<(u32, Vec<String>)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// In SQL, the line.
    pub packet: u32,
    pub what: String,
    pub reason: String,
}

/// One of a log's characters, for the user to pick.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    pub player: u32,
    pub description: String,
}

impl Shift {
    /// A server sends 0 when the last phase aura goes, and means 1.
    pub fn of_mask(mask: u32) -> Self {
        Self {
            phases: mask_phases(mask.max(1)).collect(),
            flags: Some(match mask {
                u32::MAX => flag::ALWAYS_VISIBLE,
                _ => 0,
            }),
            visible_maps: Vec::new(),
        }
    }
}

impl Play {
    pub fn person(&self) -> Option<Person> {
        self.entries.iter().find_map(|entry| match entry.2 {
            Event::Person(person) => Some(person),
            _ => None,
        })
    }

    pub fn first_map(&self) -> Option<MapId> {
        self.entries.iter().find_map(|entry| match entry.2 {
            Event::Enter(map, _) | Event::Map(map) => Some(map),
            _ => None,
        })
    }

    pub fn first_packet(&self) -> u32 {
        self.entries.first().map_or(0, |entry| entry.0)
    }
}

impl Capture {
    pub const MOST_UNREAD: usize = 100;

    /// Those to pick among, if several played at once.
    pub fn rivals(&self) -> Vec<Candidate> {
        let mut busy_until = None;
        let overlaps = self.plays.iter().any(|play| {
            let overlaps = busy_until
                .is_some_and(|(end, player)| player != play.player && play.first_packet() < end);
            busy_until = busy_until.max(Some((play.end.0, play.player)));
            overlaps
        });
        if overlaps { self.players() } else { Vec::new() }
    }

    pub fn players(&self) -> Vec<Candidate> {
        let mut seen = BTreeSet::new();
        let firsts = self.plays.iter().filter(|play| seen.insert(play.player));
        let describe = |play: &Play| {
            let who = play
                .person()
                .map_or("a character".into(), |it| it.to_string());
            let place = play.first_map().map(|map| format!(" on map {map}"));
            let (place, packet) = (place.unwrap_or_default(), play.first_packet());
            Candidate {
                player: play.player,
                description: format!("{who}{place}, from packet {packet}"),
            }
        };
        firsts.map(describe).collect()
    }

    pub(crate) fn note_unread(&mut self, packet: u32, what: &str, reason: &str) {
        self.unread_count = self.unread_count.saturating_add(1);
        if self.unread.len() < Self::MOST_UNREAD {
            let (what, reason) = (what.to_owned(), reason.to_owned());
            self.unread.push(Unread {
                packet,
                what,
                reason,
            });
        }
    }
}

impl Form {
    /// What its evidence is numbered by.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Sql => "line",
            Self::Text | Self::Pkt => "packet",
        }
    }
}

impl fmt::Display for Person {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a level {}", self.level)?;
        match self.race {
            0 => out.write_str(" character"),
            race => write!(
                out,
                " {} {}",
                words::name(words::RACES, race.into()),
                words::name(words::CLASSES, self.class.into())
            ),
        }
    }
}
