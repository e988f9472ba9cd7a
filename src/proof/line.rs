//! A line for people to follow. Every move of it is proved to keep the value, and the playing
//! search only chooses among such moves.

use std::collections::HashMap;

use anyhow::Result;

use super::claim::Facts;
use super::solver::Solver;
use crate::endgame::{DISTANCE_PIECES, Distance, Value, distance};
use crate::eval::Evaluation;
use crate::rules::{Color, Game, Move, Position, Rules};
use crate::search::{Analysis, Limits, Searcher, Settings};

const TABLE_MEGABYTES: usize = 2;
/// The nodes a move of each attempt to play out a win whose length the databases do not give.
const ATTEMPTS: [u64; 3] = [2000, 16_000, 128_000];
/// For each move. What one leaves undone, the next goes on with.
const CONVERSION_EFFORT: u64 = 300_000;
/// The nodes for finding the shortest win, and again for showing that there is no shorter one.
const MATE_NODES: u64 = 250_000;
/// After this many plies without progress, both sides of a draw are content to repeat.
const PATIENCE: usize = 16;

/// A win takes no more than `plies`, whatever the defence.
#[derive(Clone, Copy)]
pub struct Length {
    pub plies: usize,
    /// Whether the best defence lasts so long.
    pub is_exact: bool,
}

pub struct Author<'a> {
    solver: &'a Solver<'a>,
    searcher: Searcher,
}

impl<'a> Author<'a> {
    pub fn new(solver: &'a Solver<'a>) -> Result<Self> {
        Ok(Self { solver, searcher: Searcher::new(TABLE_MEGABYTES)? })
    }

    /// The shortest win that the search finds against every defence, which only the search vouches for.
    pub fn shortest_win(&mut self, start: Position) -> Result<Option<(Game, Length)>> {
        let mut line = Game::new(start, Rules::STANDARD);
        if let Some(plies) = distance(&start).and_then(Distance::plies) {
            let length = Length { plies: plies as usize, is_exact: true };
            return Ok(self.convert(start, 0, || false)?.map(|line| (line, length)));
        }
        // Larger databases would end the lines before the game does.
        let mut settings = Settings { database_pieces: DISTANCE_PIECES, ..self.settings() };
        let mut limits = Limits { nodes: Some(MATE_NODES), ..Limits::default() };
        let mate = |analysis: &Analysis| Some(analysis.lines.first()?.score.mate_in_plies()?.unsigned_abs() as usize);
        let found = self.searcher.search(&line, settings, &limits);
        let Some(plies) = mate(&found).filter(|&plies| found.lines[0].moves.len() == plies) else { return Ok(None) };

        self.searcher.clear();
        (settings.is_exhaustive, limits.depth) = (true, Some(plies as u32));
        let check = self.searcher.search(&line, settings, &limits);
        let is_exact = check.depth as usize + 1 >= plies && mate(&check).is_none_or(|least| least >= plies);
        found.lines[0].moves.iter().try_for_each(|&mv| line.play(mv))?;
        Ok(Some((line, Length { plies, is_exact })))
    }

    /// Play to the end of the game. If the search cannot convert the win, the line stops where the databases begin.
    pub fn win(&mut self, start: Position, is_over: &impl Fn() -> bool) -> Result<Game> {
        let mut line = Game::new(start, Rules::STANDARD);
        while self.solver.rank(&line.position()) > 0 {
            let position = line.position();
            let moves = self.progressing_moves(&position);
            let Some(mv) = self.choose(&Game::new(position, Rules::STANDARD), moves, ATTEMPTS[0], true) else { break };
            line.play(mv)?;
        }
        for nodes in ATTEMPTS {
            let is_over = || nodes > ATTEMPTS[0] && is_over();
            if let Some(ending) = self.convert(line.position(), nodes, is_over)? {
                // A part of the line that comes back to where it was shows nothing.
                let last_visits: HashMap<Position, usize> = ending.positions().iter().copied().zip(0..).collect();
                while let Some(&mv) = ending.played().get(last_visits[&line.position()]) {
                    line.play(mv)?;
                }
                break;
            }
        }
        Ok(line)
    }

    /// The side that has to work for the draw: the one to move, unless it seems to stand better.
    pub fn defender(&mut self, start: Position) -> Color {
        let analysis = self.search(&Game::new(start, Rules::STANDARD), Vec::new(), ATTEMPTS[0], false);
        if analysis.lines.first().is_some_and(|line| line.score.centi() > 0) { !start.turn() } else { start.turn() }
    }

