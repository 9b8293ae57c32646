//! Reads a phase packet back into its message.

use alloc::vec::Vec;

use super::{GUID_BITS, KINDS, PhaseMessage};
use crate::behaviour::PacketForm;
use crate::{MapId, PhaseId, PhaseKind, Rules, mask_phases};

/// Bytes that are not a phase packet of the server that they were read for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the phase packet {problem} at byte {offset}")]
#[non_exhaustive]
pub struct PacketError {
    /// Where reading stopped.
    pub offset: usize,
    problem: &'static str,
}

type Read<T> = Result<T, PacketError>;

impl PhaseMessage {
    /// Reads a packet's body to its last byte. What the server's packet does not hold is left empty.
    pub fn decode(rules: Rules, body: &[u8]) -> Result<Self, PacketError> {
        let mut reader = Reader { body, offset: 0 };
        let mut message = Self::default();
        match rules.behaviour().packet {
            PacketForm::Mask => {
                message.shift.phases = mask_phases(reader.long()?)
                    .map(|bit| (bit, PhaseKind::Normal))
                    .collect()
            }
            PacketForm::Counted => reader.counted(&mut message)?,
            PacketForm::Retail => reader.retail(&mut message)?,
            PacketForm::BitPacked => reader.bit_packed(&mut message)?,
        }
        if reader.offset < body.len() {
            return Err(reader.error("goes on past its end"));
        }
        Ok(message)
    }

    /// The same, from [`Packet::hex`](crate::Packet::hex).
    pub fn decode_hex(rules: Rules, hex: &str) -> Result<Self, PacketError> {
        let byte = |offset: usize| {
            let digits = hex.get(2 * offset..2 * offset + 2);
            digits
                .and_then(|digits| u8::from_str_radix(digits, 16).ok())
                .ok_or(PacketError {
                    offset,
                    problem: "is not hexadecimal",
                })
        };
        let body: Vec<u8> = (0..hex.len().div_ceil(2)).map(byte).collect::<Read<_>>()?;
        Self::decode(rules, &body)
    }
}

struct Reader<'a> {
    body: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    fn counted(&mut self, message: &mut PhaseMessage) -> Read<()> {
        message.guid = self.packed_guid()?;
        message.shift.flags = self.long()?;
        for _ in 0..self.long()? {
            let kind = KINDS
                .get(self.long()? as usize)
                .ok_or(self.error("has unknown phase flags"))?;
            message.shift.phases.push((PhaseId(self.short()?), *kind));
        }
        message.shift.owner = self.packed_guid()?;
        self.take::<12>().map(drop)
    }

    fn retail(&mut self, message: &mut PhaseMessage) -> Read<()> {
        message.guid = self.wide_guid()?;
        message.shift.flags = self.long()?;
        let count = self.long()?;
        message.shift.owner = self.wide_guid()?;
        for _ in 0..count {
            let kind = KINDS
                .get(self.long()? as usize)
                .ok_or(self.error("has unknown phase flags"))?;
            message.shift.phases.push((PhaseId(self.short()?), *kind));
        }
        message.visible_maps = self.list(MapId)?;
        message.preload_maps = self.list(MapId)?;
        message.ui_maps = self.list(|id| id)?;
        Ok(())
    }

    /// The lower half, which holds the number.
    fn wide_guid(&mut self) -> Read<u64> {
        let [low, high] = self.take()?;
        let guid = self.masked_bytes(low)?;
        self.masked_bytes(high).map(|_| guid)
    }

    fn bit_packed(&mut self, message: &mut PhaseMessage) -> Read<()> {
        let [mask] = self.take()?;
        let mut guid = [0; 8];
        for (bit, index) in GUID_BITS.into_iter().rev().enumerate() {
            guid[index] = mask >> bit & 1;
        }
        self.guid_bytes(&mut guid, &[7, 4])?;
        message.ui_maps = self.list(|id| id)?;
        self.guid_bytes(&mut guid, &[1])?;
        message.shift.flags = self.long()?;
        self.guid_bytes(&mut guid, &[2, 6])?;
        message.preload_maps = self.list(MapId)?;
        message.shift.phases = self.list(|id| (PhaseId(id), PhaseKind::Normal))?;
        self.guid_bytes(&mut guid, &[3, 0])?;
        message.visible_maps = self.list(MapId)?;
        self.guid_bytes(&mut guid, &[5])?;
        message.guid = u64::from_le_bytes(guid);
        Ok(())
    }

    fn error(&self, problem: &'static str) -> PacketError {
        PacketError {
            offset: self.offset,
            problem,
        }
    }

    fn take<const N: usize>(&mut self) -> Read<[u8; N]> {
        let bytes = self.body[self.offset..]
            .first_chunk()
            .ok_or(self.error("is cut short"))?;
        self.offset += N;
        Ok(*bytes)
    }

    fn long(&mut self) -> Read<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn short(&mut self) -> Read<u32> {
        self.take().map(u16::from_le_bytes).map(u32::from)
    }

    fn packed_guid(&mut self) -> Read<u64> {
        let [mask] = self.take()?;
        self.masked_bytes(mask)
    }

    fn masked_bytes(&mut self, mask: u8) -> Read<u64> {
        let mut guid = [0; 8];
        for index in (0..8).filter(|index| mask >> index & 1 != 0) {
            [guid[index]] = self.take()?;
        }
        Ok(u64::from_le_bytes(guid))
    }

    /// A byte that the mask has marked with 1 is sent with that bit flipped.
    fn guid_bytes(&mut self, guid: &mut [u8; 8], indexes: &[usize]) -> Read<()> {
        for &index in indexes {
            if guid[index] != 0 {
                guid[index] ^= self.take::<1>()?[0];
            }
        }
        Ok(())
    }

    fn list<T>(&mut self, item: impl Fn(u32) -> T) -> Read<Vec<T>> {
        let length = self.long()?;
        if length % 2 != 0 {
            return Err(self.error("has a list of odd length"));
        }
        (0..length / 2).map(|_| self.short().map(&item)).collect()
    }
}
