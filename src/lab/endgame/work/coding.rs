//! A quick code for tiles. A position mostly has the value of the last one of its kind in its lane, so only the bytes in
//! which a row differs from that guess are written.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::lab::endgame::tables::lineup::Meeting;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Mask, Tile, ones, rows_where};

/// The words of a tile.
const WORDS: usize = 2 * LANES;

/// Goes through the tiles of one block of lanes.
pub struct Coder {
    /// Where the mover can capture, where only the waiter could, and where neither.
    last: [Cell; 3],
}

impl Coder {
    pub const NEW: Self = Self { last: [Cell::CLEAR; 3] };

    /// Writes only `rows`.
    #[inline(always)]
    pub fn encode(&mut self, meeting: Meeting, rows: u64, tile: &Tile, bytes: &mut Vec<u8>) {
        let (kinds, mut errors) = (kinds(meeting), CLEAR_TILE);
        for row in ones(rows).map(|row| row % LANES) {
            errors[row] = tile[row];
            errors[row] ^= self.guess(&kinds, row);
            self.learn(&kinds, row, errors[row]);
        }
        write_sparse(bytemuck::cast_ref(&errors), bytes);
    }

    /// The other rows are clear. `None` if `bytes` end too soon.
    #[inline(always)]
    pub fn decode(&mut self, meeting: Meeting, rows: u64, bytes: &mut &[u8]) -> Option<Tile> {
        let (kinds, mut tile): (_, Tile) = (kinds(meeting), bytemuck::cast(read_sparse(bytes)?));
        for row in ones(rows).map(|row| row % LANES) {
            let errors = tile[row];
            tile[row] ^= self.guess(&kinds, row);
            self.learn(&kinds, row, errors);
        }
        Some(tile)
    }

    #[inline(always)]
    fn guess(&self, kinds: &[Mask; 3], row: usize) -> Cell {
        let mut guess = Cell::CLEAR;
        (0..3).for_each(|kind| guess |= self.last[kind] & kinds[kind][row]);
        guess
    }

    #[inline(always)]
    fn learn(&mut self, kinds: &[Mask; 3], row: usize, errors: Cell) {
        (0..3).for_each(|kind| self.last[kind] ^= errors & kinds[kind][row]);
    }
}

#[inline(always)]
fn kinds(meeting: Meeting) -> [Mask; 3] {
    let possible = meeting.possible();
    let mut free = possible;
    meeting.remove_lane_captures(&mut free);
    let mut quiet = free;
    meeting.remove_row_captures(&mut quiet);
    [from_fn(|row| possible[row] ^ free[row]), from_fn(|row| free[row] ^ quiet[row]), quiet]
}

/// How a word's bytes that are not zero move up from its low end to their places.
#[derive(Default)]
struct Spread {
    /// Where bytes arrive that move by so many bits, the longest step first.
    arrivals: [u64; 3],
    places: u64,
}

const STEP_BITS: [u32; 3] = [32, 16, 8];

/// By the set of those bytes.
static SPREADS: LazyLock<[Spread; 256]> = LazyLock::new(|| {
    from_fn(|set| {
        let mut spread = Spread::default();
        for (rank, place) in ones(set as u64).enumerate() {
            let (mut at, distance) = (8 * rank as u32, 8 * (place - rank) as u32);
            for (arrivals, bits) in spread.arrivals.iter_mut().zip(STEP_BITS).filter(|(_, bits)| distance & bits != 0) {
                at += bits;
                *arrivals |= 0xff << at;
            }
            spread.places |= 0xff << at;
        }
        spread
    })
});

impl Spread {
    #[inline(always)]
    fn unpack(&self, packed: u64) -> u64 {
        let step = |word: u64, step: usize| word & !self.arrivals[step] | word << STEP_BITS[step] & self.arrivals[step];
        (0..3).fold(packed, step) & self.places
    }

    #[inline(always)]
    fn pack(&self, word: u64) -> u64 {
        let step =
            |word: u64, step: usize| word & !self.arrivals[step] | (word & self.arrivals[step]) >> STEP_BITS[step];
        (0..3).rfold(word, step)
    }
}

/// A bit for each word that is not zero; then for each of those, a bit for each byte that is not, and those bytes.
#[inline(always)]
fn write_sparse(words: &[u64; WORDS], bytes: &mut Vec<u8>) {
    let (mut buffer, spreads) = ([0; 9 * LANES], &*SPREADS);
    for words in words.as_chunks::<LANES>().0 {
        let (used, mut end) = (rows_where(words, |&word| word != 0), 0);
        for word in ones(used).map(|word| words[word % LANES]) {
            let set = word.to_le_bytes().into_iter().rfold(0_u8, |set, byte| set << 1 | u8::from(byte != 0));
            buffer[end] = set;
            buffer[end + 1..][..8].copy_from_slice(&spreads[usize::from(set)].pack(word).to_le_bytes());
            end += 1 + set.count_ones() as usize;
        }
        bytes.extend(used.to_le_bytes());
        bytes.extend(&buffer[..end]);
    }
}

/// Eight more bytes must follow, so that a whole word can be read anywhere.
#[inline(always)]
fn read_sparse(bytes: &mut &[u8]) -> Option<[u64; WORDS]> {
    let (mut words, spreads) = ([0; WORDS], &*SPREADS);
    for words in words.as_chunks_mut::<LANES>().0 {
        let used = u64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?);
        for word in ones(used) {
            let [set, packed @ ..] = *bytes.first_chunk::<9>()?;
            words[word % LANES] = spreads[usize::from(set)].unpack(u64::from_le_bytes(packed));
            *bytes = &bytes[1 + set.count_ones() as usize..];
        }
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_bytes_is_read_back() {
        let word = |set: usize| u64::from_le_bytes(from_fn(|place| (set >> place & 1) as u8 * (0xf1 + place as u8)));
        for first in [0, WORDS] {
            let (words, mut bytes) = (from_fn(|set| word(first + set)), Vec::new());
            write_sparse(&words, &mut bytes);
            bytes.extend([0xff; 8]);
            let mut rest = &bytes[..];
            assert_eq!((read_sparse(&mut rest), rest.len()), (Some(words), 8));
        }
    }
}
