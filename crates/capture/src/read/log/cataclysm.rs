//! Build 15595, which packs bits and scatters guids (`Object::BuildMovementUpdate`,
//! `MovementStructures.cpp`).

use phasescope_core::{MapId, PhaseId, Point};

use super::Dialect;
use super::update::Fields;
use super::wire::{Decoded, Scattered, Wire, place};
use crate::Shift;
use crate::read::message::{Block, CATACLYSM, Kind, Message};

pub(super) static DIALECT: Dialect = Dialect {
    build: CATACLYSM,
    kind,
    entry_bit: 32,
    fields: Fields {
        entry: 5,
        object_creator: 8,
        summoner: 16,
        traits: 25,
        health: 26,
        level: 48,
        creating_spell: 76,
        player_flags: 148,
        log: 157,
        far_sight: 620,
    },
};

fn kind(is_from_client: bool, opcode: u32) -> Option<Kind> {
    Some(match (is_from_client, opcode) {
        (true, 0x05B1) => Kind::Login,
        (true, _) => axes(opcode).map(|_| Kind::Move)?,
        (false, 0x2137) => Kind::Logout,
        (false, 0x2005) => Kind::Verify,
        (false, 0x79B1) => Kind::NewWorld,
        (false, 0x4C15) => Kind::Zone,
        (false, 0x70A0) => Kind::Phases,
        (false, 0x4715) => Kind::Update,
        (false, 0x4724) => Kind::Destroy,
        (false, 0x55A0) => Kind::Teleport,
        (false, 0x6E17 | 0x2004) => Kind::Spline,
        (false, 0x4707) => Kind::Aura,
        (false, 0x6916) => Kind::AllAuras,
        (false, 0x55A4) => Kind::Rewarded,
        (false, 0x6314) => Kind::RewardedList,
        _ => return None,
    })
}

/// Where x, y and z stand among the three floats that a client's movement starts with.
fn axes(opcode: u32) -> Option<[usize; 3]> {
    Some(match opcode {
        0x320A | 0x380A | 0x7914 | 0x390A | 0x3802 => [0, 1, 2],
        0x7312 | 0x330A | 0x3908 | 0x7000 | 0x7216 | 0x331E => [0, 2, 1],
        0x7A06 | 0x3A02 | 0x700C => [1, 0, 2],
        0x7814 | 0x3800 | 0x3002 => [2, 0, 1],
        0x3914 | 0x3A16 | 0x3206 => [1, 2, 0],
        0x3304 | 0x7B00 => [2, 1, 0],
        _ => return None,
    })
}

pub(super) fn move_start(opcode: u32, wire: &mut Wire<'_>) -> Decoded<Point> {
    let floats = [wire.f32()?, wire.f32()?, wire.f32()?];
    let [x, y, z] = axes(opcode).unwrap_or_default().map(|at| floats[at]);
    place(x, y, z)
}

pub(super) fn login(wire: &mut Wire<'_>) -> Decoded<u64> {
    let mut guid = Scattered::default();
    guid.announce(wire, &[2, 3, 0, 6, 4, 5, 1, 7])?;
    guid.gather(wire, &[2, 7, 0, 3, 5, 6, 1, 4])?;
    Ok(guid.value())
}

