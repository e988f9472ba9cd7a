//! What a player reports about a move, and what the referee measures.

use std::fmt;
use std::time::Duration;

use crate::protocol::hub::syntax::Arguments;

/// A player's score for its own side.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Evaluation {
    /// A man is about 100.
    Centi(i32),
    /// Moves until the game is won, or if not positive, lost.
    Mate(i32),
}

impl Evaluation {
    /// Hub's scores are in men. Beyond 90, a hundredth short of 100 is a ply to the end.
    fn from_hub(men: f64) -> Self {
        let centi = (men * 100.0).round().clamp(-10_000.0, 10_000.0) as i32;
        match centi.abs() {
            ..=9_000 => Self::Centi(centi),
            size => Self::Mate(centi.signum() * ((10_001 - size) / 2).max(1)),
        }
    }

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

    pub fn update_from_hub(&mut self, info: &Arguments) {
        self.nodes = info.get("nodes").map_or(self.nodes, |nodes| nodes.parse().ok());
        if info.get("multi-pv").is_none_or(|rank| rank == "1") && info.get("bound").is_none() {
            self.depth = info.get("depth").map_or(self.depth, |depth| depth.parse().ok());
            self.score = info.get("score").map_or(self.score, |score| score.parse().ok().map(Evaluation::from_hub));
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

    #[test]
    fn hubs_scores_are_in_men() {
        let mut info = MoveInfo::default();
        let mut after = |text| {
            info.update_from_hub(&Arguments::read(text).unwrap());
            info.to_string()
        };
        assert_eq!(after("depth=9 score=-0.29 nodes=5 pv=\"11-15 23-19\""), "-0.29/9 0.000s");
        assert_eq!(after("depth=10 score=99.97"), "+M2/10 0.000s");
        assert_eq!(after("depth=11 score=-99.96"), "-M2/11 0.000s");
        assert_eq!(after("depth=12 score=1.00 bound=lowerbound"), "-M2/11 0.000s");
    }
}
