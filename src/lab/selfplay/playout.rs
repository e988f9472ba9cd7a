//! One self-play game, from a varied opening to where it stops being instructive.

use anyhow::Result;
use fastrand::Rng;

use super::games_file::{GameId, MAX_SAMPLES, Sample};
use super::random_positions;
use crate::endgame::cache::Access;
use crate::endgame::{BUILT_IN_PIECES, DISTANCE_PIECES, Value};
use crate::eval::network::step_slot;
use crate::rules::{Bitboard, Color, Game, Move, Position, Rules};
use crate::search::{Bound, Control, Limits, Request, Score, Searcher, Settings, Variation};

/// A game with this many plies of no progress is taken as drawn.
pub const STALL_PLIES: usize = 24;
/// A side that is this far ahead gets twice as long, since a short search wins slowly.
const PROMISING_SCORE: i32 = 55;
const MAX_OPENING_SCORE: i32 = 70;
const MAX_LOOSE_PLIES: usize = 16;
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
const MAX_MIDDLEGAME_SCORE: i32 = 120;
/// Another move than the best is played only if it loses no more than a random share of this.
const MAX_STRAY_LOSS: i32 = 80;

/// A position whose result is known gets so many times fewer nodes.
const KNOWN_RESULT_SAVING: u64 = 4;

struct Choice {
    best: Variation,
    result: Option<Value>,
    /// The move that the search preferred, if it loses a drawn position.
    slip: Option<Move>,
}

/// A table that suits searches of so many nodes.
pub fn table_megabytes(nodes: u64) -> usize {
    1 + (nodes / 4000).min(255) as usize
}

/// A searcher that ends each search with the first iteration that reaches so many nodes.
pub struct Player<'a> {
    searcher: Searcher,
    settings: Settings<'a>,
    nodes: u64,
    /// The best moves of the last search's iterations.
    favourites: Vec<Move>,
}

impl<'a> Player<'a> {
    pub fn new(settings: Settings<'a>, nodes: u64) -> Result<Self> {
        Ok(Self { searcher: Searcher::new(table_megabytes(nodes))?, settings, nodes, favourites: Vec::new() })
    }

