//! From values to mistakes, star moves and blame.

use std::collections::HashSet;

use super::graph::{Graph, NodeId, Way};
use super::review::{Branch, Line, Mistake, Ply, Review, Severity, Star};
use super::value::{BEHIND, LOST, Value};
use crate::notation::pdn::GameResult;
use crate::rules::{Color, Position};

/// The expected points that a mistake and a blunder give away. To turn a sure draw into a sure loss gives 0.5.
const MISTAKE: f64 = 0.3;
const BLUNDER: f64 = 0.4;
/// A move that gives away this much may turn out to be a mistake.
const SUSPECT: f64 = 0.2;
/// A side that may expect this many points holds the draw.
const HOLDS: f64 = 0.35;
/// In hundredths of a man. To allow a shot is a mistake if it costs this much, however bad the game was already.
const SHOT: i32 = 50;
/// A star move is checked unless every other is worse by this much.
const PLAIN_STAR: i32 = 90;
/// For blame, to be further behind than this is no worse.
const HOPELESS: i32 = 100;
/// Another move shares the blame if it gives away this part of what the losing one does.
const RIVAL_SHARE: f64 = 0.7;
/// The loser's moves after the losing one, at which a deeper search may yet find a defence.
const LATER_CHANCES: usize = 2;
/// A better line and a punishment are cut to this many plies.
const LINE_PLIES: usize = 12;

/// One move beside the best that could have been played instead.
struct Choice {
    from: NodeId,
    to: NodeId,
    position: Position,
    /// The value of the position after the move.
    played: Value,
    instead: Option<Way>,
}

impl Choice {
    fn new(ply: &Ply, graph: &Graph) -> Self {
        let (from, to) = graph.ends(ply);
        Self {
            from,
            to,
            position: ply.before(),
            played: graph.nodes[to].value,
            instead: graph.best_way(from, Some(ply.mv)),
        }
    }

    fn points(&self, value: Value) -> f64 {
        value.points(self.position.turn(), &self.position)
    }

    /// By how much the best other move ranks higher.
    fn gap(&self) -> i64 {
        let rank = |value: Value| i64::from(value.rank(self.position.turn()));
        self.instead.map_or(i64::MIN, |way| rank(way.value) - rank(self.played.one_ply_earlier()))
    }

    fn loss(&self) -> f64 {
        self.instead.map_or(0.0, |way| (self.points(way.value) - self.points(self.played)).max(0.0))
    }

    /// The score that it gives away. Expected points would make the first slip of two the greater at some depths only.
    fn cost(&self) -> f64 {
        let score = |value: Value| value.rank(self.position.turn()).clamp(-HOPELESS, HOPELESS);
        self.instead.map_or(0, |way| score(way.value) - score(self.played)).into()
    }

    fn star(&self) -> Option<Star> {
        let (played, instead) = (self.points(self.played), self.points(self.instead?.value));
        if played >= 1.0 - LOST && instead <= 1.0 - HOLDS {
            return Some(Star::Win);
        }
        (played >= HOLDS && instead <= LOST).then_some(Star::Hold)
    }
}

pub struct Judge<'a> {
    graph: &'a Graph,
    has_variations: bool,
    /// The nodes whose searches a mark rests on, or may come to.
    suspects: HashSet<NodeId>,
}

/// Marks the moves of `review` by the values of `graph`, and returns the nodes that a deeper search should check.
pub fn judge(review: &mut Review, graph: &Graph) -> HashSet<NodeId> {
    let mut judge = Judge { graph, has_variations: review.has_variations, suspects: HashSet::new() };
    (review.losing_ply, review.rival_ply) = judge.blame(review).unwrap_or_default();
    judge.mark(&mut review.main, review.losing_ply);
    judge.suspects
}

