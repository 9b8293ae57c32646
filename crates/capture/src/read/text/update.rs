//! The blocks of `SMSG_UPDATE_OBJECT`, under the labels of every build.

use phasescope_core::MapId;

use super::line::{Line, number};
use crate::read::message::{Block, Kind, Message, Sort};
use crate::read::recorder::Recorder;

const MOST_LOG_FIELDS: usize = 4096;

#[derive(Default)]
pub(super) struct Update {
    stage: Stage,
    block: Block,
    has_fields: bool,
    entry_bit: u32,
    /// Whether the builds that print the log as one run of words have 15 to a slot, not 16.
    has_short_slots: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// Before the first block, or in one that lists what has left.
    #[default]
    Removals,
    Guid,
    Fields,
    Skipping,
}

impl Update {
    pub fn set_version(&mut self, major: u32) {
        self.has_short_slots = matches!(major, 5 | 6);
    }

    pub fn start(&mut self, is_wrath: bool) {
        (self.stage, self.has_fields) = (Stage::Removals, false);
        self.entry_bit = if is_wrath { 24 } else { 32 };
    }

    pub fn is_skipping(&self) -> bool {
        self.stage == Stage::Skipping
    }

    pub fn finish(&mut self, recorder: &mut Recorder) {
        self.end_block(recorder);
        if !self.has_fields {
            recorder.fail(Kind::Update, "the parser printed none of its fields");
        }
    }

    fn end_block(&mut self, recorder: &mut Recorder) {
        if std::mem::replace(&mut self.stage, Stage::Skipping) == Stage::Fields {
            recorder.hear(Message::Block(&self.block));
        }
    }

    pub fn read(&mut self, line: &Line<'_>, recorder: &mut Recorder) {
        match (self.stage, &*line.label) {
            (_, b"updatetype") => {
                self.end_block(recorder);
                self.begin_block(line.value.trim_ascii());
            }
            (Stage::Fields, _) if line.indexes[0].is_some() => self.field(line, recorder),
            (Stage::Guid, b"guid" | b"objectguid") => {
                self.block.guid = line.guid(self.entry_bit);
                self.stage = match recorder.cares_for(self.block.guid, self.block.is_create) {
                    true => Stage::Fields,
                    false => Stage::Skipping,
                };
            }
            (Stage::Removals, b"objectguid") => {
                recorder.hear(Message::Gone(line.guid(self.entry_bit)))
            }
            (Stage::Removals, b"map" | b"mapid") => line
                .number()
                .into_iter()
                .for_each(|map| recorder.hear(Message::Map(MapId(map)))),
            (Stage::Removals, b"count" | b"numobjupdates") => self.has_fields = true,
            _ => {}
        }
    }

    fn begin_block(&mut self, sort: &[u8]) {
        let has = |word: &[u8]| sort.windows(word.len()).any(|part| part == word);
        (self.block, self.has_fields) = (Block::default(), true);
        (self.block.is_create, self.block.is_fresh) = (has(b"Create"), has(b"Object2"));
        // The older clients' creates leave out what is zero.
        self.block.is_alive = self.block.is_create.then_some(false);
        self.stage = if self.block.is_create || has(b"Values") {
            Stage::Guid
        } else if has(b"Far") || has(b"Destroy") {
            Stage::Removals
        } else {
            Stage::Skipping
        };
    }

