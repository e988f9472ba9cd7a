//! The searches of self-play, and the moves that it chooses by them.

use anyhow::Result;
use fastrand::Rng;

use crate::endgame::{DISTANCE_PIECES, Value};
use crate::eval::Evaluator;
use crate::rules::{Game, Move};
use crate::search::{Bound, Control, Limits, Request, Score, Searcher, Settings, Variation};

/// Another move than the best is played only if it loses no more than a random share of this.
const MAX_STRAY_LOSS: i32 = 80;
/// A position whose result is known gets so many times fewer nodes.
const KNOWN_RESULT_SAVING: u64 = 4;

pub(super) struct Choice {
    pub best: Variation,
    pub result: Option<Value>,
    /// The move that the search preferred, if it loses a drawn position.
    pub slip: Option<Move>,
}

/// A table that suits searches of so many nodes.
pub fn table_megabytes(nodes: u64) -> usize {
    1 + (nodes / 4000).min(255) as usize
}

/// A searcher that ends each search with the first iteration that reaches so many nodes.
pub struct Player<'a> {
    searcher: Searcher,
    pub(super) settings: Settings<'a>,
    pub(super) evaluator: Evaluator<'a>,
    nodes: u64,
    /// The best moves of the last search's iterations.
    favourites: Vec<Move>,
}

impl<'a> Player<'a> {
    pub fn new(settings: Settings<'a>, nodes: u64) -> Result<Self> {
        let (searcher, evaluator) = (Searcher::new(table_megabytes(nodes))?, Evaluator::new(settings.evaluation));
        Ok(Self { searcher, settings, evaluator, nodes, favourites: Vec::new() })
    }

    pub(super) fn forget(&mut self) {
        self.searcher.clear();
    }

    /// How far from level a quick search finds `game`, unless it is over.
    pub(super) fn imbalance(&mut self, game: &Game) -> Option<i32> {
        Some(self.search(game, self.nodes / 2, &[])?.score.centi().abs())
    }

    /// Where the databases know the result, a short search without them will do. It makes the mistakes that the network
    /// has to learn about.
    pub(super) fn choose(&mut self, game: &Game) -> Option<Choice> {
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

    /// Now and then, a move that is worse than `best` but plausible; play is too narrow without them. Most are ones
    /// that a deeper iteration has just overturned, since there the network is wrong.
    pub(super) fn stray_move(&mut self, game: &Game, best: &Variation, random: &mut Rng) -> Option<Move> {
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
