//! The plies to conversion: up to and including the next capture or man's move, or to the end of the game. The winner
//! hastens that and keeps the win, and the loser delays it.
//!
//! Until then the men stand still, so only the kings' placements are searched, and the databases rule out most of those.
//! The search asks whether so many plies are enough, more each time, and remembers every answer.

use std::collections::HashMap;

use arrayvec::ArrayVec;
use foldhash::fast::FixedState;

use super::databases::Databases;
use super::material::binomial;
use super::symmetry::least_image;
use super::value::Value;
use crate::rules::{Bitboard, Color, Direction, MAX_PIECES, Move, Position, Rules};

/// The plies of a position that the winner must keep out of. No conversion takes so many.
pub const NEVER: u8 = u8::MAX;

/// Placements are kept in runs of so many.
const RUN: usize = 32;
/// These take about 400 MB.
const MAX_RUNS: usize = 3_600_000;
/// A map that grows stops the search meanwhile, so there are many small ones.
const SHARDS: usize = 128;
const MAX_STEPS: usize = 4 * MAX_PIECES as usize;
const POLL_INTERVAL: u64 = 64;
const DOUBLE_CORNERS: Bitboard = Bitboard(0x8800_0011);

/// The search was told to stop, ran out of memory, or met a position that the databases lack.
#[derive(Debug)]
pub struct Unfinished;

/// What is known of a position's plies.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Bounds {
    least: u8,
    most: u8,
}

impl Bounds {
    const UNKNOWN: Self = Self { least: 0, most: NEVER };

    fn answer(self, plies: u8) -> Option<bool> {
        (plies < self.least || plies >= self.most).then_some(plies >= self.most)
    }

    const fn exactly(plies: u8) -> Self {
        Self { least: plies, most: plies }
    }
}

/// A shard, the key of a run in it, and a place in that.
type Address = (usize, [u32; 2], usize);

/// What stays the same until the next conversion.
#[derive(Default)]
struct Phase {
    men: [Bitboard; 2],
    kings: [u32; 2],
    /// The positions that would draw by repetition.
    draws: Vec<Position>,
}

impl Phase {
    /// The winner tries every move and the loser few, so placements that differ in the winner's kings lie side by side.
    fn address(&self, position: &Position, is_winner: bool) -> Address {
        let mut sides = [position.own(), position.opponent()];
        sides.rotate_left(is_winner.into());
        if position.kings() == position.occupied() && self.draws.is_empty() {
            sides = least_image(sides);
        }
        let [loser, winner] = sides;
        let kings = (winner & !(self.men[0] | self.men[1])).into_iter().zip(1..);
        let rank: usize = kings.map(|(king, count)| binomial(king.index() as u32, count)).sum();
        let key = [loser.0, (rank / RUN) as u32];
        let shard = ((key[0] ^ key[1]).wrapping_mul(0x9e37_79b9) >> (32 - SHARDS.ilog2())) as usize;
        ((2 * position.turn() as usize + usize::from(is_winner)) * SHARDS + shard, key, rank % RUN)
    }
}

/// What has been found out about one phase of a game.
#[derive(Default)]
pub struct Conversions {
    phase: Phase,
    /// By `Phase::address`.
    known: Vec<HashMap<[u32; 2], [Bounds; RUN], FixedState>>,
    runs: usize,
}

impl Conversions {
    /// A search of the positions that the kings can reach from `root`. The winner keeps out of `draws`.
    pub fn solver<'a>(
        &'a mut self,
        root: &Position,
        draws: &[Position],
        databases: &'a Databases,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Solver<'a> {
        let sides = [Color::Black, Color::White].map(|color| root.pieces(color));
        let (men, kings) = (sides.map(|side| side & !root.kings()), sides.map(|side| (side & root.kings()).count()));
        let goes_on = (men, kings) == (self.phase.men, self.phase.kings) && draws.starts_with(&self.phase.draws);
        if !goes_on || self.runs >= MAX_RUNS {
            let phase = Phase { men, kings, draws: draws.to_vec() };
            *self = Self { phase, known: vec![HashMap::default(); 4 * SHARDS], runs: 0 };
        } else if draws.len() > self.phase.draws.len() {
            self.keep_out_of(draws);
        }
        Solver { memory: self, databases, may_go_on, questions_left: u64::MAX }
    }

    #[inline(always)]
    fn bounds(&self, (shard, key, place): Address) -> Bounds {
        self.known[shard].get(&key).map_or(Bounds::UNKNOWN, |run| run[place])
    }

    /// More `draws` can only make a win longer, so the lower bounds stand, and they are most of the work.
    fn keep_out_of(&mut self, draws: &[Position]) {
        self.phase.draws = draws.to_vec();
        let all = self.known.iter_mut().flat_map(HashMap::values_mut).flatten();
        all.filter(|bounds| bounds.most > 1).for_each(|bounds| bounds.most = NEVER);
        for (draw, is_winner) in draws.iter().flat_map(|draw| [(draw, false), (draw, true)]) {
            let (shard, key, place) = self.phase.address(draw, is_winner);
            self.known[shard].entry(key).and_modify(|run| run[place] = Bounds::exactly(NEVER));
        }
    }
}

