//! The commands that an engine gets, in UCI or UGI.

use crate::notation::line_text;
use crate::rules::{Color, Game, Position};
use crate::tools::r#match::limit::Allowance;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Dialect {
    Uci,
    Ugi,
}

impl Dialect {
    pub fn greeting(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ugi => "ugi",
        }
    }

    /// The dialect whose greeting `line` answers.
    pub fn acknowledged_by(line: &str) -> Option<Self> {
        [Self::Uci, Self::Ugi].into_iter().find(|dialect| line.strip_suffix("ok") == Some(dialect.greeting()))
    }

    pub fn new_game(self) -> String {
        format!("{}newgame", self.greeting())
    }

    /// The `position` line with the whole game, and the `go` line.
    pub fn search(self, game: &Game, allowance: Allowance) -> String {
        let start = game.start();
        let setup = if start == Position::START { "startpos".to_owned() } else { format!("fen {start}") };
        let moves = if game.played().is_empty() { "" } else { " moves " };
        let limit = self.limit(allowance, game.position().turn());
        format!("position {setup}{moves}{}\ngo {limit}", line_text(&start, game.played()))
    }

    fn limit(self, allowance: Allowance, turn: Color) -> String {
        match allowance {
            Allowance::MoveTime(time) => format!("movetime {}", time.as_millis()),
            Allowance::Nodes(nodes) => format!("nodes {nodes}"),
            Allowance::Depth(depth) => format!("depth {depth}"),
            Allowance::Clocks { own, opponent } => {
                let (black, white) = if turn == Color::Black { (own, opponent) } else { (opponent, own) };
                let (b, w) = if self == Self::Uci { ("b", "w") } else { ("p1", "p2") };
                // Some engines take a time of 0 to mean no limit.
                let [b_time, w_time] = [black, white].map(|clock| clock.base.as_millis().max(1));
                let [b_inc, w_inc] = [black, white].map(|clock| clock.increment.as_millis());
                format!("{b}time {b_time} {w}time {w_time} {b}inc {b_inc} {w}inc {w_inc}")
            }
        }
    }
}
