//! The searches of one game: each position from the last to the first, with one table, and then deeper where a mark
//! would rest on them.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, Result};

use super::effort::Effort;
use super::graph::{Graph, NodeId, start_of};
use super::judge::judge;
use super::review::{Line, Review};
use super::solver;
use super::value::Value;
use crate::commands::engines::NO_RESULT;
use crate::endgame::{self, Databases};
use crate::engine::{Analysis, Control, Engine, Goal, Limits, Variation};
use crate::rules::{Game, Move, Position, Rules};

/// A move's value is found again without it if a check takes this many expected points from it...
const REFUTED: f64 = 0.05;
/// ...so many times at most.
const MAX_RETRIES: usize = 2;

struct Examiner<'a> {
    engine: &'a mut Engine,
    databases: Databases,
    graph: Graph,
    effort: Effort,
    /// The nodes that have their values, by their positions.
    valued: HashMap<Position, NodeId>,
}

/// The steps of progress that `examine` reports.
pub fn work(review: &Review) -> usize {
    Graph::of(review).nodes.len()
}

/// Fills in `review`. The result depends on no earlier game.
pub fn examine(review: &mut Review, engine: &mut Engine, effort: Effort, on_step: &dyn Fn()) -> Result<()> {
    let (Some(first), Some(last)) = (review.judged_parts().first(), review.judged_parts().last()) else {
        return Ok(());
    };
    let last = last.played().iter().fold(start_of(last), |game, &mv| game.after(mv));
    let (graph, databases) = (Graph::of(review), engine.databases().clone());
    let (start, order) = (graph.find(&start_of(first)), graph.last_first());
    engine.new_game();
    let mut examiner = Examiner { engine, databases, graph, effort, valued: HashMap::new() };

    if (review.wanted_lines.is_some() || review.main.plies.is_empty()) && last.outcome().is_none() {
        let moves = last.legal_moves().to_vec();
        let count = review.wanted_lines.map_or(1, usize::from).min(moves.len());
        let lines = examiner.search(&last, moves, count, effort.for_problem())?;
        let end = examiner.graph.find(&last);
        let node = &mut examiner.graph.nodes[end];
        if node.edges.is_empty() {
            node.other = lines.first().cloned();
        }
        review.lines = if review.wanted_lines.is_some() { lines } else { Vec::new() };
    }
    for &id in &order {
        if examiner.graph.nodes[id].other.is_none() {
            examiner.search_others(id, effort.for_position(), None)?;
        }
        examiner.graph.back_up(id, &examiner.databases);
        examiner.valued.insert(examiner.graph.nodes[id].game.position(), id);
        on_step();
    }
    examiner.check_suspects(review, &order)?;

    let best_play = examiner.graph.best_play(start, usize::MAX);
    // Only the search tells how long a win takes.
    let problem = review.problem().filter(|_| !matches!(best_play.value, Value::Win(_, Some(_))));
    let proved = problem.map(|start| solver::solve(start, &examiner.databases, &effort.for_problem())).transpose()?;
    review.best_play = Some(proved.flatten().unwrap_or(best_play));
    review.book_departure = review.replay.parts.first().and_then(|game| examiner.engine.book().departure(game));
    Ok(())
}

