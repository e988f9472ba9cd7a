//! Self-play games on disk. Each game has its own header and checksum, so files can be appended
//! to and concatenated, and an interrupted run loses only the games in progress.

use std::collections::HashSet;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

use crate::endgame::Value;
use crate::eval::network::STEP_SLOTS;
use crate::rules::{Bitboard, Color, Position};
use crate::search::Score;
use crate::support::outputs::{AppendFile, Force};
use crate::system::container::{Format, HEADER_BYTES, open_plain};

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

const MAX_GAME_BYTES: usize = HEADER_BYTES + MAX_SAMPLES * size_of::<Record>();
/// Data that never reached the disk reads as zeros. No whole game has a record of zeros.
const HOLE: [u8; size_of::<Record>()] = [0; _];

/// Visits every whole game, and returns the place where the last one ends. What a kill or a power cut
/// leaves is passed over: a last game that is cut off, and games with holes. Any other fault is an error.
pub fn read(source: impl Read, mut visit: impl FnMut(GameId, &[Sample])) -> Result<u64> {
    let (mut source, mut ahead) = (BufReader::new(source), Vec::new());
    let (mut place, mut end_of_games, mut is_foreign) = (0, 0, false);
    loop {
        let wanted = 2 * MAX_GAME_BYTES - ahead.len();
        let is_last = source.by_ref().take(wanted as u64).read_to_end(&mut ahead)? < wanted;
        if ahead.is_empty() {
            ensure!(end_of_games > 0 || !is_foreign, "it is not a Crownhead {}", FORMAT.name);
            return Ok(end_of_games);
        }
        let length = match first_game(&ahead) {
            Ok((length, id, samples)) => {
                visit(id, &samples);
                end_of_games = place + length as u64;
                length
            }
            Err(fault) => {
                let length = lost_bytes(&ahead, is_last).ok_or(fault).with_context(|| format!("at byte {place}"))?;
                // Other kinds of file start with zeros too.
                is_foreign |= ahead[0] == 0 && ahead[..length].iter().any(|&byte| byte != 0);
                length
            }
        };
        ahead.drain(..length);
        place += length as u64;
    }
}

pub fn read_path(path: &Path, visit: impl FnMut(GameId, &[Sample])) -> Result<()> {
    let read = open_plain(path).and_then(|file| read(file, visit));
    read.map(drop).with_context(|| format!("cannot read games from {}", path.display()))
}

/// A file that is missing counts for nothing here, and is reported when it is read.
pub fn total_bytes(paths: &[PathBuf]) -> u64 {
    paths.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum()
}

/// The length and the contents of the game that `bytes` start with.
fn first_game(bytes: &[u8]) -> Result<(usize, GameId, Vec<Sample>)> {
    let length = FORMAT.sealed_length(bytes)?;
    ensure!(length <= MAX_GAME_BYTES as u64, "the game is altered: it is too long");
    let sealed = FORMAT.open(bytes.get(..length as usize).unwrap_or(bytes))?;
    let records = sealed.payload.chunks_exact(size_of::<Record>()).map(bytemuck::pod_read_unaligned::<Record>);
    Ok((length as usize, bytemuck::cast(sealed.shape), records.map(Record::to_sample).collect::<Result<_>>()?))
}

/// How many of `bytes`, which start with no whole game, are the remains of a write that did not finish.
fn lost_bytes(bytes: &[u8], is_last: bool) -> Option<usize> {
    let next_game = bytes.windows(FORMAT.magic.len()).skip(1).position(|window| window == FORMAT.magic);
    let remains = &bytes[..next_game.map_or(bytes.len(), |index| index + 1)];
    let mut start = remains.iter().take_while(|&&byte| byte != 0).zip(FORMAT.magic);
    let last_hole = remains.windows(HOLE.len()).rposition(|window| window == HOLE);
    let is_short = |length| (remains.len() as u64..=MAX_GAME_BYTES as u64).contains(&(length - 1));
    let is_cut_off = next_game.is_none()
        && is_last
        && (remains.iter().skip(HEADER_BYTES - 1).all(|&byte| byte == 0)
            || FORMAT.sealed_length(remains).is_ok_and(is_short));
    match last_hole {
        _ if start.any(|(&found, magic)| found != magic) => None,
        // The damage goes on beyond `bytes`.
        Some(hole) if next_game.is_none() && !is_last => Some(hole).filter(|&hole| hole > 0),
        _ => (is_cut_off || last_hole.is_some()).then_some(remains.len()),
    }
}

/// Opens or creates a file to add games to, and tells which games it has.
pub fn open(path: &Path, force: Force) -> Result<(AppendFile, HashSet<GameId>)> {
    let (mut file, mut present) = (AppendFile::open(path)?, HashSet::new());
    let end_of_games = force.overrule(read(file.reader()?, |id, _| _ = present.insert(id)))?;
    file.truncate(end_of_games.unwrap_or(0))?;
    Ok((file, end_of_games.map(|_| present).unwrap_or_default()))
}

pub fn to_bytes(id: GameId, samples: &[Sample]) -> Vec<u8> {
    let records: Vec<Record> = samples.iter().map(Record::of).collect();
    FORMAT.seal(bytemuck::cast(id), bytemuck::cast_slice(&records))
}
