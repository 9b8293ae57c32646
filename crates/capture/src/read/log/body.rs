//! The small packets, which the two builds mostly lay out alike.

use phasescope_core::{AreaId, MapId, QuestId};

use super::wire::{Decoded, Wire};
use super::{Dialect, cataclysm, update, wrath};
use crate::Shift;
use crate::read::message::{Guid, Kind, Message, WRATH};
use crate::read::recorder::Recorder;

/// Reads a packet to its last byte, except those of which only the start is wanted.
pub(super) fn read(
    dialect: &Dialect,
    kind: Kind,
    opcode: u32,
    mut wire: Wire<'_>,
    recorder: &mut Recorder,
) -> Decoded {
    let (wire, is_wrath) = (&mut wire, dialect.build == WRATH);
    let guid = |bits| Guid::short(bits, dialect.entry_bit);
    let mut slots = Vec::new();
    let message = match kind {
        Kind::Update if opcode == wrath::COMPRESSED_UPDATE => {
            let unpacked = wrath::inflate(wire)?;
            return update::read(dialect, &mut Wire::new(&unpacked), recorder);
        }
        Kind::Update => return update::read(dialect, wire, recorder),
        Kind::Login if is_wrath => Message::Login(guid(wire.u64()?)),
        Kind::Login => Message::Login(guid(cataclysm::login(wire)?)),
        Kind::Logout => Message::Logout,
        Kind::NewWorld if !is_wrath => cataclysm::new_world(wire)?,
        Kind::Verify | Kind::NewWorld => {
            let (map, at, _) = (MapId(wire.u32()?), wire.point()?, wire.f32()?);
            match kind {
                Kind::Verify => Message::Verify(map, at),
                _ => Message::NewWorld(map, at),
            }
        }
        Kind::Zone => {
            recorder.hear(Message::Map(MapId(wire.u32()?)));
            let (zone, area, states) = (wire.u32()?, wire.u32()?, wire.u16()?);
            wire.skip_each(states.into(), 8)?;
            Message::Zone(AreaId(zone), AreaId(area))
        }
        Kind::Phases if is_wrath => Message::Phases(Shift::of_mask(wire.u32()?), Guid::default()),
        Kind::Phases => {
            let (shift, client) = cataclysm::phases(wire)?;
            Message::Phases(shift, guid(client))
        }
        Kind::Destroy => {
            let gone = guid(wire.u64()?);
            if wire.u8()? != 0 {
                recorder.hear(Message::Died(gone));
            }
            Message::Gone(gone)
        }
        Kind::Teleport if is_wrath => {
            let (mover, _) = (guid(wire.packed_guid()?), wire.u32()?);
            Message::Teleport(mover, wrath::move_info(wire)?.at)
        }
        Kind::Teleport => {
            let (mover, at) = cataclysm::teleport(wire)?;
            Message::Teleport(guid(mover), at)
        }
        Kind::Move if is_wrath => {
            Message::Move(guid(wire.packed_guid()?), wrath::move_info(wire)?.at)
        }
        Kind::Move => Message::Move(Guid::default(), cataclysm::move_start(opcode, wire)?),
        Kind::Spline => Message::Spline(guid(wire.packed_guid()?)),
        Kind::Aura | Kind::AllAuras => {
            let unit = guid(wire.packed_guid()?);
            while !wire.rest().is_empty() {
                slots.push(aura(wire, is_wrath)?);
            }
            Message::Auras(unit, kind == Kind::AllAuras, &slots)
        }
        Kind::Rewarded => {
            wire.skip_if(!is_wrath, 16)?;
            Message::Rewarded(QuestId(wire.u32()?))
        }
        Kind::RewardedList => {
            let quests = (0..wire.u32()?).map(|_| wire.u32().map(QuestId));
            Message::RewardedList(quests.collect::<Decoded<_>>()?)
        }
    };
    recorder.hear(message);
    match kind {
        Kind::Spline | Kind::Rewarded => Ok(()),
        Kind::Move if !is_wrath => Ok(()),
        _ => wire.end(),
    }
}

fn aura(wire: &mut Wire<'_>, is_wrath: bool) -> Decoded<(u32, u32)> {
    const NO_CASTER: u16 = 0x08;
    const TIMED: u16 = 0x20;
    const AMOUNTS: u16 = 0x40;
    let (slot, spell) = (wire.u8()?.into(), wire.u32()?);
    if spell.cast_signed() <= 0 {
        return Ok((slot, 0));
    }
    let flags = if is_wrath {
        wire.u8()?.into()
    } else {
        wire.u16()?
    };
    wire.skip(2)?;
    if flags & NO_CASTER == 0 {
        wire.packed_guid()?;
    }
    wire.skip_if(flags & TIMED != 0, 8)?;
    let amounts = (flags & 7).count_ones() as usize;
    wire.skip_if(!is_wrath && flags & AMOUNTS != 0, 4 * amounts)?;
    Ok((slot, spell))
}
