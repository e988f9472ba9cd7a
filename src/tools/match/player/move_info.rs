//! What a player reports about a move, and what the referee measures.

use std::fmt;
use std::time::Duration;

/// A player's score for its own side.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Evaluation {
    /// A man is about 100.
    Centi(i32),
    /// Moves until the game is won, or if not positive, lost.
    Mate(i32),
}

impl Evaluation {
    /// A forced end counts as more than any other score.
    pub fn centi(self) -> i32 {
        const CERTAIN: i32 = 1_000_000;
        match self {
            Self::Centi(centi) => centi.clamp(-CERTAIN, CERTAIN),
            Self::Mate(1..) => CERTAIN,
            Self::Mate(_) => -CERTAIN,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct MoveInfo {
    /// From the request to the answer, on the referee's clock.
    pub time: Duration,
    pub score: Option<Evaluation>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl MoveInfo {
    /// Takes in what follows `info` on a line. Engines' fields vary, so whatever is not understood is skipped.
    pub fn update(&mut self, info: &str) {
        let words: Vec<&str> = info.split_whitespace().take_while(|&word| word != "string" && word != "pv").collect();
        let is_best_line = words.windows(2).all(|field| field[0] != "multipv" || field[1] == "1");
        // A bound is no score, and its depth is not finished.
        let is_result = is_best_line && !words.iter().any(|&word| word == "lowerbound" || word == "upperbound");
        for field in words.windows(2) {
            let value = field[1];
            match field[0] {
                "nodes" => self.nodes = value.parse().ok(),
                "depth" if is_result => self.depth = value.parse().ok(),
                "cp" if is_result => self.score = value.parse().ok().map(Evaluation::Centi),
                "mate" if is_result => self.score = value.parse().ok().map(Evaluation::Mate),
                _ => {}
            }
        }
    }
}

/// The comment after a move, in the form that chess arenas use: `+0.25/14 0.021s`.
impl fmt::Display for MoveInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = self.score.map(|score| match score {
            Evaluation::Centi(centi) => format!("{:+.2}", f64::from(centi) / 100.0),
            Evaluation::Mate(moves) => format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs()),
        });
        match (score, self.depth) {
            (Some(score), Some(depth)) => write!(f, "{score}/{depth} ")?,
            (Some(score), None) => write!(f, "{score} ")?,
            (None, _) => {}
        }
        write!(f, "{:.3}s", self.time.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_word_on_the_best_line_counts() {
        let mut move_info = MoveInfo { time: Duration::from_millis(21), ..MoveInfo::default() };
        assert_eq!(move_info.to_string(), "0.021s");
        move_info.update("depth 9 multipv 1 score cp -25 nodes 100 pv 11-15");
        move_info.update("depth 8 multipv 2 score cp -90 nodes 200 pv 9-13");
        move_info.update("string depth 99 nodes 1");
        assert_eq!((move_info.to_string().as_str(), move_info.nodes), ("-0.25/9 0.021s", Some(200)));
        move_info.update("depth 10 score mate 3");
        assert_eq!(move_info.to_string(), "+M3/10 0.021s");
        move_info.update("depth 11 score mate 2 lowerbound nodes 300");
        move_info.update("depth 12 score upperbound cp -5");
        assert_eq!((move_info.to_string().as_str(), move_info.nodes), ("+M3/10 0.021s", Some(300)));
    }
}
