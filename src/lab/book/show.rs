//! `crownhead book show`: what a book says of a position.

use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};

use crate::book::{Book, BookMove, openings};
use crate::notation::{Excerpt, line_text, pdn};
use crate::rules::{Game, Position, Rules};

#[derive(clap::Args)]
pub struct Args {
    /// The moves that lead to the position, perhaps after the name of an opening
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
    let text = args.moves.join(" ");
    let mut words = text.split_whitespace().peekable();
    let name = Vec::from_iter(iter::from_fn(|| words.next_if(|word| is_name(word)))).join(" ");
    let moves = Vec::from_iter(words).join(" ");
    ensure!(name.is_empty() || args.fen.is_none(), "an opening's name does not go with --fen");
    let starts = match &name[..] {
        "" => vec![Game::new(args.fen.unwrap_or(Position::START), Rules::STANDARD)],
        name => Vec::from_iter(openings::named(name).into_iter().map(|opening| opening.game.clone())),
    };
    ensure!(!starts.is_empty(), "no opening is called {}; the names are {}", Excerpt(&name), openings::names());
    let choices = || Vec::from_iter(starts.iter().map(describe)).join(" or ");
    ensure!(starts.len() == 1, "{} could be {}; give its moves", Excerpt(&name), choices());
    let mut game = starts[0].clone();
    pdn::play_moves(&mut game, &moves)?;
    let book = &args.book.as_deref().map(Book::load).transpose()?.map_or_else(Book::built_in, Arc::new);
    let mut out = io::stdout();
    Ok(if args.json { writeln!(out, "{}", to_json(book, &game)) } else { write_text(&mut out, book, &game) }?)
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && !word.contains(|character: char| character.is_ascii_digit())
}

fn describe(game: &Game) -> String {
    let name = openings::of_game(game).and_then(|opening| opening.name).unwrap_or_default();
    format!("{name} ({})", line_text(&game.start(), game.played()))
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
