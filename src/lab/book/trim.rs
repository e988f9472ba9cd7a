//! `crownhead book trim`: the part of a book that has enough behind it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::slice;

use anyhow::Result;

use crate::book::{Book, Entry};
use crate::engine::DECIDED;
use crate::notation::Printable;
use crate::rules::Position;
use crate::support::outputs::{self, Force, Mark};

const MARK: Mark = Mark("book trim");

#[derive(clap::Args)]
pub struct Args {
    /// The book, which is not changed
    book: PathBuf,
    /// The new book
    output: PathBuf,
    /// Keep the positions whose best line has this many plies in the book, or decides the game
    #[arg(long, value_name = "N", default_value_t = 4)]
    plies: usize,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args) -> Result<()> {
    let (book, output) = (Book::load(&args.book)?, Printable(args.output.display()));
    outputs::ensure_not_input(&args.output, slice::from_ref(&args.book))?;
    // The built-in book was trimmed too, and the program has a copy of it.
    let is_built_in = || Book::load(&args.output).is_ok_and(|old| old.to_bytes() == Book::built_in().to_bytes());
    args.force.claim(&args.output, || if is_built_in() { Ok(()) } else { MARK.ensure_on(&args.output) })?;
    let kept_entries = |position: Position| {
        let mut moves = book.moves(&position);
        let best = moves[0];
        let is_kept = best.score.abs() >= DECIDED || book.line(&position, best.mv).len() >= args.plies;
        moves.retain(|_| is_kept);
        moves.into_iter().map(move |choice| Entry::new(&position, choice))
    };
    let trimmed = Book::new(book.positions().flat_map(kept_entries).collect());
    MARK.write(&args.output, io::Cursor::new(trimmed.to_bytes()))?;
    Ok(writeln!(
        io::stdout(),
        "{output} has {} of {} positions",
        trimmed.positions().count(),
        book.positions().count()
    )?)
}
