//! The bytes and bits of one packet.

use phasescope_core::Point;

use crate::read::message::point;

/// The error is the reason that the user is given.
pub(super) type Decoded<T = ()> = Result<T, &'static str>;

pub(super) struct Wire<'a> {
    rest: &'a [u8],
    /// The byte whose bits are being read, and how many are left in it.
    bits: (u8, u8),
}

/// A guid whose bytes are announced by bits, and arrive in another order.
#[derive(Default)]
pub(super) struct Scattered([u8; 8]);

impl<'a> Wire<'a> {
    pub fn new(rest: &'a [u8]) -> Self {
        Self { rest, bits: (0, 0) }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn end(&self) -> Decoded {
        self.rest
            .is_empty()
            .then_some(())
            .ok_or("it goes on past its last field")
    }

    pub fn take(&mut self, length: usize) -> Decoded<&'a [u8]> {
        let (taken, rest) = self
            .rest
            .split_at_checked(length)
            .ok_or("it ends inside a field")?;
        (self.rest, self.bits) = (rest, (0, 0));
        Ok(taken)
    }

    pub fn skip(&mut self, length: usize) -> Decoded {
        self.take(length).map(drop)
    }

    pub fn skip_if(&mut self, is_present: bool, length: usize) -> Decoded {
        self.skip(if is_present { length } else { 0 })
    }

    pub fn skip_each(&mut self, count: u32, length: usize) -> Decoded {
        self.skip((count as usize).saturating_mul(length))
    }

    fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub fn u8(&mut self) -> Decoded<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Decoded<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Decoded<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Decoded<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn f32(&mut self) -> Decoded<f32> {
        self.array().map(f32::from_le_bytes)
    }

    pub fn point(&mut self) -> Decoded<Point> {
        place(self.f32()?, self.f32()?, self.f32()?)
    }

    pub fn packed_guid(&mut self) -> Decoded<u64> {
        let mask = self.u8()?;
        let mut present = (0..8).filter(|byte| mask >> byte & 1 != 0);
        present.try_fold(0, |guid, byte| {
            Ok(guid | u64::from(self.u8()?) << (8 * byte))
        })
    }

    pub fn bit(&mut self) -> Decoded<bool> {
        if self.bits.1 == 0 {
            self.bits = (self.u8()?, 8);
        }
        self.bits.1 -= 1;
        Ok(self.bits.0 >> self.bits.1 & 1 != 0)
    }

    /// The highest first.
    pub fn bits(&mut self, count: u32) -> Decoded<u32> {
        (0..count).try_fold(0, |value, _| Ok(value << 1 | u32::from(self.bit()?)))
    }

    /// How many of the next bits are set: the bytes of a guid that is not wanted.
    pub fn ones(&mut self, count: u32) -> Decoded<usize> {
        Ok(self.bits(count)?.count_ones() as usize)
    }
}

impl Scattered {
    pub fn announce(&mut self, wire: &mut Wire<'_>, order: &[usize]) -> Decoded {
        order
            .iter()
            .try_for_each(|&byte| wire.bit().map(|bit| self.0[byte] = bit.into()))
    }

    pub fn gather(&mut self, wire: &mut Wire<'_>, order: &[usize]) -> Decoded {
        for &byte in order {
            if self.0[byte] != 0 {
                self.0[byte] = wire.u8()? ^ 1;
            }
        }
        Ok(())
    }

    pub fn value(&self) -> u64 {
        u64::from_le_bytes(self.0)
    }
}

pub(super) fn place(x: f32, y: f32, z: f32) -> Decoded<Point> {
    point(x, y, z).ok_or("it has a position that is on no map")
}