pub(super) fn new_world(wire: &mut Wire<'_>) -> Decoded<Message<'static>> {
    let (x, _, z, map, y) = (
        wire.f32()?,
        wire.f32()?,
        wire.f32()?,
        wire.u32()?,
        wire.f32()?,
    );
    Ok(Message::NewWorld(MapId(map), place(x, y, z)?))
}

pub(super) fn phases(wire: &mut Wire<'_>) -> Decoded<(Shift, u64)> {
    fn list(wire: &mut Wire<'_>) -> Decoded<Vec<u32>> {
        (0..wire.u32()? / 2)
            .map(|_| wire.u16().map(u32::from))
            .collect()
    }
    let mut guid = Scattered::default();
    guid.announce(wire, &[2, 3, 1, 6, 4, 5, 0, 7])?;
    guid.gather(wire, &[7, 4])?;
    list(wire)?;
    guid.gather(wire, &[1])?;
    let flags = Some(wire.u32()?);
    guid.gather(wire, &[2, 6])?;
    list(wire)?;
    let phases = list(wire)?.into_iter().map(PhaseId).collect();
    guid.gather(wire, &[3, 0])?;
    let visible_maps = list(wire)?.into_iter().map(MapId).collect();
    guid.gather(wire, &[5])?;
    Ok((
        Shift {
            phases,
            flags,
            visible_maps,
        },
        guid.value(),
    ))
}

pub(super) fn teleport(wire: &mut Wire<'_>) -> Decoded<(u64, Point)> {
    let mut guid = Scattered::default();
    guid.announce(wire, &[6, 0, 3, 2])?;
    let has_vehicle = wire.bit()?;
    wire.bits(if has_vehicle { 2 } else { 0 })?;
    let has_transport = wire.bit()?;
    guid.announce(wire, &[1])?;
    let transport = wire.ones(if has_transport { 8 } else { 0 })?;
    guid.announce(wire, &[4, 7, 5])?;
    wire.skip(transport + 4)?;
    guid.gather(wire, &[1, 2, 3, 5])?;
    let x = wire.f32()?;
    guid.gather(wire, &[4])?;
    wire.skip(4)?;
    guid.gather(wire, &[7])?;
    let z = wire.f32()?;
    wire.skip_if(has_vehicle, 4)?;
    guid.gather(wire, &[0, 6])?;
    Ok((guid.value(), place(x, wire.f32()?, z)?))
}

pub(super) fn movement(wire: &mut Wire<'_>, block: &mut Block) -> Decoded {
    wire.bits(2)?;
    let (has_rotation, has_kits, has_target) = (wire.bit()?, wire.bit()?, wire.bit()?);
    block.is_self = wire.bit()?;
    let (is_vehicle, is_living, pauses, _) =
        (wire.bit()?, wire.bit()?, wire.bits(24)?, wire.bit()?);
    let (is_carried, is_stationary, is_trigger) = (wire.bit()?, wire.bit()?, wire.bit()?);
    let (_, has_timer) = (wire.bit()?, wire.bit()?);
    let living = is_living.then(|| Living::announce(wire)).transpose()?;
    let carrier = is_carried.then(|| seat(wire, 6, 1)).transpose()?;
    let target = wire.ones(if has_target { 8 } else { 0 })?;
    let kits = if has_kits { 3 - wire.ones(3)? } else { 0 };

    wire.skip_each(pauses, 4)?;
    living.map_or(Ok(()), |living| living.gather(wire, block))?;
    block.is_passenger |= is_carried;
    wire.skip_if(is_vehicle, 8)?;
    wire.skip(carrier.unwrap_or(0))?;
    wire.skip_if(has_rotation, 8)?;
    wire.skip_if(is_trigger, 65)?;
    if is_stationary {
        let (orientation, at) = (wire.f32()?, wire.point()?);
        block.orientation.get_or_insert(orientation);
        block.at.get_or_insert(at);
    }
    wire.skip(target + 2 * kits)?;
    wire.skip_if(has_timer, 4)
}

/// The length of a place on a transport. Its two optional times split its guid's bits in three.
fn seat(wire: &mut Wire<'_>, middle: u32, last: u32) -> Decoded<usize> {
    let (first, one) = (wire.ones(1)?, wire.ones(1)?);
    let (middle, other) = (wire.ones(middle)?, wire.ones(1)?);
    Ok(21 + first + middle + wire.ones(last)? + 4 * (one + other))
}

/// What a unit's bits announce. The numbers are lengths in bytes.
struct Living {
    guid: Scattered,
    has_orientation: bool,
    has_pitch: bool,
    has_time: bool,
    /// Falling, and a spline's elevation.
    heights: usize,
    spline: usize,
    is_moving: bool,
    seat: usize,
}

impl Living {
    fn announce(wire: &mut Wire<'_>) -> Decoded<Self> {
        let mut guid = Scattered::default();
        let (has_flags, has_orientation) = (!wire.bit()?, !wire.bit()?);
        guid.announce(wire, &[7, 3, 2])?;
        wire.bits(if has_flags { 31 } else { 1 })?;
        let (has_pitch, has_spline, is_falling) = (!wire.bit()?, wire.bit()?, wire.bit()?);
        let is_elevated = !wire.bit()?;
        guid.announce(wire, &[5])?;
        let (is_seated, has_time) = (wire.bit()?, !wire.bit()?);
        let seat = if is_seated { seat(wire, 3, 4)? } else { 0 };
        guid.announce(wire, &[4])?;
        let (spline, points) = if has_spline { spline(wire)? } else { (0, 0) };
        guid.announce(wire, &[6])?;
        let fall = if is_falling {
            8 + 12 * wire.ones(1)?
        } else {
            0
        };
        guid.announce(wire, &[0, 1])?;
        let (_, has_extra_flags) = (wire.bit()?, !wire.bit()?);
        wire.bits(if has_extra_flags { 12 } else { 0 })?;
        Ok(Self {
            guid,
            has_orientation,
            has_pitch,
            has_time,
            heights: fall + 4 * usize::from(is_elevated),
            spline,
            is_moving: points > 0,
            seat,
        })
    }

    /// The bare numbers are speeds.
    fn gather(mut self, wire: &mut Wire<'_>, block: &mut Block) -> Decoded {
        self.guid.gather(wire, &[4])?;
        wire.skip(8 + self.heights + self.spline)?;
        let z = wire.f32()?;
        self.guid.gather(wire, &[5])?;
        wire.skip(self.seat)?;
        let (x, _) = (wire.f32()?, wire.f32()?);
        self.guid.gather(wire, &[3, 0])?;
        let (_, y) = (wire.f32()?, wire.f32()?);
        self.guid.gather(wire, &[7, 1, 2])?;
        wire.skip(8 + 4 * usize::from(self.has_time))?;
        self.guid.gather(wire, &[6])?;
        wire.skip(4)?;
        block.orientation = Some(if self.has_orientation {
            wire.f32()?
        } else {
            0.0
        });
        block.at = Some(place(x, y, z)?);
        (block.is_moving, block.is_passenger) = (self.is_moving, self.seat > 0);
        wire.skip(8 + 4 * usize::from(self.has_pitch))
    }
}

/// A spline's length, and the number of its points.
fn spline(wire: &mut Wire<'_>) -> Decoded<(usize, usize)> {
    if !wire.bit()? {
        return Ok((16, 0));
    }
    let (_, start_time, points) = (wire.bits(2)?, wire.ones(1)?, wire.bits(22)? as usize);
    let facing = match wire.bits(2)? {
        0 => 4,
        1 => 12,
        2 => wire.ones(8)?,
        _ => 0,
    };
    let (acceleration, _) = (wire.ones(1)?, wire.bits(25)?);
    Ok((
        32 + 12 * points + 4 * (start_time + acceleration) + facing,
        points,
    ))
}
