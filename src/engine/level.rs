//! The levels below full strength: a short search, and some error in comparing its results.
//!
//! Errors are bounded, so a small mistake is likelier than a large one, as it is with people.

use std::cmp::Reverse;

use super::variety::dice;
use crate::endgame::DISTANCE_PIECES;
use crate::eval::Evaluation;
use crate::rules::MAX_MOVES;
use crate::search::{Analysis, Contempt, Limits, Request, Searcher, Settings, Variation};

pub const FULL_STRENGTH: usize = 10;

/// No level searches more: some hundredths of a second.
const MAX_NODES: u64 = 40_000;
/// Time trouble shortens the search by this rule, in which the machine's speed has no part.
const NODES_PER_MILLISECOND_LEFT: u64 = 40;

const LADDER: [Handicap; FULL_STRENGTH - 1] = [
    Handicap { skill: Skill::Novice, depth: 1, error: 1800 },
    Handicap { skill: Skill::Novice, depth: 1, error: 600 },
    Handicap { skill: Skill::Novice, depth: 2, error: 280 },
    Handicap { skill: Skill::Amateur, depth: 2, error: 130 },
    Handicap { skill: Skill::Amateur, depth: 3, error: 80 },
    Handicap { skill: Skill::Amateur, depth: 4, error: 50 },
    Handicap { skill: Skill::Expert, depth: 5, error: 32 },
    Handicap { skill: Skill::Expert, depth: 7, error: 16 },
    Handicap { skill: Skill::Expert, depth: 10, error: 4 },
];

/// What a level knows about the game.
#[derive(Clone, Copy)]
enum Skill {
    /// Counts pieces, so that no network can make it too strong for a beginner.
    Novice,
    /// Has the engine's evaluation.
    Amateur,
    /// Also knows the endings of four pieces, and weighs only the three best moves.
    Expert,
}

#[derive(Clone, Copy)]
pub struct Handicap {
    skill: Skill,
    depth: u32,
    /// The most by which a move is overrated, in hundredths of a man.
    error: i32,
}

impl Handicap {
    /// `None` for full strength.
    pub fn of_level(level: usize) -> Option<Self> {
        LADDER.get(level.checked_sub(1)?).copied()
    }

    /// The result depends on `seed` and the game, and not on the time taken or on earlier searches.
    pub fn search(self, seed: u64, full: Request, on_report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let request = Request { settings: self.settings(&full.settings), limits: &self.limits(full.limits), ..full };
        let mut report = Searcher::deferred(1).think(request, &mut |_| ());

        let mut random = dice(seed, full.game);
        // A forced end is not misjudged, or a level would put off a win that it has seen.
        let mut misjudge =
            |line: &Variation| line.score + if line.score.is_mate() { 0 } else { random.i32(0..=self.error) };
        report.lines.sort_by_cached_key(|line| Reverse(misjudge(line)));
        report.lines.truncate(full.settings.lines);
        if !report.lines.is_empty() {
            on_report(&report);
        }
        report
    }

    fn settings<'a>(self, full: &Settings<'a>) -> Settings<'a> {
        let amateur = Settings { threads: 1, lines: MAX_MOVES, database_pieces: 0, contempt: Contempt::NONE, ..*full };
        match self.skill {
            Skill::Novice => Settings { evaluation: Evaluation::Advance, ..amateur },
            Skill::Amateur => amateur,
            Skill::Expert => Settings {
                lines: full.lines.max(3),
                database_pieces: full.database_pieces.min(DISTANCE_PIECES),
                ..amateur
            },
        }
    }

    fn limits(self, asked: &Limits) -> Limits {
        let affordable = asked.clock.map(|clock| {
            u64::try_from(clock.remaining.as_millis()).unwrap_or(u64::MAX).saturating_mul(NODES_PER_MILLISECOND_LEFT)
        });
        Limits {
            depth: asked.depth.into_iter().chain([self.depth]).min(),
            nodes: asked.nodes.into_iter().chain(affordable).chain([MAX_NODES]).min(),
            only_moves: asked.only_moves.clone(),
            ..Limits::default()
        }
    }
}