    fn field(&mut self, line: &Line<'_>, recorder: &mut Recorder) {
        let block = &mut self.block;
        if !line.group.is_empty() {
            return grouped_field(block, line);
        }
        match &*line.label {
            // By now it has said whether it is the player.
            b"position"
                if !block.is_self
                    && block.guid.sort == Sort::Player
                    && !recorder.cares_for(block.guid, false) =>
            {
                self.stage = Stage::Skipping
            }
            b"position" | b"goposition" | b"stationaryposition" if block.at.is_none() => {
                (block.at, block.orientation) = match line.place() {
                    Some((at, orientation)) => (Some(at), orientation.or(block.orientation)),
                    None => {
                        self.stage = Stage::Skipping;
                        return recorder.fail(Kind::Update, "it has a position that is on no map");
                    }
                }
            }
            b"orientation" | b"goorientation" | b"stationaryorientation" | b"o" => {
                block.orientation = block.orientation.or(line.float())
            }
            b"updateflags" => block.is_self |= line.value.windows(4).any(|word| word == b"Self"),
            b"self" | b"thisisyou" => block.is_self |= line.is_true(),
            b"treatascreateobject2" => block.is_fresh |= line.is_true(),
            b"splinewaypoint" => block.is_moving = true,
            b"hasmovementspline" => block.is_moving |= line.is_true(),
            b"transportguid" | b"gotransportguid" => block.is_passenger |= line.is_set(),
            b"object_field_entry" | b"entryid" => block.entry = block.entry.or(line.number()),
            b"unit_field_summonedby"
            | b"unit_field_createdby"
            | b"unit_created_by_spell"
            | b"gameobject_field_created_by"
            | b"summonedby"
            | b"createdby"
            | b"demoncreator"
            | b"createdbyspell" => block.is_summon |= line.is_set(),
            b"unit_field_health" | b"health" => block.is_alive = Some(line.is_set()),
            _ if block.guid.sort == Sort::Player => self.player_field(line),
            _ => {}
        }
    }

    fn player_field(&mut self, line: &Line<'_>) {
        let (block, value) = (&mut self.block, line.number().unwrap_or(0));
        match &*line.label {
            b"unit_field_level" | b"level" => block.level = block.level.or(Some(value)),
            b"unit_field_bytes_0" => {
                let parts = line.value.trim_ascii().split(|&byte| byte == b'/');
                let parts = Vec::from_iter(parts.map(|part| number(part).unwrap_or(0) as u8));
                // Older parsers print the whole word, as an integer and a float.
                let bytes = if parts.len() == 4 {
                    &parts[..]
                } else {
                    &value.to_le_bytes()
                };
                block.traits.copy_from_slice(&bytes[..3]);
            }
            b"race" => block.traits[0] = value as u8,
            b"classid" => block.traits[1] = value as u8,
            b"sex" => block.traits[2] = value as u8,
            b"player_flags" | b"playerflags" => block.player_flags = Some(value),
            b"player_farsight" | b"farsightobject" => block.has_far_sight = Some(line.is_set()),
            label => {
                let field = label.strip_prefix(b"player_quest_log");
                let field = field.and_then(|rest| log_field(rest, self.has_short_slots));
                note_log(block, field, value);
            }
        }
    }
}

fn grouped_field(block: &mut Block, line: &Line<'_>) {
    let part = match (line.group, &*line.label) {
        (b"QuestLog", b"questid") => 0,
        (b"QuestLog", b"stateflags") => 1,
        (group, b"transportguid") if group.starts_with(b"Transport") => {
            block.is_passenger |= line.is_set();
            return;
        }
        _ => return,
    };
    note_log(
        block,
        line.indexes[1].map(|slot| (slot, part)),
        line.number().unwrap_or(0),
    );
}

fn note_log(block: &mut Block, field: Option<(u32, u32)>, value: u32) {
    let field = field.filter(|&(_, part)| part < 2 && block.log.len() < MOST_LOG_FIELDS);
    block
        .log
        .extend(field.map(|(slot, part)| (slot, part, value)));
}

/// The slot and part that follow `PLAYER_QUEST_LOG`: `_3_1`, `+32` or nothing.
fn log_field(rest: &[u8], has_short_slots: bool) -> Option<(u32, u32)> {
    let words = if has_short_slots { 15 } else { 16 };
    match rest {
        [] => Some((0, 0)),
        [b'+', offset @ ..] => number(offset).map(|offset| (offset / words, offset % words)),
        [b'_', slot @ .., b'_', part @ b'1'..=b'2'] => {
            Some((number(slot)?.checked_sub(1)?, (part - b'1').into()))
        }
        _ => None,
    }
}
