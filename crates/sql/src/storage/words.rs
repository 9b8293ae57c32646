//! A grid of 32-bit words. Most columns of a world database hardly vary over neighbouring rows, so
//! a finished grid keeps each as a base and the fewest bytes that tell its rows apart.

#[derive(Clone)]
pub(super) enum Words {
    /// Row after row.
    Plain(Vec<u32>),
    Packed {
        runs: Box<[Run]>,
        bytes: Box<[u8]>,
    },
}

/// One column of a packed grid.
#[derive(Clone, Copy)]
pub(super) struct Run {
    base: u32,
    mask: u32,
    start: u32,
    /// Bytes for each row, from 0 to 4.
    stride: u32,
}

impl Default for Words {
    fn default() -> Self {
        Self::Plain(Vec::new())
    }
}

impl Words {
    #[inline]
    pub fn get(&self, width: usize, row: usize, column: usize) -> u32 {
        match self {
            Self::Plain(words) => words[row * width + column],
            Self::Packed { runs, bytes } => {
                let run = runs[column];
                let at = run.start as usize + row * run.stride as usize;
                let word = bytes[at..]
                    .first_chunk()
                    .map_or(0, |word| u32::from_le_bytes(*word));
                run.base + (word & run.mask)
            }
        }
    }

    /// The grid of `rows` rows in the form that can be changed.
    pub fn plain(&mut self, width: usize, rows: usize) -> &mut Vec<u32> {
        if let Self::Packed { .. } = self {
            let mut words = Vec::with_capacity(rows * width);
            for row in 0..rows {
                words.extend((0..width).map(|column| self.get(width, row, column)));
            }
            *self = Self::Plain(words);
        }
        match self {
            Self::Plain(words) => words,
            Self::Packed { .. } => unreachable!("it was just unpacked"),
        }
    }

    /// Gives back the plain form's memory, for the next grid to use.
    pub fn pack(&mut self, width: usize, rows: usize) -> Vec<u32> {
        let mut words = std::mem::take(self.plain(width, rows));
        let (mut lows, mut highs) = (vec![u32::MAX; width], vec![0; width]);
        for row in words.chunks_exact(width) {
            for ((low, high), &word) in lows.iter_mut().zip(&mut highs).zip(row) {
                (*low, *high) = (word.min(*low), word.max(*high));
            }
        }
        let mut end = 0;
        let runs = lows.into_iter().zip(highs).map(|(base, high)| {
            let stride = (u32::BITS - (high - base).leading_zeros()).div_ceil(8);
            let (start, mask) = (end, u32::MAX.unbounded_shr(u32::BITS - 8 * stride));
            end += stride * rows as u32;
            Run {
                base,
                mask,
                start,
                stride,
            }
        });
        let runs: Box<[Run]> = runs.collect();
        // Whole words are written and read. Each write's excess is overwritten by the next.
        let mut bytes = vec![0; end as usize + size_of::<u32>()];
        for (column, run) in runs.iter().enumerate().filter(|(_, run)| run.stride > 0) {
            let mut at = run.start as usize;
            for row in words.chunks_exact(width) {
                bytes[at..at + 4].copy_from_slice(&(row[column] - run.base).to_le_bytes());
                at += run.stride as usize;
            }
        }
        *self = Self::Packed {
            runs,
            bytes: bytes.into(),
        };
        words.clear();
        words
    }
}
