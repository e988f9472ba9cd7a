//! A record as a problem, and what its solution says about it.

use crate::endgame::Value;
use crate::notation::pdn::{GameResult, MoveNumber, Record, Replay};
use crate::proof::{Choices, Claim, Duals, Facts, Solution};
use crate::rules::{Color, Game, Move, Position, Rules};
use crate::support::input::warn;

pub struct Problem {
    /// The position to solve, and the stated solution.
    pub stated: Game,
    /// The moves of the record that come before the position.
    pub earlier_plies: usize,
    pub first_number: MoveNumber,
    /// Whether a fault in the record ends the stated solution early.
    is_cut_short: bool,
}

pub struct Report<'a> {
    pub record: &'a Record,
    pub problem: Problem,
    pub solution: Solution<'a>,
}

/// A stated move that is proved to give something away.
pub struct Slip {
    /// Its index in the stated solution.
    pub ply: usize,
    /// What its side had, and has no longer.
    pub lost: Claim,
    pub better: Vec<Move>,
}

impl Problem {
    /// The record's problem if it has one, and what is wrong with the record.
    pub fn of(record: &Record) -> (Option<Self>, Option<String>) {
        let replay = record.replay();
        warn(&replay, "");
        if replay.parts.iter().any(|part| part.rules() != Rules::STANDARD) {
            return (
                None,
                Some(format!("game {} has house rules, and only the standard ones are solved", record.number)),
            );
        }
        (Self::of_replay(&replay), replay.fault.as_ref().map(ToString::to_string))
    }

    /// A set-up position is the problem, and the moves after it are its solution. Moves from the
    /// normal start lead to the problem, so then all must be legal.
    fn of_replay(replay: &Replay) -> Option<Self> {
        let last = replay.parts.last()?;
        let is_set_up = last.start() != Position::START;
        let stated = if is_set_up { last.clone() } else { Game::new(last.position(), last.rules()) };
        let earlier_plies = replay.parts.iter().map(|part| part.played().len()).sum::<usize>() - stated.played().len();
        let first_number = advanced(replay.first_number, earlier_plies);
        let is_cut_short = replay.fault.is_some();
        (is_set_up || !is_cut_short).then_some(Self { stated, earlier_plies, first_number, is_cut_short })
    }

    pub fn start(&self) -> Position {
        self.stated.start()
    }

    pub fn number(&self, ply: usize) -> MoveNumber {
        advanced(self.first_number, ply)
    }
}

fn advanced(number: MoveNumber, plies: usize) -> MoveNumber {
    (0..plies).fold(number, |number, _| number.next())
}

impl Report<'_> {
    pub fn facts(&self) -> Facts {
        self.solution.facts(&self.problem.start())
    }

    /// Each legal move with what is proved after it, the best first.
    pub fn moves(&self) -> Vec<(Move, Facts)> {
        let (start, key) = (self.problem.start(), self.solution.line.played().first());
        let judged = |mv| (mv, self.solution.facts(&start.after(mv)));
        let mut moves = Vec::from_iter(start.moves(Rules::STANDARD).into_iter().map(judged));
        moves.sort_by_key(|&(mv, facts)| {
            let (own, other) = (start.turn(), !start.turn());
            let good = [Claim::wins(own), Claim::holds(own)].map(|claim| !facts.has(claim));
            let bad = [Claim::wins(other), Claim::holds(other)].map(|claim| facts.has(claim));
            (good, bad, key != Some(&mv), mv.from(), mv.to())
        });
        moves
    }

    /// The first moves that achieve the position's value, unless that is a loss or unknown.
    pub fn keys(&self) -> Option<(Claim, Choices)> {
        let start = self.problem.start();
        let claim = self.facts().strongest().find(|claim| claim.side == start.turn());
        claim.filter(|_| self.solution.value().is_some()).map(|claim| (claim, self.solution.choices(&start, claim)))
    }

    /// The line whose stars and duals people are shown: the stated solution, if that starts well.
    pub fn judged(&self) -> (&Game, &Duals) {
        let (stated, solution) = (&self.problem.stated, &self.solution);
        let starts_well = stated.positions().get(1).is_some_and(|next| solution.facts(next) == self.facts());
        if starts_well { (stated, &solution.stated_duals) } else { (&solution.line, &solution.duals) }
    }

    /// Whether the stated result is the true one, if one is stated and that is known.
    pub fn is_result_right(&self) -> Option<bool> {
        let stated = match self.record.stated_result() {
            GameResult::Win(side) => Facts::of(side, Value::Win),
            GameResult::Draw => Facts::of(Color::Black, Value::Draw),
            GameResult::BothLost | GameResult::Unknown => return None,
        };
        let is_refuted = stated.strongest().any(|claim| self.facts().has(claim.opposite()));
        (is_refuted || self.facts() == stated).then_some(!is_refuted)
    }

    pub fn slips(&self) -> Vec<Slip> {
        let slip = |(ply, pair): (usize, &[Position])| {
            let (before, after) = (self.solution.facts(&pair[0]), self.solution.facts(&pair[1]));
            let mut own = [Claim::wins(pair[0].turn()), Claim::holds(pair[0].turn())].into_iter();
            let lost = own.find(|&claim| before.has(claim) && after.has(claim.opposite()))?;
            Some(Slip { ply, lost, better: self.solution.choices(&pair[0], lost).sound })
        };
        self.problem.stated.positions().windows(2).enumerate().filter_map(slip).collect()
    }

    /// Whether every stated move keeps the value, if any is stated and that is known.
    pub fn is_solution_right(&self) -> Option<bool> {
        let stated = &self.problem.stated;
        let has_value = |position| self.solution.facts(position).value(Color::Black).is_some();
        let is_wrong = !self.slips().is_empty();
        let is_whole = !stated.played().is_empty() && !self.problem.is_cut_short;
        (is_wrong || (is_whole && stated.positions().iter().all(has_value))).then_some(!is_wrong)
    }
}