impl Examiner<'_> {
    /// Takes the latest suspect each time, since what is found there may clear earlier ones, or make new ones.
    fn check_suspects(&mut self, review: &mut Review, order: &[NodeId]) -> Result<()> {
        let began = Instant::now();
        loop {
            let suspects = judge(review, &self.graph);
            let is_due = |id: &NodeId| suspects.contains(id) && !self.graph.nodes[*id].is_deepened;
            let Some(place) = order.iter().position(is_due) else { return Ok(()) };
            let (id, due) = (order[place], suspects.iter().filter(|id| is_due(id)).count());
            let limits = self.effort.for_suspect(order.len(), due, began.elapsed());
            let proof = self.effort.for_proof(&limits);
            self.graph.nodes[id].is_deepened = true;
            for (_, next) in self.graph.nodes[id].edges.clone() {
                let node = &mut self.graph.nodes[next];
                if !node.value.is_proven() {
                    node.known = solver::settle(&node.game, &self.databases, &proof)?;
                    node.value = node.known.unwrap_or(node.value);
                }
            }
            if !self.graph.nodes[id].other.as_ref().is_some_and(|other| matches!(other.value, Value::Win(..))) {
                self.search_others(id, limits, Some(&proof))?;
            }
            order.iter().for_each(|&id| self.graph.back_up(id, &self.databases));
        }
    }

    /// Finds the best of the moves that are not written, and with `proof` has the solver try it.
    fn search_others(&mut self, id: NodeId, limits: Limits, proof: Option<&Limits>) -> Result<()> {
        let (game, mut moves) = (self.graph.nodes[id].game.clone(), self.graph.nodes[id].other_moves());
        let (position, mut found) = (game.position(), Vec::<Line>::new());
        while !moves.is_empty() && found.len() <= MAX_RETRIES {
            let mut line = self.search(&game, moves.clone(), 1, limits.clone())?.swap_remove(0);
            let (first, hope) = (line.moves[0], line.value);
            if !hope.is_proven() {
                let proved =
                    proof.map(|limits| solver::settle(&game.after(first), &self.databases, limits)).transpose()?;
                line.value = proved.flatten().unwrap_or_else(|| self.worth_by_the_record(&line));
            }
            let points = |value: Value| value.points(position.turn(), &position);
            let is_refuted = points(hope) - points(line.value) >= REFUTED;
            found.push(line);
            moves.retain(|&mv| is_refuted && mv != first);
        }
        let best = found.into_iter().min_by_key(|line| -line.value.rank(position.turn()));
        // Moves that are left over may be as good as the best, so it proves no loss.
        let is_loss = |line: &Line| line.value.rank(position.turn()) < 0 && line.value.is_proven();
        self.graph.nodes[id].other = best.map(|line| match moves.is_empty() || !is_loss(&line) {
            true => line,
            false => Line { value: line.value.as_opinion(), ..line },
        });
        Ok(())
    }

    /// A line that transposes into the record is worth no more than has been found out there.
    fn worth_by_the_record(&self, line: &Line) -> Value {
        let joint = line.positions().find_map(|position| self.valued.get(&position).filter(|_| position != line.start));
        let rank = |value: &Value| value.rank(line.start.turn());
        let known = joint.map(|&id| self.graph.nodes[id].value).filter(|known| rank(known) < rank(&line.value));
        // The way there is only the search's opinion.
        known.map_or(line.value, Value::as_opinion)
    }

    /// The best `count` of `moves`, from the last iteration that gave each a score: a search that is stopped may end
    /// on a bound.
    fn search(&mut self, game: &Game, moves: Vec<Move>, count: usize, limits: Limits) -> Result<Vec<Line>> {
        let (start, databases) = (game.position(), &self.databases);
        let is_draw =
            |mv| game.rules() == Rules::STANDARD && databases.probe(&start.after(mv)) == Some(endgame::Value::Draw);
        let line = |found: &Variation| {
            Some(Line { start, moves: found.moves.clone(), value: Value::of(found, start.turn())? })
        };
        let scored = |analysis: &Analysis| analysis.lines.get(..count)?.iter().map(line).collect::<Option<Vec<_>>>();
        self.engine.configure(|options| options.multi_pv = count)?;
        // With no time even for one iteration, that one is still needed.
        let lines = [limits, Effort::Depth(1).for_position()].into_iter().find_map(|limits| {
            let (limits, mut last) = (Limits { only_moves: moves.clone(), ..limits }, None);
            self.engine
                .think(game, Goal::Analyse, &limits, &Control::new(), |so_far| last = scored(so_far).or(last.take()));
            last
        });
        let mut lines = lines.context(NO_RESULT)?;
        lines.iter_mut().filter(|line| is_draw(line.moves[0])).for_each(|line| line.value = Value::Draw);
        lines.sort_by_key(|line| -line.value.rank(start.turn()));
        Ok(lines)
    }
}
