//! The longer answers.

use crate::engine::{Analysis, Kind, Options, Row, TABLE};
use crate::notation::line_text;
use crate::rules::{Color, Ending, Game, Outcome, Piece, Position, Square};

const COMMANDS: &str = "\
Commands:
  position startpos [moves M ...]   Set up a game; moves are written 11-15 and 9x18x27
  position fen F [moves M ...]      The same from a position such as B:W21,22,K30:B1,2,K9
  go [LIMIT ...]                    Search: depth N, nodes N, mate N, movetime MS, btime MS, wtime MS, binc MS,
                                    winc MS, p1time, p2time, p1inc, p2inc, movestogo N, searchmoves M ...,
                                    level N, infinite, ponder
  go solve [LIMIT ...]              Prove whether the position is won, lost or drawn
  go perft N                        Count the leaves of the move tree
  stop                              End the search and give its move
  ponderhit                         The expected move was played: start the clock
  moves [SQUARE]                    List the legal moves, or those of one piece
  d                                 Draw the board
  eval                              Give the static score, for the side to move
  query p1turn|gameover|result      Ask how the game stands
  query reason|fen                  Ask why it ended, or for the position
  setoption name N value V          Set an option
  ucinewgame, uginewgame            Forget everything but the options
  uci, ugi                          List the options with their values' ranges
  isready                           Answer readyok
  help                              Show this text
  quit                              Leave
Options:";

pub fn help() -> String {
    let options = TABLE.iter().map(|row| format!("\n  {:34}{}", row.name, row.about));
    COMMANDS.to_owned() + &options.collect::<String>()
}

pub fn option(row: &Row) -> String {
    let default = (row.text)(&Options::default());
    let kind = match row.kind {
        Kind::Check => format!("check default {default}"),
        Kind::Spin(min, max) => format!("spin default {default} min {min} max {max}"),
        Kind::Combo(words) => format!("combo default {default} var {}", words().join(" var ")),
        Kind::Path => "string default <empty>".to_owned(),
    };
    format!("option name {} type {kind}", row.name)
}

/// An `info` line for each line of play in `report`.
pub fn info(report: &Analysis, position: &Position, shows_wdl: bool) -> impl Iterator<Item = String> {
    report.lines.iter().zip(1..).map(move |(line, rank)| {
        format!(
            "info depth {} seldepth {} multipv {rank} score {}{}{} nodes {} nps {} hashfull {} tbhits {} time {} pv {}",
            report.depth,
            report.selective_depth,
            line.score,
            line.bound.word().map(|word| format!(" {word}")).unwrap_or_default(),
            if shows_wdl { format!(" wdl {}", line.chances(position)) } else { String::new() },
            report.nodes,
            report.nodes_per_second(),
            report.hash_full,
            report.database_hits,
            report.elapsed.as_millis(),
            line_text(position, &line.moves),
        )
    })
}

/// The legal moves in the order of their squares; with `from`, only that piece's.
pub fn moves(game: &Game, from: Option<Square>) -> String {
    let wanted = game.legal_moves().into_iter().filter(|mv| from.is_none_or(|from| mv.from() == from));
    let mut routes: Vec<_> = wanted.map(|mv| game.position().route(mv)).collect();
    routes.sort_by(|a, b| a.squares().cmp(b.squares()));
    routes.iter().fold("moves".to_owned(), |text, route| format!("{text} {route}"))
}

pub fn result(outcome: Option<Outcome>) -> &'static str {
    match outcome.map(|outcome| outcome.winner) {
        Some(Some(Color::Black)) => "p1win",
        Some(Some(Color::White)) => "p2win",
        Some(None) => "draw",
        None => "none",
    }
}

pub fn reason(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("none", |outcome| match outcome.ending {
        Ending::NoMove => "nomove",
        Ending::Regicide => "regicide",
        Ending::Repetition => "repetition",
        Ending::FortyMoves => "fortymoves",
    })
}

/// The board beside a key to its squares, then how the game stands and the FEN.
pub fn diagram(game: &Game) -> String {
    let position = game.position();
    let row = |row, label: &dyn Fn(Square) -> String| -> String {
        (0..8).map(|column| format!("{:>2} ", Square::at(row, column).map(label).unwrap_or_default())).collect()
    };
    let piece = |square| position.piece_at(square).map_or('.', Piece::letter).to_string();
    let rows: String = (0..8).map(|y| format!("|{}|   |{}|\n", row(y, &piece), row(y, &|s| s.to_string()))).collect();
    let edge = format!("+{0}+   +{0}+\n", "-".repeat(24));
    let standing = game.outcome().map_or_else(|| format!("{} to move", position.turn()), |outcome| outcome.to_string());
    format!("{edge}{rows}{edge}{standing}\nFen: {position}")
}
