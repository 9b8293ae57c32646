//! `SMSG_UPDATE_OBJECT`. Its blocks have no length, so each is walked to its end.

use phasescope_core::{MapId, SpawnKind};

use super::wire::{Decoded, Wire};
use super::{Dialect, cataclysm, wrath};
use crate::read::message::{Block, Guid, Message, Sort, WRATH};
use crate::read::recorder::Recorder;

const LOG_SLOTS: u32 = 25;
const SLOT_WORDS: u32 = 5;

/// The indexes of the wanted values. A guid takes two words.
pub(super) struct Fields {
    pub entry: u32,
    pub object_creator: u32,
    /// Summoned by, and then created by.
    pub summoner: u32,
    pub traits: u32,
    pub health: u32,
    pub level: u32,
    pub creating_spell: u32,
    pub player_flags: u32,
    pub log: u32,
    pub far_sight: u32,
}

pub(super) fn read(dialect: &Dialect, wire: &mut Wire<'_>, recorder: &mut Recorder) -> Decoded {
    let is_wrath = dialect.build == WRATH;
    let guid = |wire: &mut Wire<'_>| Ok(Guid::short(wire.packed_guid()?, dialect.entry_bit));
    if !is_wrath {
        recorder.hear(Message::Map(MapId(wire.u16()?.into())));
    }
    for _ in 0..wire.u32()? {
        // 4.3.4 dropped type 1, and so counts the rest from there.
        let sort = match wire.u8()? {
            sort @ 1..=3 if !is_wrath => sort + 1,
            4.. if !is_wrath => u8::MAX,
            sort => sort,
        };
        let mut block = Block::default();
        match sort {
            0 => {
                block.guid = guid(wire)?;
                values(&dialect.fields, wire, &mut block)?;
            }
            1 => {
                guid(wire)?;
                wrath::movement(wire, &mut Block::default())?;
            }
            2 | 3 => {
                (block.guid, _) = (guid(wire)?, wire.u8()?);
                (block.is_create, block.is_fresh, block.is_alive) = (true, sort == 3, Some(false));
                match is_wrath {
                    true => wrath::movement(wire, &mut block)?,
                    false => cataclysm::movement(wire, &mut block)?,
                }
                values(&dialect.fields, wire, &mut block)?;
            }
            4 | 5 => {
                for _ in 0..wire.u32()? {
                    let listed = guid(wire)?;
                    if sort == 4 {
                        recorder.hear(Message::Gone(listed));
                    }
                }
            }
            _ => return Err("it has a block of an unknown type"),
        }
        recorder.hear(Message::Block(&block));
    }
    wire.end()
}

fn values(fields: &Fields, wire: &mut Wire<'_>, block: &mut Block) -> Decoded {
    let words = wire.u8()?;
    let mut masks = Wire::new(wire.take(4 * usize::from(words))?);
    for word in 0..u32::from(words) {
        let mut mask = masks.u32()?;
        while mask != 0 {
            value(
                fields,
                32 * word + mask.trailing_zeros(),
                wire.u32()?,
                block,
            );
            mask &= mask - 1;
        }
    }
    Ok(())
}

fn value(fields: &Fields, index: u32, value: u32, block: &mut Block) {
    let within = |first: u32, words: u32| index.checked_sub(first).filter(|&at| at < words);
    if index == fields.entry {
        block.entry = Some(value);
    } else if block.guid.sort == Sort::Spawn(SpawnKind::GameObject) {
        block.is_summon |= within(fields.object_creator, 2).is_some() && value != 0;
    } else if within(fields.summoner, 4).is_some() || index == fields.creating_spell {
        block.is_summon |= value != 0;
    } else if index == fields.traits {
        let [race, class, gender, _] = value.to_le_bytes();
        block.traits = [race, class, gender];
    } else if index == fields.health {
        block.is_alive = Some(value != 0);
    } else if index == fields.level {
        block.level = Some(value);
    } else if index == fields.player_flags {
        block.player_flags = Some(value);
    } else if within(fields.far_sight, 2).is_some() {
        block.has_far_sight = block.has_far_sight.max(Some(value != 0));
    } else if let Some(at) = within(fields.log, LOG_SLOTS * SLOT_WORDS)
        && at % SLOT_WORDS < 2
    {
        block.log.push((at / SLOT_WORDS, at % SLOT_WORDS, value));
    }
}