/// Each method takes a position that is won, or lost, and whether its side to move `is_winner`.
pub struct Solver<'a> {
    memory: &'a mut Conversions,
    databases: &'a Databases,
    may_go_on: &'a dyn Fn() -> bool,
    /// Each is about one position, and takes about half a microsecond.
    pub questions_left: u64,
}

impl Solver<'_> {
    pub fn plies(&mut self, position: &Position, is_winner: bool) -> Result<u8, Unfinished> {
        let mut bounds = Bounds::UNKNOWN;
        while bounds.least < bounds.most {
            // One question settles two plies, and most answers are no.
            let plies = (bounds.least + 1).min(bounds.most - 1);
            bounds = self.ask(position, is_winner, plies, self.recall(position, is_winner))?;
        }
        Ok(bounds.most)
    }

    /// Best play from a position that takes `plies`, as far as it can be found.
    pub fn line(&mut self, mut position: Position, mut is_winner: bool, plies: u8) -> Vec<Move> {
        let mut line = Vec::new();
        for left in (0..plies).rev() {
            let mut moves = position.moves(Rules::STANDARD);
            moves.sort_by_key(|&mv| position.is_reversible(mv));
            let mut is_best = |mv: Move| match (position.is_reversible(mv), position.after(mv)) {
                (false, child) => Ok(left == 0 && (!is_winner || self.is_lost(&child)?)),
                (true, child) if is_winner => self.is_within(&child, false, left),
                (true, child) => self.is_within(&child, true, left.saturating_sub(1)).map(|is_quicker| !is_quicker),
            };
            let Some(Ok(mv)) = moves.iter().find_map(|&mv| is_best(mv).map(|it| it.then_some(mv)).transpose()) else {
                break;
            };
            line.push(mv);
            (position, is_winner) = (position.after(mv), !is_winner);
        }
        line
    }

    pub fn is_within(&mut self, position: &Position, is_winner: bool, plies: u8) -> Result<bool, Unfinished> {
        Ok(self.ask(position, is_winner, plies, self.recall(position, is_winner))?.most <= plies)
    }

    /// Narrows the `bounds` of `position` until they tell whether `plies` are enough.
    fn ask(
        &mut self,
        position: &Position,
        is_winner: bool,
        plies: u8,
        mut bounds: Bounds,
    ) -> Result<Bounds, Unfinished> {
        if bounds == Bounds::UNKNOWN {
            if plies == 0 && position.has_move() {
                return Ok(Bounds { least: 1, ..bounds });
            }
            bounds = self.first_sight(position, is_winner)?;
        }
        if bounds.answer(plies).is_some() {
            return Ok(bounds);
        }
        self.questions_left = self.questions_left.checked_sub(1).ok_or(Unfinished)?;
        if self.questions_left.is_multiple_of(POLL_INTERVAL) && !(self.may_go_on)() {
            return Err(Unfinished);
        }

        let mut children = self.children(position, is_winner);
        // The winner needs one move that is quick enough, and the loser one that is not. Those that are known to be
        // nearest to that come first, which keeps the search among the positions that it has already met.
        let is_decisive = |bounds: Bounds| bounds.answer(plies - 1) == Some(is_winner);
        if !children.iter().any(|&(_, bounds, _)| is_decisive(bounds)) {
            for (child, bounds, order) in
                children.iter_mut().filter(|(_, bounds, _)| bounds.answer(plies - 1).is_none())
            {
                *order = match is_winner {
                    true => u16::from(bounds.most) << 7 | slack(child),
                    false => u16::from(NEVER - bounds.least) << 7 | (DOUBLE_CORNERS & !child.opponent()).count() as u16,
                };
            }
            while let Some((child, bounds, order)) =
                children.iter_mut().filter(|it| it.2 < u16::MAX).min_by_key(|it| it.2)
            {
                // An earlier move may have led there too.
                (*bounds, *order) = (self.ask(child, !is_winner, plies - 1, self.recall(child, !is_winner))?, u16::MAX);
                if is_decisive(*bounds) {
                    break;
                }
            }
        }
        let best = |end: fn(&Bounds) -> u8| {
            let ends = children.iter().map(|(_, bounds, _)| end(bounds).saturating_add(1));
            if is_winner { ends.min() } else { ends.max() }.unwrap_or(NEVER)
        };
        let (least, most) = (bounds.least.max(best(|it| it.least)), bounds.most.min(best(|it| it.most)));
        self.remember(position, is_winner, Bounds { least, most })
    }

    /// The positions after the kings' steps, each with its bounds and as yet no place in the order.
    fn children(&self, position: &Position, is_winner: bool) -> ArrayVec<(Position, Bounds, u16), MAX_STEPS> {
        let mut children = ArrayVec::<_, MAX_STEPS>::new();
        position.for_each_step(|step| {
            if position.is_reversible(step) {
                let child = position.after(step);
                children.push((child, self.memory.phase.address(&child, !is_winner)));
            }
        });
        // In a loop of their own, the waits for memory overlap.
        children.iter().map(|&(child, address)| (child, self.memory.bounds(address), u16::MAX)).collect()
    }

    fn recall(&self, position: &Position, is_winner: bool) -> Bounds {
        self.memory.bounds(self.memory.phase.address(position, is_winner))
    }

    /// What the moves that convert tell of a new position.
    fn first_sight(&mut self, position: &Position, is_winner: bool) -> Result<Bounds, Unfinished> {
        let moves = position.moves(Rules::STANDARD);
        let mut bounds = Bounds { least: 1, most: NEVER };
        if self.memory.phase.draws.contains(position) || (!is_winner && !self.is_lost(position)?) {
            bounds = Bounds::exactly(NEVER);
        } else if !moves.iter().any(|&mv| position.is_reversible(mv)) {
            bounds = Bounds::exactly(u8::from(!moves.is_empty()));
        } else if is_winner {
            for &mv in moves.iter().filter(|&&mv| !position.is_reversible(mv)) {
                if self.is_lost(&position.after(mv))? {
                    bounds = Bounds::exactly(1);
                    break;
                }
            }
        } else if let Some(plies) = self.databases.stored_conversion(position) {
            // Positions to keep out of can only make it longer.
            bounds = Bounds { least: plies, most: if self.memory.phase.draws.is_empty() { plies } else { NEVER } };
        }
        self.remember(position, is_winner, bounds)
    }

    fn is_lost(&self, position: &Position) -> Result<bool, Unfinished> {
        // A read of the disk may be slow, so each asks for leave.
        let from_disk = || (self.may_go_on)().then(|| self.databases.probe(position)).flatten();
        Ok(self.databases.probe_cached(position).or_else(from_disk).ok_or(Unfinished)? == Value::Loss)
    }

    fn remember(&mut self, position: &Position, is_winner: bool, bounds: Bounds) -> Result<Bounds, Unfinished> {
        let (shard, key, place) = self.memory.phase.address(position, is_winner);
        let shard = &mut self.memory.known[shard];
        shard.try_reserve(1).ok().filter(|()| self.memory.runs < MAX_RUNS).ok_or(Unfinished)?;
        let run = shard.entry(key).or_insert_with(|| {
            self.memory.runs += 1;
            [Bounds::UNKNOWN; RUN]
        });
        run[place] = bounds;
        Ok(bounds)
    }
}

