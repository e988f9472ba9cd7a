//! `crownhead book show`: what a book says of a position.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};

use crate::book::{Book, BookMove, openings};
use crate::notation::{line_text, pdn};
use crate::rules::{Game, Position, Rules};

#[derive(clap::Args)]
pub struct Args {
    /// The moves that lead to the position
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    /// The position that the moves start from, if not the start
    #[arg(long)]
    fen: Option<Position>,
    /// Read this book instead of the built-in one
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut game = Game::new(args.fen.unwrap_or(Position::START), Rules::STANDARD);
    pdn::play_moves(&mut game, &args.moves.join(" "))?;
    let book = &args.book.as_deref().map(Book::load).transpose()?.map_or_else(Book::built_in, Arc::new);
    let mut out = io::stdout();
    Ok(if args.json { writeln!(out, "{}", to_json(book, &game)) } else { write_text(&mut out, book, &game) }?)
}

fn to_json(book: &Book, game: &Game) -> Json {
    let (position, opening) = (game.position(), openings::of_game(game));
    let choice = |BookMove { mv, score }| {
        let line = line_text(&position, &book.line(&position, mv));
        json!({ "move": position.route(mv).to_string(), "score": score, "line": Vec::from_iter(line.split(' ')) })
    };
    json!({
        "fen": position.to_string(),
        "name": opening.and_then(|opening| opening.name),
        "number": opening.map(|opening| opening.number),
        "moves": Vec::from_iter(book.moves(&position).into_iter().map(choice)),
    })
}

fn write_text(out: &mut impl Write, book: &Book, game: &Game) -> io::Result<()> {
    let (position, moves) = (game.position(), book.moves(&game.position()));
    openings::of_game(game).iter().try_for_each(|opening| writeln!(out, "Opening: {opening}"))?;
    writeln!(out, "Position: {position}")?;
    if moves.is_empty() {
        return writeln!(out, "It is not in the book.");
    }
    writeln!(out, "{}'s moves, with scores in men:", position.turn())?;
    moves.into_iter().try_for_each(|BookMove { mv, score }| {
        writeln!(out, "{:+7.2}  {}", f64::from(score) / 100.0, line_text(&position, &book.line(&position, mv)))
    })
}
