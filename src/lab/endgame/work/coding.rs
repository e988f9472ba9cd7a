//! A quick code for tiles. A position mostly has the value of the last one of its kind in its lane, so only the bytes in
//! which a row differs from that guess are written.

use std::array::from_fn;

use crate::lab::endgame::tables::lineup::Meeting;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Mask, Tile, ones};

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

/// A bit for each word that is not zero; then for each of those, a bit for each byte that is not, and those bytes.
#[inline(always)]
fn write_sparse(words: &[u64; WORDS], bytes: &mut Vec<u8>) {
    let (mut buffer, mut end) = ([0; 9 * LANES + 1], 0);
    for words in words.as_chunks::<LANES>().0 {
        let used = (0..LANES).fold(0, |used, word| used | u64::from(words[word] != 0) << word);
        for word in ones(used) {
            let (heading, mut mask) = (end, 0);
            end += 1;
            for (place, byte) in words[word % LANES].to_le_bytes().into_iter().enumerate() {
                buffer[end] = byte;
                (end, mask) = (end + usize::from(byte != 0), mask | u8::from(byte != 0) << place);
            }
            buffer[heading] = mask;
        }
        bytes.extend(used.to_le_bytes());
        bytes.extend(&buffer[..std::mem::take(&mut end)]);
    }
}

/// Eight more bytes must follow, so that a whole word can be read anywhere.
#[inline(always)]
fn read_sparse(bytes: &mut &[u8]) -> Option<[u64; WORDS]> {
    let mut words = [0; WORDS];
    for words in words.as_chunks_mut::<LANES>().0 {
        let used = u64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?);
        for word in ones(used) {
            let [mask, packed @ ..] = *bytes.first_chunk::<9>()?;
            let mut packed = u64::from_le_bytes(packed);
            for place in 0..8 {
                let is_there = mask >> place & 1;
                words[word % LANES] |= (packed & (0xff * u64::from(is_there))) << (8 * place);
                packed >>= 8 * is_there;
            }
            *bytes = &bytes[1 + mask.count_ones() as usize..];
        }
    }
    Some(words)
}