impl Judge<'_> {
    fn mark(&mut self, branch: &mut Branch, losing_ply: Option<usize>) {
        let mut later = HashSet::new();
        for (index, ply) in branch.plies.iter_mut().enumerate().rev() {
            later.insert(ply.after());
            let choice = Choice::new(ply, self.graph);
            (ply.value, ply.star) = (Some(choice.played), choice.star());
            ply.mistake = self.mistake(&choice, losing_ply == Some(index), &later);
            let is_close_star = ply.star.is_some() && choice.gap() > (-PLAIN_STAR).into();
            if ply.mistake.is_some() || choice.loss() >= SUSPECT || is_close_star {
                self.suspect(&choice);
            }
            if self.has_variations {
                ply.variations.iter_mut().for_each(|variation| self.mark(variation, None));
            }
        }
        let Some(last) = branch.plies.last_mut() else { return };
        let (end, position) = (self.graph.ends(last).1, last.after());
        let points = |side| self.graph.nodes[end].value.points(side, &position);
        last.disputed = branch.stated.filter(|&stated| match stated {
            GameResult::Win(winner) => points(winner) <= 1.0 - HOLDS,
            _ => points(Color::Black).min(points(Color::White)) <= LOST,
        });
        if last.disputed.is_some() {
            self.suspect_source(end, self.graph.best_way(end, None));
        }
    }

    /// `later` are the positions that its line goes on to.
    fn mistake(&self, choice: &Choice, has_lost: bool, later: &HashSet<Position>) -> Option<Mistake> {
        let instead = choice.instead.filter(|_| choice.gap() > 0)?;
        let punishment = self.graph.best_play(choice.to, LINE_PLIES);
        let is_shot = is_shot(&punishment);
        let is_open = |value: Value| !value.is_proven() || value.rank(choice.position.turn()) == 0;
        let severity = match choice.loss() {
            BLUNDER.. => Severity::Blunder,
            MISTAKE.. => Severity::Mistake,
            _ if has_lost || (is_shot && choice.gap() >= SHOT.into() && is_open(instead.value)) => Severity::Mistake,
            _ => return None,
        };
        let mut better = self.graph.line(choice.from, Some(instead), LINE_PLIES);
        // The record can come back to it if the other side lets the mistake pass.
        let apart = better.positions().skip(1).take_while(|position| !later.contains(position)).count();
        better.moves.truncate(1 + apart);
        Some(Mistake { severity, better, punishment, is_shot })
    }

    fn suspect(&mut self, choice: &Choice) {
        self.suspects.insert(choice.from);
        self.suspect_source(choice.from, choice.instead);
        self.suspect_source(choice.to, self.graph.best_way(choice.to, None));
    }

    fn suspect_source(&mut self, id: NodeId, way: Option<Way>) {
        self.suspects.extend(self.graph.route(id, way).last().map(|(source, _)| source));
    }

    /// The costliest move in the loser's last slide from a level position to a lost one, and any that comes close.
    fn blame(&mut self, review: &Review) -> Option<(Option<usize>, Option<usize>)> {
        let choices = Vec::from_iter(review.main.plies.iter().map(|ply| Choice::new(ply, self.graph)));
        let last = choices.last()?;
        let (loser, margin) = match review.replay.result {
            // A player who resigns has seen that a smaller lead is enough.
            GameResult::Win(winner) if review.replay.fault.is_none() => {
                self.suspects.insert(last.to);
                (!winner, BEHIND)
            }
            GameResult::Draw | GameResult::BothLost => return None,
            _ => (if last.played.rank(Color::Black) < 0 { Color::Black } else { Color::White }, LOST),
        };
        if last.played.points(loser, &last.position) > margin {
            return None;
        }
        let points = |choice: &Choice| self.graph.nodes[choice.from].value.points(loser, &choice.position);
        let last_above = |bound| choices.iter().rposition(|choice| points(choice) > bound);
        let (first, end) = (last_above(BEHIND).unwrap_or(0), last_above(LOST)?);
        let own = (first..choices.len())
            .filter(|&ply| choices[ply].position.turn() == loser && choices[ply].instead.is_some());
        let (slide, after): (Vec<_>, Vec<_>) = own.partition(|&ply| ply <= end);
        let mut errors = Vec::from_iter(slide.iter().copied().filter(|&ply| choices[ply].gap() > 0));
        errors.iter().chain(after.iter().take(LATER_CHANCES)).for_each(|&ply| self.suspect(&choices[ply]));
        errors.sort_by(|&first, &second| choices[first].cost().total_cmp(&choices[second].cost()));
        let worst = errors.pop()?;
        Some((Some(worst), errors.pop().filter(|&ply| choices[ply].cost() >= RIVAL_SHARE * choices[worst].cost())))
    }
}

/// Whether `line` wins pieces by force, after giving some up or by taking several at once.
fn is_shot(line: &Line) -> bool {
    let (mut taken, mut given, mut most) = (0, 0, 0);
    for (index, mv) in line.moves.iter().enumerate() {
        let pieces = mv.captured().count();
        match index % 2 {
            0 => (taken, most) = (taken + pieces, most.max(pieces)),
            _ if pieces == 0 => break,
            _ => given += pieces,
        }
    }
    taken > given && (given > 0 || most > 1)
}
