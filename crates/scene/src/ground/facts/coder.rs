//! A binary arithmetic coder. One walk through the data counts, writes or reads it.

/// The chance that a bit is set, out of 65,536.
pub(super) type Chance = u16;

/// How many contexts one [`Coder::number`] takes.
pub(super) const NUMBER_CONTEXTS: usize = 10;
const SMALL: u32 = 6;
const MAX_BITS: u32 = 26;
const LEAST: Chance = 24;

pub(super) trait Coder {
    /// Gives `bit` back or, when reading, the bit that was written in its place.
    fn bit(&mut self, context: usize, bit: bool) -> bool;

    /// Zero, a sign, a few steps in unary, and then an exponential Golomb code.
    fn number(&mut self, first_context: usize, number: i32) -> i32 {
        let mut bit = |slot: u32, bit| self.bit(first_context + slot as usize, bit);
        if !bit(0, number != 0) {
            return 0;
        }
        let sign = if bit(1, number < 0) { -1 } else { 1 };
        let size = number.unsigned_abs();
        if let Some(small) = (1..=SMALL).find(|&small| !bit(1 + small, size > small)) {
            return sign * small as i32;
        }
        let rest = size.saturating_sub(SMALL);
        let width = (0..MAX_BITS).find(|&width| !bit(SMALL + 2, rest >> (width + 1) != 0));
        let places = (0..width.unwrap_or(MAX_BITS)).rev();
        let rest = places.fold(1, |high, place| {
            high << 1 | u32::from(bit(SMALL + 3, rest >> place & 1 != 0))
        });
        sign * (rest + SMALL) as i32
    }
}

/// Learns the chances that every stream starts from, so that each can be short.
pub(super) struct Tally(Vec<[u64; 2]>);

impl Tally {
    pub fn new(contexts: usize) -> Self {
        Self(vec![[0; 2]; contexts])
    }

    pub fn chances(&self) -> Vec<Chance> {
        let chance = |[clear, set]: &[u64; 2]| ((set + 1) << 16) / (clear + set + 2);
        self.0
            .iter()
            .map(|counts| chance(counts) as Chance)
            .collect()
    }
}

impl Coder for Tally {
    fn bit(&mut self, context: usize, bit: bool) -> bool {
        self.0[context][usize::from(bit)] += 1;
        bit
    }
}

struct Range {
    low: u32,
    high: u32,
    chances: Vec<Chance>,
}

impl Range {
    fn new(chances: &[Chance]) -> Self {
        Self {
            low: 0,
            high: u32::MAX,
            chances: chances.to_vec(),
        }
    }

    /// The last value that stands for a set bit.
    fn split(&self, context: usize) -> u32 {
        let chance = self.chances[context].clamp(LEAST, Chance::MAX - LEAST);
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    /// Calls `shift` with each byte that is settled.
    fn narrow(&mut self, context: usize, bit: bool, mut shift: impl FnMut(u8)) {
        let split = self.split(context);
        let chance = &mut self.chances[context];
        if bit {
            self.high = split;
            *chance += (Chance::MAX - *chance) >> 7;
        } else {
            self.low = split + 1;
            *chance -= *chance >> 7;
        }
        while (self.low ^ self.high) >> 24 == 0 {
            shift((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xFF);
        }
    }
}

pub(super) struct Writer(Range, Vec<u8>);

impl Writer {
    pub fn new(chances: &[Chance]) -> Self {
        Self(Range::new(chances), Vec::new())
    }

    /// The reader takes zeros past the end, so one more byte reaches into the range.
    pub fn finish(mut self) -> Vec<u8> {
        self.1.push((self.0.high >> 24) as u8);
        self.1
    }
}

impl Coder for Writer {
    fn bit(&mut self, context: usize, bit: bool) -> bool {
        self.0.narrow(context, bit, |byte| self.1.push(byte));
        bit
    }
}

pub(super) struct Reader<'a> {
    range: Range,
    value: u32,
    rest: std::slice::Iter<'a, u8>,
}

impl<'a> Reader<'a> {
    pub fn new(chances: &[Chance], bytes: &'a [u8]) -> Self {
        let mut rest = bytes.iter();
        Self {
            range: Range::new(chances),
            value: u32::from_be_bytes([(); 4].map(|()| *rest.next().unwrap_or(&0))),
            rest,
        }
    }
}

impl Coder for Reader<'_> {
    fn bit(&mut self, context: usize, _: bool) -> bool {
        let bit = self.value <= self.range.split(context);
        self.range.narrow(context, bit, |_| {
            self.value = self.value << 8 | u32::from(*self.rest.next().unwrap_or(&0));
        });
        bit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_back() {
        let far = [1 << 21, -(1 << 21), 0, 0];
        let numbers = Vec::from_iter((-300..300).chain(far));
        let chances = Tally::new(NUMBER_CONTEXTS).chances();
        let mut writer = Writer::new(&chances);
        for &number in &numbers {
            assert_eq!(writer.number(0, number), number);
        }
        let bytes = writer.finish();
        let mut reader = Reader::new(&chances, &bytes);
        let read = numbers.iter().map(|_| reader.number(0, 0));
        assert_eq!(Vec::from_iter(read), numbers);
    }
}
