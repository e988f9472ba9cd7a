//! The commands that an engine gets, in UCI or UGI.

use crate::notation::line_text;
use crate::rules::{Color, Game, Position};
use crate::tools::r#match::limit::MoveLimit;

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
    pub fn search(self, game: &Game, move_limit: MoveLimit) -> String {
        let start = game.start();
        let setup = if start == Position::START { "startpos".to_owned() } else { format!("fen {start}") };
        let moves = if game.played().is_empty() { "" } else { " moves " };
        let limit = self.limit(move_limit, game.position().turn());
        format!("position {setup}{moves}{}\ngo {limit}", line_text(&start, game.played()))
    }

    fn limit(self, move_limit: MoveLimit, turn: Color) -> String {
        match move_limit {
            MoveLimit::MoveTime(time) => format!("movetime {}", time.as_millis()),
            MoveLimit::Nodes(nodes) => format!("nodes {nodes}"),
            MoveLimit::Depth(depth) => format!("depth {depth}"),
            MoveLimit::Clocks { own, opponent } => {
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
