//! The levels below full strength: a shallow search, and some error in comparing its results.

use std::cmp::Reverse;

use crate::rules::{Game, MAX_MOVES};
use crate::search::{Control, Limits, Report, Searcher, Settings};

pub const FULL_STRENGTH: usize = 10;

#[derive(Clone, Copy)]
pub struct Handicap {
    depth: u32,
    /// The most by which a move's score is misjudged.
    error: i32,
}

impl Handicap {
    /// `None` for full strength.
    pub fn of_level(level: usize) -> Option<Self> {
        const LADDER: [(u32, i32); FULL_STRENGTH - 1] =
            [(1, 600), (1, 250), (1, 120), (2, 70), (3, 45), (4, 30), (5, 20), (7, 10), (9, 4)];
        LADDER.get(level.checked_sub(1)?).map(|&(depth, error)| Self { depth, error })
    }

    /// The result depends on `seed` and the game, and not on time or on earlier searches.
    pub fn search(
        self,
        seed: u64,
        game: &Game,
        settings: &Settings,
        limits: &Limits,
        control: &Control,
        on_report: &mut dyn FnMut(&Report),
    ) -> Report {
        let depth = Some(limits.depth.map_or(self.depth, |depth| depth.min(self.depth)));
        let limits = Limits { depth, nodes: limits.nodes, only_moves: limits.only_moves.clone(), ..Limits::default() };
        let every_move = Settings { threads: 1, lines: MAX_MOVES, database_pieces: 0, ..*settings };
        let mut searcher = Searcher::new(1).expect("out of memory");
        let mut report = searcher.search(game, &every_move, &limits, control, &mut |_| ());

        let mut random = fastrand::Rng::with_seed(seed ^ game.position().key() ^ (game.played().len() as u64) << 32);
        report.lines.sort_by_cached_key(|line| Reverse(line.score + random.i32(0..=self.error)));
        report.lines.truncate(settings.lines);
        if !report.lines.is_empty() {
            on_report(&report);
        }
        report
    }
}
