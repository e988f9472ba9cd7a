//! The examples of any number of games, on disk.
//!
//! They are dealt into piles by their positions' keys. So a pile is a random sample of them all, it has every copy of
//! its positions, and it fits in memory.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use rayon::slice::ParallelSliceMut;

use super::labels::{Example, label};
use crate::lab::selfplay::games_file;
use crate::rules::{Bitboard, Color, Position};

const PILE_BYTES: u64 = 512 << 20;
/// One game in this many is kept out of training...
const HELD_OUT_INTERVAL: u32 = 50;
/// ...and up to so many of their positions measure it.
const MAX_HELD_OUT: usize = 1 << 19;
const VALUE_UNIT: f32 = i16::MAX as f32;

/// An example on disk. They sort by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Packed {
    /// The mover's pieces, the opponent's, and the kings.
    pieces: [u32; 3],
    value: i16,
    best_slot: u8,
    is_held_out: u8,
}

impl Packed {
    fn new(Example { position, value, best_slot }: Example, is_held_out: bool) -> Self {
        let pieces = [position.own().0, position.opponent().0, position.kings().0];
        Self { pieces, value: (value * VALUE_UNIT).round() as i16, best_slot, is_held_out: is_held_out.into() }
    }

    fn unpack(&self) -> Result<Example> {
        let [own, opponent, kings] = self.pieces.map(Bitboard);
        let position = Position::new(Color::Black, own, opponent, kings)?;
        Ok(Example { position, value: f32::from(self.value) / VALUE_UNIT, best_slot: self.best_slot })
    }

    /// One example for all those of a position, with the mean of their values.
    fn merged(same: &[Self]) -> Self {
        let value = (same.iter().map(|example| i64::from(example.value)).sum::<i64>() / same.len() as i64) as i16;
        Self { value, is_held_out: same.iter().all(|example| example.is_held_out != 0).into(), ..same[same.len() / 2] }
    }
}

/// A file with no name, so that not even a kill leaves it behind.
struct Pile {
    file: File,
    length: usize,
}

impl Pile {
    fn read(&self) -> io::Result<Vec<Packed>> {
        let (mut file, mut examples) = (&self.file, vec![Packed::zeroed(); self.length]);
        file.rewind()?;
        file.read_exact(bytemuck::cast_slice_mut(&mut examples))?;
        Ok(examples)
    }

    fn replace(&mut self, examples: &[Packed]) -> io::Result<()> {
        self.length = examples.len();
        self.file.rewind()?;
        self.file.write_all(bytemuck::cast_slice(examples))?;
        self.file.set_len(size_of_val(examples) as u64)
    }
}

/// Has each position once. The order of files and of games makes no difference.
pub struct Dataset {
    piles: Vec<Pile>,
    pub held_out: Vec<Example>,
    pub checksum: u32,
}

impl Dataset {
    /// `folder` needs about as much room as the games take.
    pub fn prepare(paths: &[PathBuf], lookahead: f32, folder: &Path) -> Result<Self> {
        Self::in_piles(1 + (games_file::total_bytes(paths) / PILE_BYTES) as usize, paths, lookahead, folder)
    }

    fn in_piles(count: usize, paths: &[PathBuf], lookahead: f32, folder: &Path) -> Result<Self> {
        let no_room = || format!("cannot keep the positions in {}", folder.display());
        let files = (0..count).map(|_| tempfile::tempfile_in(folder)).collect::<io::Result<Vec<_>>>();
        let mut writers =
            Vec::from_iter(files.with_context(no_room)?.into_iter().map(|file| (BufWriter::new(file), 0)));
        for path in paths {
            let mut written = Ok(());
            let deal = |id: games_file::GameId, samples: &[_]| {
                for example in label(samples, lookahead) {
                    let (writer, length) = &mut writers[(example.position.key() % count as u64) as usize];
                    let packed = Packed::new(example, id.number % HELD_OUT_INTERVAL == HELD_OUT_INTERVAL - 1);
                    written =
                        std::mem::replace(&mut written, Ok(())).and(writer.write_all(bytemuck::bytes_of(&packed)));
                    *length += 1;
                }
            };
            games_file::read_path(path, deal)?;
            written.with_context(no_room)?;
        }

        let (mut piles, mut held_out, mut hasher) = (Vec::new(), Vec::new(), crc32fast::Hasher::new());
        for (writer, length) in writers {
            let mut pile = Pile { file: writer.into_inner().with_context(no_room)?, length };
            let mut examples = pile.read().with_context(no_room)?;
            examples.par_sort_unstable();
            let merged = examples.chunk_by(|a, b| a.pieces == b.pieces).map(Packed::merged);
            let (held, training): (Vec<_>, Vec<_>) = merged.partition(|example| example.is_held_out != 0);
            pile.replace(&training).with_context(no_room)?;
            hasher.update(bytemuck::cast_slice(&training));
            for example in held.iter().step_by(1 + held.len() * count / MAX_HELD_OUT) {
                held_out.push(example.unpack()?);
            }
            piles.push(pile);
        }
        let dataset = Self { piles, held_out, checksum: hasher.finalize() };
        ensure!(dataset.len() > 0, "the files have no positions to train on");
        Ok(dataset)
    }

    pub fn len(&self) -> usize {
        self.piles.iter().map(|pile| pile.length).sum()
    }

    pub fn piles(&self) -> usize {
        self.piles.len()
    }

    /// Those of one epoch.
    pub fn batches(&self, size: usize) -> u64 {
        self.piles.iter().map(|pile| pile.length.div_ceil(size) as u64).sum()
    }

    /// Hands out the examples of one pile, in a random order.
    pub fn for_each_batch(
        &self,
        pile: usize,
        size: usize,
        random: &mut Rng,
        mut learn: impl FnMut(&[Example]),
    ) -> Result<()> {
        let mut examples = self.piles[pile].read().context("cannot read the positions back")?;
        random.shuffle(&mut examples);
        for batch in examples.chunks(size) {
            learn(&batch.iter().map(Packed::unpack).collect::<Result<Vec<_>>>()?);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_piles_has_each_position_once() {
        let (folder, games) = (tempfile::tempdir().unwrap(), PathBuf::from("tests/data/version-1.games"));
        let examples = |count, paths: &[PathBuf]| {
            let (dataset, mut all) = (Dataset::in_piles(count, paths, 0.75, folder.path()).unwrap(), Vec::new());
            for pile in 0..dataset.piles() {
                let keep = |batch: &[Example]| all.extend(batch.iter().map(|e| (e.position.key(), e.value.to_bits())));
                dataset.for_each_batch(pile, 16, &mut Rng::with_seed(1), keep).unwrap();
            }
            all.sort_unstable();
            all
        };
        let once = examples(1, std::slice::from_ref(&games));
        assert_eq!(once.len(), 259);
        assert_eq!(examples(7, &[games.clone(), games]), once);
    }
}
