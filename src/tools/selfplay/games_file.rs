//! Self-play games on disk. Each game has its own header and checksum, so files can be appended
//! to and concatenated, and an interrupted run loses only the games in progress.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable};

use crate::container::{Format, HEADER_BYTES};
use crate::endgame::Value;
use crate::eval::network::STEP_SLOTS;
use crate::rules::{Bitboard, Color, Position};
use crate::search::Score;

const FORMAT: Format = Format { name: "self-play game", magic: *b"CROWNGAM", version: 1 };
pub const MAX_SAMPLES: usize = 400;

/// Decides all that is random in a game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct GameId {
    pub seed: u32,
    pub number: u32,
}

/// A searched position without a capture.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Sample {
    pub position: Position,
    pub score: Score,
    /// The policy output of the best move.
    pub best_slot: u8,
    /// The result, if a database or the end of the game gives it.
    pub result: Option<Value>,
    /// Another move than the best was played, so what followed says nothing about this position.
    pub strays: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    black: u32,
    white: u32,
    kings: u32,
    score: i16,
    best_slot: u8,
    flags: u8,
}

const RESULTS: [Option<Value>; 4] = [None, Some(Value::Loss), Some(Value::Draw), Some(Value::Win)];
const RESULT_MASK: u8 = 0b11;
const WHITE_TO_MOVE: u8 = 0b100;
const STRAYS: u8 = 0b1000;

impl Record {
    fn of(sample: &Sample) -> Self {
        let position = &sample.position;
        Self {
            black: position.pieces(Color::Black).0,
            white: position.pieces(Color::White).0,
            kings: position.kings().0,
            score: sample.score.centi() as i16,
            best_slot: sample.best_slot,
            flags: sample.result.map_or(0, |value| value as u8 + 1)
                | (u8::from(position.turn() == Color::White) * WHITE_TO_MOVE)
                | (u8::from(sample.strays) * STRAYS),
        }
    }

    fn to_sample(self) -> Result<Sample> {
        ensure!(usize::from(self.best_slot) < STEP_SLOTS, "there is no step {}", self.best_slot);
        let turn = if self.flags & WHITE_TO_MOVE == 0 { Color::Black } else { Color::White };
        Ok(Sample {
            position: Position::new(turn, Bitboard(self.black), Bitboard(self.white), Bitboard(self.kings))?,
            score: Score::from_centi(self.score.into()),
            best_slot: self.best_slot,
            result: RESULTS[usize::from(self.flags & RESULT_MASK)],
            strays: self.flags & STRAYS != 0,
        })
    }
}

/// Visits every whole game, and returns their length in bytes. Only a last game that was cut off
/// while it was being written is passed over; any other fault is an error.
pub fn read(source: impl Read, mut visit: impl FnMut(GameId, &[Sample])) -> Result<u64> {
    let mut source = BufReader::new(source);
    let (mut whole_bytes, mut bytes) = (0, Vec::new());
    loop {
        match next_game(&mut source, &mut bytes).with_context(|| format!("at byte {whole_bytes}"))? {
            Some((id, samples)) => visit(id, &samples),
            None => return Ok(whole_bytes),
        }
        whole_bytes += bytes.len() as u64;
    }
}

fn next_game(source: &mut impl Read, bytes: &mut Vec<u8>) -> Result<Option<(GameId, Vec<Sample>)>> {
    bytes.clear();
    source.take(HEADER_BYTES as u64).read_to_end(bytes)?;
    if bytes.len() < HEADER_BYTES && bytes.iter().zip(FORMAT.magic).all(|(&found, magic)| found == magic) {
        return Ok(None);
    }
    let payload_bytes = FORMAT.sealed_length(bytes)? - HEADER_BYTES as u64;
    ensure!(payload_bytes <= (MAX_SAMPLES * size_of::<Record>()) as u64, "the game is altered: it is too long");
    if source.take(payload_bytes).read_to_end(bytes)? < payload_bytes as usize {
        let hides_a_game = bytes[HEADER_BYTES..].windows(FORMAT.magic.len()).any(|window| window == FORMAT.magic);
        ensure!(!hides_a_game, "the game is cut off or altered, and others follow it");
        return Ok(None);
    }
    let sealed = FORMAT.open(bytes)?;
    let records = sealed.payload.chunks_exact(size_of::<Record>()).map(bytemuck::pod_read_unaligned::<Record>);
    Ok(Some((bytemuck::cast(sealed.shape), records.map(Record::to_sample).collect::<Result<_>>()?)))
}

/// A file that games are added to.
pub struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Opens or creates the file, and tells which games it has.
    pub fn open(path: &Path) -> Result<(Self, HashSet<GameId>)> {
        let open = || {
            ensure!(path.is_file() || !path.exists(), "it is not a plain file");
            let file = File::options().read(true).append(true).create(true).open(path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                bail!("another run is writing to it");
            }
            let mut present = HashSet::new();
            let whole_bytes = read(&file, |id, _| _ = present.insert(id))?;
            if whole_bytes < file.metadata()?.len() {
                File::options().write(true).open(path)?.set_len(whole_bytes)?;
            }
            Ok((Self { file, path: path.to_owned() }, present))
        };
        open().with_context(|| format!("cannot add games to {}", path.display()))
    }

    pub fn append(&mut self, id: GameId, samples: &[Sample]) -> Result<()> {
        let records: Vec<Record> = samples.iter().map(Record::of).collect();
        let bytes = FORMAT.seal(bytemuck::cast(id), bytemuck::cast_slice(&records));
        self.file.write_all(&bytes).with_context(|| format!("cannot write to {}", self.path.display()))
    }
}