/// The steps from each of the winner's kings to the nearest enemy, and the room that the enemy has. It is `child`'s turn.
fn slack(child: &Position) -> u16 {
    let (mut far, mut near, mut steps) = (child.opponent() & child.kings(), child.own(), 0);
    while far.any() && near.any() {
        near = Direction::ALL.into_iter().fold(near, |all, direction| all | near.step(direction));
        (steps, far) = (steps + far.count(), far & !near);
    }
    (steps + child.step_count()) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The plies of the win at `root`, its line, and the questions that it took.
    fn solve(memory: &mut Conversions, root: Position, draws: &[Position]) -> (u8, Vec<Move>, u64) {
        let databases = Databases::default();
        let mut solver = memory.solver(&root, draws, &databases, &|| true);
        let plies = solver.plies(&root, true).unwrap();
        let questions = u64::MAX - solver.questions_left;
        (plies, if plies == NEVER { Vec::new() } else { solver.line(root, true, plies) }, questions)
    }

    #[test]
    fn a_repetition_in_the_game_keeps_the_work_and_gives_the_plies_of_a_fresh_search() {
        let (mut kept_work, mut fresh_work, mut detours) = (0, 0, 0);
        for fen in ["B:WK1:BK27,K28", "W:WK23,K27:B12,K28", "W:WK14,K19,K27:BK1,K32"] {
            let (root, mut memory, mut draws) = (fen.parse().unwrap(), Conversions::default(), Vec::new());
            let (mut plies, mut line, _) = solve(&mut memory, root, &draws);
            // The fastest road is barred again and again.
            for length in [5, 2, 4, 3] {
                let Some(start) = line.get(..length).filter(|_| length + 1 < line.len()) else { break };
                draws.push(start.iter().fold(root, |position: Position, &mv| position.after(mv)));
                let (kept, fresh) =
                    (solve(&mut memory, root, &draws), solve(&mut Conversions::default(), root, &draws));
                assert_eq!(kept.0, fresh.0, "{fen} without {draws:?}");
                (kept_work, fresh_work) = (kept_work + kept.2, fresh_work + fresh.2);
                detours += usize::from(kept.0 > plies);
                (plies, line) = (kept.0, kept.1);
            }
        }
        assert!(detours > 0 && kept_work < fresh_work / 2, "{detours}, {kept_work}, {fresh_work}");
    }
}
