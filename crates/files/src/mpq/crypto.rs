//! The cipher and the two name hashes of MPQ archives.

const TABLE: [u32; 0x500] = {
    let mut table = [0; 0x500];
    let mut seed: u32 = 0x0010_0001;
    let mut step = 0;
    while step < table.len() {
        seed = (seed * 125 + 3) % 0x2A_AAAB;
        let high = seed << 16;
        seed = (seed * 125 + 3) % 0x2A_AAAB;
        table[step / 5 + step % 5 * 0x100] = high | (seed & 0xFFFF);
        step += 1;
    }
    table
};

/// Which fifth of the table a hash draws on. The last fifth belongs to the cipher.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Slot = 0,
    CheckA = 0x100,
    CheckB = 0x200,
    Key = 0x300,
}

fn with_backslashes(name: &[u8]) -> impl Iterator<Item = u8> {
    let bytes = name.iter();
    bytes.map(|&byte| if byte == b'/' { b'\\' } else { byte })
}

pub(super) fn hash(name: &[u8], purpose: Purpose) -> u32 {
    let (mut hash, mut seed) = (0x7FED_7FED_u32, 0xEEEE_EEEE_u32);
    for byte in with_backslashes(name).map(|byte| byte.to_ascii_uppercase()) {
        hash = TABLE[purpose as usize + usize::from(byte)] ^ hash.wrapping_add(seed);
        seed = (seed.wrapping_mul(33))
            .wrapping_add(hash)
            .wrapping_add(u32::from(byte) + 3);
    }
    hash
}

/// Decrypts whole words in place. Up to three last bytes are stored in the clear.
pub(super) fn decrypt(bytes: &mut [u8], mut key: u32) {
    let mut seed = 0xEEEE_EEEE_u32;
    for word in bytes.as_chunks_mut::<4>().0 {
        seed = seed.wrapping_add(TABLE[0x400 + (key & 0xFF) as usize]);
        let plain = u32::from_le_bytes(*word) ^ key.wrapping_add(seed);
        key = (!key << 21).wrapping_add(0x1111_1111) | (key >> 11);
        seed = seed.wrapping_mul(33).wrapping_add(plain).wrapping_add(3);
        *word = plain.to_le_bytes();
    }
}

/// The keys under which a block that starts with the word `cipher` starts with `plain`.
pub(super) fn keys_giving(cipher: u32, plain: u32) -> impl Iterator<Item = u32> {
    let sum = (cipher ^ plain).wrapping_sub(0xEEEE_EEEE);
    (0..0x100).filter_map(move |low_byte| {
        let key = sum.wrapping_sub(TABLE[0x400 + low_byte as usize]);
        (key & 0xFF == low_byte).then_some(key)
    })
}

/// Bob Jenkins' `hashlittle2` of the name in lower case, with the seeds that HET tables use.
pub(super) fn jenkins(name: &[u8]) -> u64 {
    let mut bytes: Vec<u8> = with_backslashes(name).collect();
    bytes.make_ascii_lowercase();
    let start = 0xDEAD_BEEF_u32.wrapping_add(bytes.len() as u32 + 2);
    let mut state = [start, start, start.wrapping_add(1)];
    bytes.resize(bytes.len().next_multiple_of(12), 0);
    let mut blocks = bytes.chunks(12).peekable();
    while let Some(block) = blocks.next() {
        for (value, word) in state.iter_mut().zip(block.as_chunks().0) {
            *value = value.wrapping_add(u32::from_le_bytes(*word));
        }
        match blocks.peek() {
            Some(_) => mix(&mut state),
            None => finish(&mut state),
        }
    }
    (u64::from(state[1]) << 32) | u64::from(state[2])
}

fn mix(state: &mut [u32; 3]) {
    for (round, turn) in [4, 6, 8, 16, 19, 4].into_iter().enumerate() {
        let [this, next, last] = [0, 1, 2].map(|offset| (round + offset) % 3);
        state[this] = state[this].wrapping_sub(state[last]) ^ state[last].rotate_left(turn);
        state[last] = state[last].wrapping_add(state[next]);
    }
}

fn finish(state: &mut [u32; 3]) {
    for (round, turn) in [14, 11, 25, 16, 4, 14, 24].into_iter().enumerate() {
        let (this, other) = ((round + 2) % 3, state[(round + 1) % 3]);
        state[this] = (state[this] ^ other).wrapping_sub(other.rotate_left(turn));
    }
}
