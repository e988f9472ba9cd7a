//! The commands that an engine gets, in UCI, UGI or Hub.

use anyhow::Result;

use super::limit::MoveLimit;
use crate::engine::Clock;
use crate::notation::{MoveText, position_command};
use crate::protocol::hub;
use crate::rules::{Color, Game, Move, Position, Rank, Square};

/// Displays as its greeting.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Dialect {
    Uci,
    Ugi,
    Hub,
}

impl Dialect {
    /// The one to try if an engine does not answer this one's greeting.
    pub fn next(self) -> Option<Self> {
        match self {
            Self::Uci => Some(Self::Ugi),
            Self::Ugi => Some(Self::Hub),
            Self::Hub => None,
        }
    }

    pub fn new_game(self) -> String {
        if self == Self::Hub { "new-game".to_owned() } else { format!("{self}newgame") }
    }

    /// The command that is answered when all before it is done.
    pub fn ping(self) -> &'static str {
        if self == Self::Hub { "ping" } else { "isready" }
    }

    /// An option's name in the form in which names are compared.
    pub fn option_key(self, name: &str) -> String {
        // `Move Overhead` is Hub's `move-overhead`, so that one flag can serve players of every dialect.
        if self == Self::Hub { name.replace([' ', '-', '_'], "") } else { name.to_owned() }.to_lowercase()
    }

    pub fn set_option(self, name: &str, value: &str) -> String {
        match self {
            Self::Hub if value.is_empty() || value.contains(' ') => format!("set-param name={name} value=\"{value}\""),
            Self::Hub => format!("set-param name={name} value={value}"),
            _ => format!("setoption name {name} value {value}"),
        }
    }

    /// The lines that give the whole game, and start the search.
    pub fn search(self, game: &Game, limit: MoveLimit) -> String {
        let (start, has_moves) = (game.start(), !game.played().is_empty());
        if self == Self::Hub {
            let moves = has_moves.then(|| format!(" moves=\"{}\"", hub::notation::moves_text(game.played(), " ")));
            let (start, moves) = (hub_position(&start), moves.unwrap_or_default());
            return format!("pos pos={start}{moves}\nlevel {}\ngo think", hub_level(limit));
        }
        format!("{}\ngo {}", position_command(game), self.limit(limit, game.position().turn()))
    }

    pub fn read_move(self, text: &str, game: &Game) -> Result<Move> {
        if self == Self::Hub { hub::notation::read_move(text, game) } else { text.parse::<MoveText>()?.resolve(game) }
    }

    fn limit(self, limit: MoveLimit, turn: Color) -> String {
        match limit {
            MoveLimit::MoveTime(time) => format!("movetime {}", time.as_millis()),
            MoveLimit::Nodes(nodes) => format!("nodes {nodes}"),
            MoveLimit::Depth(depth) => format!("depth {depth}"),
            MoveLimit::Clocks { own, opponent } => {
                let (black, white) = if turn == Color::Black { (own, opponent) } else { (opponent, own) };
                let (b, w) = if self == Self::Uci { ("b", "w") } else { ("p1", "p2") };
                // Some engines take a time of 0 to mean no limit.
                let [b_time, w_time] = [black, white].map(|clock| clock.remaining.as_millis().max(1));
                let [b_inc, w_inc] = [black, white].map(|clock| clock.increment.as_millis());
                let moves = own.moves_to_go.map(|moves| format!(" movestogo {moves}")).unwrap_or_default();
                format!("{b}time {b_time} {w}time {w_time} {b}inc {b_inc} {w}inc {w_inc}{moves}")
            }
        }
    }
}

/// The side to move, then squares 32 down to 1. Hub's "white" is the first player, our Black.
fn hub_position(position: &Position) -> String {
    let letter = |color, rank| {
        let letter = if color == Color::Black { 'w' } else { 'b' };
        if rank == Rank::King { letter.to_ascii_uppercase() } else { letter }
    };
    let cells = Square::all().rev().map(|square| position.piece_at(square).map_or('e', |it| letter(it.color, it.rank)));
    [letter(position.turn(), Rank::King)].into_iter().chain(cells).collect()
}

fn hub_level(limit: MoveLimit) -> String {
    match limit {
        MoveLimit::MoveTime(time) => format!("move-time={:.3}", time.as_secs_f64()),
        MoveLimit::Nodes(nodes) => format!("nodes={nodes}"),
        MoveLimit::Depth(depth) => format!("depth={depth}"),
        MoveLimit::Clocks { own: Clock { remaining, increment, moves_to_go }, .. } => {
            let moves = moves_to_go.map(|moves| format!("moves={moves} ")).unwrap_or_default();
            // A Hub engine adds the increment before its move.
            let [remaining, increment] = [remaining, increment].map(|time| time.as_millis() as f64 / 1e3);
            format!("{moves}time={:.3} inc={increment:.3}", remaining - increment)
        }
    }
}
