//! Where a self-play game starts, and where it goes on after a position that earlier games have.

use anyhow::Result;
use fastrand::Rng;

use super::player::Player;
use super::random_positions;
use crate::endgame::cache::Access;
use crate::endgame::{BUILT_IN_PIECES, Value};
use crate::eval::network::PRIOR_UNIT;
use crate::rules::{Bitboard, Color, Game, Position, Rules};
use crate::system::cpu::with_best_cpu;

const MAX_OPENING_SCORE: i32 = 70;
const MAX_MIDDLEGAME_SCORE: i32 = 120;
const MAX_LOOSE_PLIES: usize = 16;

impl Player<'_> {
    /// An ending is a won one if the game `converts`.
    pub(super) fn start(
        &mut self,
        converts: bool,
        is_known: impl Fn(&Position) -> bool,
        random: &mut Rng,
    ) -> Result<Position> {
        let rare = match random.u32(..20) {
            0..4 => self.ending(converts, random),
            4..6 => self.middlegame(random),
            6..8 => random_positions::blockade(random),
            _ => None,
        };
        if let Some(position) = rare {
            return Ok(position);
        }
        let (opening, plies) = (self.opening(random)?.position(), random.usize(2..=MAX_LOOSE_PLIES));
        Ok(self.after_likely_moves(opening, plies, is_known, random).unwrap_or(opening))
    }

    /// Where so many `plies` lead, and a few more while the position `is_known`. The moves are as loosely chosen as those in
    /// a search's tree, and one that decides the game is taken back.
    pub(super) fn after_likely_moves(
        &mut self,
        start: Position,
        plies: usize,
        is_known: impl Fn(&Position) -> bool,
        random: &mut Rng,
    ) -> Option<Position> {
        const MAX_MORE_PLIES: usize = 24;
        const LOOSENESS: i32 = 6 * PRIOR_UNIT;
        let (evaluator, mut undecided, mut position) = (&mut self.evaluator, start, start);
        let max_lead = random.i32(30..110);
        for ply in 0..plies + MAX_MORE_PLIES {
            if ply >= plies && !is_known(&undecided) {
                return Some(undecided);
            }
            let moves = position.moves(Rules::STANDARD);
            let mv = if position.has_capture() {
                random.choice(moves)
            } else {
                let priors = with_best_cpu!(|cpu| evaluator.priors(cpu, &position, &moves));
                (0..moves.len()).min_by_key(|&index| priors.gap(index) + random.i32(0..LOOSENESS)).map(|i| moves[i])
            };
            position = mv.map_or(undecided, |mv| position.after(mv));
            if !position.has_capture() {
                if with_best_cpu!(|cpu| evaluator.evaluate(cpu, &position)).abs() <= max_lead {
                    undecided = position;
                }
                position = undecided;
            }
        }
        Some(undecided).filter(|position| !is_known(position))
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
            if self.imbalance(&game).is_some_and(|score| score <= MAX_OPENING_SCORE + ease) {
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
            (self.imbalance(&Game::new(position, Rules::STANDARD))? < MAX_MIDDLEGAME_SCORE).then_some(position)
        })
    }
}