    /// The result depends only on the arguments and on how this player was made.
    pub fn play(&mut self, id: GameId, is_known: impl Fn(&Position) -> bool) -> Result<Vec<Sample>> {
        let Settings { evaluation, databases, .. } = self.settings;
        // Endings of the databases cost little, and random moves would spoil the lesson in how to win them.
        let is_known = |position: &Position| is_known(position) && !databases.has_material_of(position);
        let mut random = Rng::with_seed(bytemuck::cast(id));
        self.searcher.clear();
        let converts = random.u32(..CONVERSION_INTERVAL) == 0;
        let decided_samples = if converts { CONVERSION_SAMPLES } else { DECIDED_SAMPLES };
        let start = match random.u32(..20) {
            0..4 => self.ending(converts, &mut random),
            4..6 => self.middlegame(&mut random),
            6..8 => random_positions::blockade(&mut random),
            _ => None,
        };
        let start = match start {
            Some(start) => start,
            None => {
                let (opening, plies) = (self.opening(&mut random)?.position(), random.usize(2..=MAX_LOOSE_PLIES));
                random_positions::after_likely_moves(opening, plies, is_known, evaluation, &mut random)
            }
        };
        let mut game = Game::new(start, Rules::STANDARD);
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
            // A known position is searched only for the sake of the targets before it.
            let is_repeat = is_known(&position);
            let stray = if result.is_some() || is_repeat { slip } else { self.stray_move(&game, &best, &mut random) };
            samples.push(Sample {
                position,
                score: best.score,
                best_slot: step_slot(position.turn(), best.moves[0]) as u8,
                result,
                strays: stray.is_some() || is_repeat,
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
            if is_repeat {
                let next = random_positions::after_likely_moves(position, 1, is_known, evaluation, &mut random);
                if is_known(&next) {
                    return Ok(samples);
                }
                game = Game::new(next, Rules::STANDARD);
            } else {
                game.play(stray.unwrap_or(best.moves[0]))?;
            }
        }
        if game.outcome().is_none_or(|outcome| outcome.winner.is_none())
            && let Some(last) = samples.last_mut().filter(|last| !last.strays)
        {
            last.result.get_or_insert(Value::Draw);
        }
        Ok(samples)
    }

    /// Where the databases know the result, a short search without them will do. It makes the mistakes that the network
    /// has to learn about.
    fn choose(&mut self, game: &Game) -> Option<Choice> {
        let (position, databases) = (game.position(), self.settings.databases);
        let Some(result) = databases.probe(&position) else {
            return Some(Choice { best: self.search(game, self.nodes, &[])?, result: None, slip: None });
        };
        let keeps_result = |mv: &Move| result == Value::Loss || databases.probe(&position.after(*mv)) == Some(!result);
        let nodes = self.nodes / KNOWN_RESULT_SAVING;
        let mut best = self.search(game, nodes, &[])?;
        let slip = Some(best.moves[0]).filter(|mv| !keeps_result(mv));
        if slip.is_some() {
            best = self.search(game, nodes, &Vec::from_iter(game.legal_moves().into_iter().filter(keeps_result)))?;
        }
        best.score = match result {
            _ if best.score.is_proven() => best.score,
            Value::Win => Score::database_win(best.score.centi()),
            Value::Draw => best.score,
            Value::Loss => -Score::database_win(-best.score.centi()),
        };
        Some(Choice { best, result: Some(result), slip: slip.filter(|_| result == Value::Draw) })
    }

    /// A few random moves, often with men missing, that leave the game undecided.
    pub fn opening(&mut self, random: &mut Rng) -> Result<Game> {
        // A network may score every opening as lopsided, so the demand eases with each try.
        for ease in 0.. {
            let missing = [0, 0, 0, 1, 1, 1, 2, 3][random.usize(..8)];
            let mut army = |color| -> Bitboard {
                let men = Position::START.pieces(color);
                men & !random.choose_multiple(men, missing).into_iter().collect::<Bitboard>()
            };
            let start = Position::new(Color::Black, army(Color::Black), army(Color::White), Bitboard::EMPTY)?;
            let mut game = Game::new(start, Rules::STANDARD);
            for _ in 0..random.usize(3..=10) {
                random.choice(game.legal_moves()).map(|mv| game.play(mv)).transpose()?;
            }
            if self
                .search(&game, self.nodes / 2, &[])
                .is_some_and(|line| line.score.centi().abs() <= MAX_OPENING_SCORE + ease)
            {
                return Ok(game);
            }
        }
        unreachable!("every score is accepted in the end")
    }

    /// A random position of the databases, of any size beyond the built-in ones. Play rarely reaches such endings.
    fn ending(&self, must_be_won: bool, random: &mut Rng) -> Option<Position> {
        const TRIES: usize = 20;
        let most = self.settings.database_pieces;
        let pieces = (0..2).map(|_| random.u32((BUILT_IN_PIECES + 1).min(most)..=most)).max()?;
        (0..TRIES).find_map(|_| {
            let position = random_positions::ending(pieces as usize, random)?;
            let value = self.settings.databases.probe_stored(&position, Access::Disk)?;
            // The usual result of the material teaches least.
            let is_usual = (value == Value::Draw) == pieces.is_multiple_of(2);
            (if must_be_won { value != Value::Draw } else { !is_usual || random.u32(..4) == 0 }).then_some(position)
        })
    }

    /// A random middlegame that is still undecided.
    fn middlegame(&mut self, random: &mut Rng) -> Option<Position> {
        const TRIES: usize = 6;
        (0..TRIES).find_map(|_| {
            let position = random_positions::middlegame(random)?;
            let line = self.search(&Game::new(position, Rules::STANDARD), self.nodes / 2, &[])?;
            (line.score.centi().abs() < MAX_MIDDLEGAME_SCORE).then_some(position)
        })
    }

    /// Now and then, a move that is worse than `best` but plausible; play is too narrow without them. Most are ones
    /// that a deeper iteration has just overturned, since there the network is wrong.
    fn stray_move(&mut self, game: &Game, best: &Variation, random: &mut Rng) -> Option<Move> {
        let other = match random.u32(..20) {
            0 => random.choice(game.legal_moves()).filter(|&mv| mv != best.moves[0])?,
            1..=3 => self.favourites.iter().copied().rfind(|&mv| mv != best.moves[0])?,
            _ => return None,
        };
        let line = self.search(game, self.nodes / 8, &[other]).filter(|line| line.bound != Bound::Upper)?;
        let is_plausible = line.score.evaluation() >= best.score.evaluation() - random.i32(0..=MAX_STRAY_LOSS);
        (is_plausible && !best.score.is_proven()).then_some(other)
    }

    fn search(&mut self, game: &Game, nodes: u64, only_moves: &[Move]) -> Option<Variation> {
        let mut settings = self.settings;
        if settings.databases.has_material_of(&game.position()) {
            settings.database_pieces = DISTANCE_PIECES;
        }
        let limits =
            Limits { nodes: Some(nodes.saturating_mul(8)), only_moves: only_moves.to_vec(), ..Limits::default() };
        let control = Control::new();
        self.favourites.clear();
        let report =
            self.searcher.think(Request { game, settings, limits: &limits, control: &control }, &mut |report| {
                self.favourites.extend(report.best_move());
                if report.nodes >= nodes {
                    control.stop();
                }
            });
        report.lines.into_iter().next()
    }
}

fn has_stalled(game: &Game, last: Option<&Sample>) -> bool {
    let is_won = last.is_some_and(|last| last.result.is_some_and(|value| value != Value::Draw));
    let is_promising = last.is_some_and(|last| last.score.centi().abs() >= PROMISING_SCORE);
    !is_won && game.quiet_plies() >= if is_promising { 2 * STALL_PLIES } else { STALL_PLIES }
}
