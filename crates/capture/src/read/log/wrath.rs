//! Build 12340 (`Object::BuildMovementUpdate`, `WorldSession::ReadMovementInfo`).

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use phasescope_core::Point;

use super::update::Fields;
use super::wire::{Decoded, Wire};
use super::{Dialect, PACKET_BYTES};
use crate::read::message::{Block, Kind, WRATH};

pub(super) const COMPRESSED_UPDATE: u32 = 0x1F6;

const ON_TRANSPORT: u32 = 0x200;
const FALLING: u32 = 0x1000;
const SWIMMING_OR_FLYING: u32 = 0x220_0000;
const ELEVATED: u32 = 0x400_0000;
const ON_SPLINE: u32 = 0x800_0000;
const ALWAYS_PITCHES: u16 = 0x20;
const INTERPOLATED: u16 = 0x400;

pub(super) static DIALECT: Dialect = Dialect {
    build: WRATH,
    kind,
    entry_bit: 24,
    fields: Fields {
        entry: 3,
        object_creator: 6,
        summoner: 14,
        traits: 23,
        health: 24,
        level: 54,
        creating_spell: 81,
        player_flags: 150,
        log: 158,
        far_sight: 624,
    },
};

fn kind(is_from_client: bool, opcode: u32) -> Option<Kind> {
    Some(match (is_from_client, opcode) {
        (true, 0x03D) => Kind::Login,
        (true, 0x0B5..=0x0C1 | 0x0C9..=0x0CB | 0x0DA | 0x0DB | 0x0EE | 0x359 | 0x35A | 0x3A7) => {
            Kind::Move
        }
        (false, 0x04D) => Kind::Logout,
        (false, 0x236) => Kind::Verify,
        (false, 0x03E) => Kind::NewWorld,
        (false, 0x2C2) => Kind::Zone,
        (false, 0x47C) => Kind::Phases,
        (false, 0x0A9 | COMPRESSED_UPDATE) => Kind::Update,
        (false, 0x0AA) => Kind::Destroy,
        (false, 0x0C7) => Kind::Teleport,
        (false, 0x0DD | 0x2AE) => Kind::Spline,
        (false, 0x496) => Kind::Aura,
        (false, 0x495) => Kind::AllAuras,
        (false, 0x191) => Kind::Rewarded,
        (false, 0x501) => Kind::RewardedList,
        _ => return None,
    })
}

pub(super) fn inflate(wire: &mut Wire<'_>) -> Decoded<Vec<u8>> {
    let (size, mut unpacked) = (wire.u32()?, Vec::new());
    if size > PACKET_BYTES {
        return Err("it unpacks to more than any server sends");
    }
    let read = ZlibDecoder::new(wire.rest())
        .take(u64::from(size) + 1)
        .read_to_end(&mut unpacked);
    match read {
        Ok(length) if length == size as usize => Ok(unpacked),
        _ => Err("it cannot be unpacked"),
    }
}

pub(super) struct MoveInfo {
    flags: u32,
    pub at: Point,
    orientation: f32,
}

pub(super) fn move_info(wire: &mut Wire<'_>) -> Decoded<MoveInfo> {
    let (flags, extra, _) = (wire.u32()?, wire.u16()?, wire.u32()?);
    let (at, orientation) = (wire.point()?, wire.f32()?);
    if flags & ON_TRANSPORT != 0 {
        wire.packed_guid()?;
        wire.skip(21)?;
        wire.skip_if(extra & INTERPOLATED != 0, 4)?;
    }
    wire.skip_if(
        flags & SWIMMING_OR_FLYING != 0 || extra & ALWAYS_PITCHES != 0,
        4,
    )?;
    wire.skip(4)?;
    wire.skip_if(flags & FALLING != 0, 16)?;
    wire.skip_if(flags & ELEVATED != 0, 4)?;
    Ok(MoveInfo {
        flags,
        at,
        orientation,
    })
}

pub(super) fn movement(wire: &mut Wire<'_>, block: &mut Block) -> Decoded {
    const SELF: u16 = 0x01;
    const HAS_TARGET: u16 = 0x04;
    const LIVING: u16 = 0x20;
    const STATIONARY: u16 = 0x40;
    const POSITIONED: u16 = 0x100;
    let parts = wire.u16()?;
    let has = |part: u16| parts & part != 0;
    block.is_self = has(SELF);
    if has(LIVING) {
        let info = move_info(wire)?;
        (block.at, block.orientation) = (Some(info.at), Some(info.orientation));
        block.is_passenger = info.flags & ON_TRANSPORT != 0;
        wire.skip(36)?;
        block.is_moving = info.flags & ON_SPLINE != 0 && spline(wire)? > 0;
    } else if has(POSITIONED) {
        block.is_passenger = wire.packed_guid()? != 0;
        block.at = Some(wire.point()?);
        wire.skip(12)?;
        block.orientation = Some(wire.f32()?);
        wire.skip(4)?;
    } else if has(STATIONARY) {
        (block.at, block.orientation) = (Some(wire.point()?), Some(wire.f32()?));
    }
    wire.skip_if(has(0x08), 4)?;
    wire.skip_if(has(0x10), 4)?;
    if has(HAS_TARGET) {
        wire.packed_guid()?;
    }
    wire.skip_if(has(0x02), 4)?;
    wire.skip_if(has(0x80), 8)?;
    wire.skip_if(has(0x200), 8)
}

/// Gives the number of its points.
fn spline(wire: &mut Wire<'_>) -> Decoded<u32> {
    let flags = wire.u32()?;
    let facings = [(0x2_0000, 4), (0x1_0000, 8), (0x8000, 12)];
    let facing = facings.into_iter().find(|(flag, _)| flags & flag != 0);
    wire.skip(facing.map_or(0, |(_, length)| length) + 28)?;
    let points = wire.u32()?;
    wire.skip_each(points, 12)?;
    wire.skip(13)?;
    Ok(points)
}
