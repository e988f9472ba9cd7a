//! The moves at the root, and what may truthfully be said of them when a search stops.

use std::cmp::Reverse;

use crate::endgame::Value;
use crate::rules::{Game, Move};
use crate::search::analysis::Variation;
use crate::search::endings::Choice;
use crate::search::score::{Bound, Score};

pub struct RootMove {
    pub mv: Move,
    /// What the databases know of it.
    pub choice: Choice,
    /// In a proven draw, what the trap that it sets is worth, in hundredths of a man.
    pub trap: i32,
    /// From the latest search in which it was the best so far, which may be several iterations old.
    pub line: Variation,
    /// Whether `line` is from the iteration in progress.
    pub is_fresh: bool,
    /// The most that it can score, once it is shown to lose.
    loss: Option<Score>,
    /// The nodes spent below it.
    pub nodes: u64,
}

impl RootMove {
    pub fn new(choice: Choice, guess: Score) -> Self {
        let mv = choice.mv;
        Self {
            mv,
            choice,
            trap: 0,
            line: Variation::new(guess, Bound::Exact, vec![mv]),
            is_fresh: false,
            loss: None,
            nodes: 0,
        }
    }

    /// The greatest is the best.
    pub fn rank(&self) -> (Option<Value>, Score, i32, Score) {
        let mate = if self.line.score.is_mate() { self.line.score } else { Score::ZERO };
        (self.choice.value, mate, self.choice.pace(), self.line.score + self.trap)
    }

    /// Takes the result of a search; `rest` is the line that follows the move.
    pub fn record(&mut self, score: Score, bound: Bound, rest: &[Move]) {
        if bound != Bound::Lower && score.is_proven_loss() {
            self.loss = Some(score);
        } else if bound != Bound::Upper {
            self.loss = None;
        }
        if bound != Bound::Upper {
            (self.line, self.is_fresh) = (Variation::new(score, bound, [&[self.mv], rest].concat()), true);
        }
    }

    /// Forgets what was shown under other rules.
    pub fn forget_loss(&mut self) {
        self.loss = None;
    }
}

/// The best lines after an iteration that was cut short; `whole` are those of the one before it.
///
/// Part of an iteration has no exact score. It can show that the old choice loses, or find a better one.
pub fn after_part_of_iteration(whole: &[Variation], moves: &[RootMove]) -> Vec<Variation> {
    let (old, leader) = (&whole[0], &moves[0]);
    let is_news = if old.score.is_mate() {
        leader.line.score > old.score
    } else {
        leader.mv != old.moves[0] || (leader.line.score.is_proven_win() && !old.score.is_proven_win())
    };
    let is_sound = leader.is_fresh && leader.loss.is_none() && !leader.line.score.is_proven_loss();
    if whole.len() == 1 && is_news && is_sound {
        return vec![Variation { bound: Bound::Lower, ..leader.line.clone() }];
    }

    let is_shown = |other: &&RootMove| whole.iter().any(|line| line.moves[0] == other.mv);
    let worst_shown = whole[whole.len() - 1].score;
    let others = moves.iter().filter(|other| !is_shown(other));
    let mut lines = whole.to_vec();
    lines.extend(others.map(|other| Variation::new(worst_shown, Bound::Upper, vec![other.mv])));
    for line in lines.iter_mut().filter(|line| !line.score.is_proven_loss()) {
        if let Some(loss) = moves.iter().find(|other| other.mv == line.moves[0]).and_then(|other| other.loss) {
            *line = Variation::new(loss, Bound::Upper, vec![line.moves[0]]);
        }
    }
    lines.sort_by_key(|line| Reverse(line.score));
    lines.truncate(whole.len());
    lines
}

/// Makes a mate a bound unless its line, played out by the rules, ends `game` just as its score says.
pub fn check_mate(game: &Game, line: &mut Variation) {
    let Some(plies) = line.score.mate_in_plies().filter(|_| line.bound == Bound::Exact) else { return };
    let (mover, mut game) = (game.position().turn(), game.clone());
    let end = line.moves.iter().position(|&mv| game.play(mv).is_err() || game.outcome().is_some());
    let winner = game.outcome().and_then(|outcome| outcome.winner);
    let is_whole = line.moves.len() == plies.unsigned_abs() as usize && end == Some(line.moves.len() - 1);
    if !is_whole || winner != Some(if plies > 0 { mover } else { !mover }) {
        line.bound = if plies > 0 { Bound::Lower } else { Bound::Upper };
    }
}