    /// Play until a position recurs, or the 40-move rule ends it. The other side sets `defender` what traps it can.
    pub fn draw(&mut self, start: Position, defender: Color) -> Result<Game> {
        let mut line = Game::new(start, Rules::STANDARD);
        while line.outcome().is_none() && !has_recurred(&line) {
            let position = line.position();
            let mut moves = self.sound_moves(&position);
            let is_repeat = |mv| line.positions().contains(&position.after(mv));
            if line.quiet_plies() >= PATIENCE {
                let last_own = line.played()[line.played().len() - 2];
                keep_best(&mut moves, |mv| (is_repeat(mv), (mv.from(), mv.to()) == (last_own.to(), last_own.from())));
            } else if position.turn() != defender {
                keep_best(&mut moves, |mv| (!is_repeat(mv), self.is_trap(&position.after(mv))));
            }
            // With databases, every draw would look the same.
            let Some(mv) = self.choose(&line, moves, ATTEMPTS[0], false) else { break };
            line.play(mv)?;
        }
        Ok(line)
    }

    /// The rest of a won game, unless the winner gets nowhere.
    fn convert(&mut self, start: Position, nodes: u64, is_over: impl Fn() -> bool) -> Result<Option<Game>> {
        let mut game = Game::new(start, Rules::STANDARD);
        while game.position().has_move() {
            let position = game.position();
            let plies = |child: &Position| distance(&position).and(distance(child)).and_then(Distance::plies);
            let moves = self.hasten_or_delay(&position, |child| plies(child).unwrap_or(0));
            let mv = match distance(&position) {
                Some(_) => moves.first().copied(),
                None if game.outcome().is_some() || is_over() => None,
                None => self.choose(&game, moves, nodes, true),
            };
            let Some(mv) = mv else { return Ok(None) };
            game.play(mv)?;
        }
        Ok(Some(game))
    }

    /// The winner's sound moves with the least `length` after them, or the loser's with the most.
    fn hasten_or_delay(&self, position: &Position, length: impl Fn(&Position) -> u32) -> Vec<Move> {
        let sign = if self.solver.facts(position).value(position.turn()) == Some(Value::Win) { -1 } else { 1 };
        let mut moves = self.sound_moves(position);
        keep_best(&mut moves, |mv| sign * i64::from(length(&position.after(mv))));
        moves
    }

    /// The moves that are proved to keep the value.
    fn sound_moves(&self, position: &Position) -> Vec<Move> {
        let facts = self.solver.facts(position);
        position
            .moves(Rules::STANDARD)
            .into_iter()
            .filter(|&mv| self.solver.facts(&position.after(mv)) == facts)
            .collect()
    }

    /// Whether there is a choice, and all moves but one are proved to lose.
    fn is_trap(&self, position: &Position) -> bool {
        let (moves, lost) = (position.moves(Rules::STANDARD), Facts::of(position.turn(), Value::Loss));
        moves.len() > 1 && moves.iter().filter(|&&mv| self.solver.facts(&position.after(mv)) != lost).count() == 1
    }

    /// The moves that keep the value and, in a win beyond the databases, come nearer to them.
    pub fn progressing_moves(&self, position: &Position) -> Vec<Move> {
        self.hasten_or_delay(position, |child| self.solver.rank(child))
    }

    /// There are no `moves` only where a database file is missing or damaged.
    fn choose(&mut self, game: &Game, moves: Vec<Move>, nodes: u64, uses_databases: bool) -> Option<Move> {
        let first = moves.first().copied();
        let best = (moves.len() > 1).then(|| self.search(game, moves, nodes, uses_databases).best_move());
        best.flatten().or(first)
    }

    fn settings(&self) -> Settings<'a> {
        let usual = Settings::new(Evaluation::Network(self.solver.network), self.solver.graph.databases);
        Settings { conversion_effort: CONVERSION_EFFORT, ..usual }
    }

    fn search(&mut self, game: &Game, only_moves: Vec<Move>, nodes: u64, uses_databases: bool) -> Analysis {
        let mut settings = self.settings();
        if !uses_databases {
            settings.database_pieces = 0;
        }
        let limits = Limits { nodes: Some(nodes), only_moves, ..Limits::default() };
        self.searcher.search(game, settings, &limits)
    }
}

/// Whether the last position of `game` has occurred before.
pub fn has_recurred(game: &Game) -> bool {
    game.positions()[..game.played().len()].contains(&game.position())
}

fn keep_best<K: Ord>(moves: &mut Vec<Move>, key: impl Fn(Move) -> K) {
    let best = moves.iter().map(|&mv| key(mv)).max();
    moves.retain(|&mv| Some(key(mv)) == best);
}
