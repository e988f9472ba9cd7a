//! One self-play game, from a varied opening to where it stops being instructive.

use anyhow::Result;
use fastrand::Rng;

use super::games_file::{GameId, MAX_SAMPLES, Sample};
use super::player::{Choice, Player};
use crate::endgame::Value;
use crate::eval::network::step_slot;
use crate::rules::{Game, Move, Position, Rules};
use crate::search::Bound;

/// A game with this many plies of no progress is taken as drawn.
pub const STALL_PLIES: usize = 24;
/// A side that is this far ahead gets twice as long, since a short search wins slowly.
const PROMISING_SCORE: i32 = 55;
/// Samples that a game may have in positions that a database calls drawn.
const DRAWN_SAMPLES: usize = 12;
/// From this score on a game is decided, and has one chance in `DECIDED_SAMPLES` to end at each move.
/// Strength comes from the positions that are still open, so the rest get few samples.
const DECIDED_SCORE: i32 = 75;
const DECIDED_SAMPLES: u32 = 4;
/// One game in this many goes on for `CONVERSION_SAMPLES` instead, to show how a win is brought home.
const CONVERSION_INTERVAL: u32 = 8;
const CONVERSION_SAMPLES: u32 = 40;
/// Endings of so many pieces within so much of level are common and teach little. They get about so many samples.
const LEVEL_PIECES: u32 = 11;
const LEVEL_SCORE: i32 = 8;
const LEVEL_SAMPLES: u32 = 6;

/// How a game goes on from a sample.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    Best,
    Stray(Move),
    /// It leaves a known position, which was searched only for the sake of the targets before it.
    Detour,
}

impl Player<'_> {
    /// The result depends only on the arguments and on how this player was made.
    pub fn play(&mut self, id: GameId, is_known: impl Fn(&Position) -> bool) -> Result<Vec<Sample>> {
        let databases = self.settings.databases;
        // Endings of the databases cost little, and random moves would spoil the lesson in how to win them.
        let is_known = |position: &Position| is_known(position) && !databases.has_material_of(position);
        let mut random = Rng::with_seed(bytemuck::cast(id));
        self.forget();
        let converts = random.u32(..CONVERSION_INTERVAL) == 0;
        let decided_samples = if converts { CONVERSION_SAMPLES } else { DECIDED_SAMPLES };
        let mut game = Game::new(self.start(converts, is_known, &mut random)?, Rules::STANDARD);
        let mut samples: Vec<Sample> = Vec::new();
        while game.outcome().is_none() && samples.len() < MAX_SAMPLES && !has_stalled(&game, samples.last()) {
            let (position, moves) = (game.position(), game.legal_moves());
            if position.has_capture() {
                let choice = if moves.len() > 1 { self.choose(&game) } else { None };
                game.play(choice.map_or(moves[0], |choice| choice.best.moves[0]))?;
                continue;
            }
            let Some(Choice { best, result, slip }) = self.choose(&game) else { break };
            if best.bound != Bound::Exact {
                game.play(best.moves[0])?;
                continue;
            }
            let sequel = match result {
                Some(_) => slip.map_or(Sequel::Best, Sequel::Stray),
                None if is_known(&position) => Sequel::Detour,
                None => self.stray_move(&game, &best, &mut random).map_or(Sequel::Best, Sequel::Stray),
            };
            samples.push(Sample {
                position,
                score: best.score,
                best_slot: step_slot(position.turn(), best.moves[0]) as u8,
                result,
                strays: sequel != Sequel::Best,
            });
            let drawn = samples.iter().rev().take_while(|sample| sample.result == Some(Value::Draw));
            let is_decided = best.score.centi().abs() >= DECIDED_SCORE;
            let is_level = best.score.centi().abs() < LEVEL_SCORE && position.occupied().count() <= LEVEL_PIECES;
            if drawn.count() >= DRAWN_SAMPLES
                || (is_decided && random.u32(..decided_samples) == 0)
                || (is_level && result.is_none() && random.u32(..LEVEL_SAMPLES) == 0)
            {
                return Ok(samples);
            }
            match sequel {
                Sequel::Best => game.play(best.moves[0])?,
                Sequel::Stray(mv) => game.play(mv)?,
                Sequel::Detour => match self.after_likely_moves(position, 1, is_known, &mut random) {
                    Some(next) => game = Game::new(next, Rules::STANDARD),
                    None => return Ok(samples),
                },
            }
        }
        if game.outcome().is_none_or(|outcome| outcome.winner.is_none())
            && let Some(last) = samples.last_mut().filter(|last| !last.strays)
        {
            last.result.get_or_insert(Value::Draw);
        }
        Ok(samples)
    }
}

fn has_stalled(game: &Game, last: Option<&Sample>) -> bool {
    let is_won = last.is_some_and(|last| last.result.is_some_and(|value| value != Value::Draw));
    let is_promising = last.is_some_and(|last| last.score.centi().abs() >= PROMISING_SCORE);
    !is_won && game.quiet_plies() >= if is_promising { 2 * STALL_PLIES } else { STALL_PLIES }
}
