//! What is known about openings: the book, and their names.

mod entry;
pub mod openings;

use std::cmp::Reverse;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};

use crate::notation::Printable;
use crate::rules::{Game, Move, Position, Rules};
use crate::system::container::{self, Format};
pub use entry::{BookMove, Entry};

pub const FORMAT: Format = Format { name: "book", magic: *b"CROWNBOK", version: 1 };
const BUILT_IN_FILE: &[u8] = include_bytes!("built-in.book");
pub const MAX_ENTRIES: usize = 1 << 26;

/// Scored moves by position, under the standard rules. A position also serves with the colours reversed.
#[derive(Default)]
pub struct Book {
    /// Sorted, and at most one for a move.
    entries: Vec<Entry>,
}

impl Book {
    pub fn built_in() -> Arc<Self> {
        // A test checks its moves, which would take most of the time that the engine has to get ready.
        static BUILT_IN: LazyLock<Arc<Book>> =
            LazyLock::new(|| Book::read_entries(BUILT_IN_FILE).expect("the built-in book is valid").into());
        Arc::clone(&BUILT_IN)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || Self::read(container::open_plain(path)?);
        read().with_context(|| format!("cannot load the book {}", Printable(path.display())))
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let book = Self::read_entries(input)?;
        ensure!(book.entries.iter().all(|entry| entry.decode().is_some()), "the book is malformed");
        Ok(book)
    }

    /// It does not check that they are legal moves.
    fn read_entries(mut input: impl Read) -> Result<Self> {
        let (limit, mut bytes) = (container::HEADER_BYTES + MAX_ENTRIES * size_of::<Entry>(), Vec::new());
        let records = FORMAT.read(&mut input, limit as u64, &mut bytes)?.payload.chunks_exact(size_of::<Entry>());
        ensure!(input.read(&mut [0])? == 0, "the book is altered: something follows its end");
        let is_whole = records.remainder().is_empty();
        let entries: Vec<Entry> = records.map(bytemuck::pod_read_unaligned).collect();
        let is_in_order = entries.is_sorted_by(|one, next| one.order() < next.order());
        ensure!(is_whole && is_in_order, "the book is malformed");
        Ok(Self { entries })
    }

    /// The moves that the book has for `position`, best first.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let key = Entry::key_of(position);
        let from_first = &self.entries[self.entries.partition_point(|entry| entry.key() < key)..];
        let own = from_first.iter().take_while(|entry| entry.key() == key);
        let mut moves: Vec<BookMove> = own.filter_map(|entry| entry.move_in(position)).collect();
        moves.sort_by_key(|choice| Reverse(choice.score));
        moves
    }

    /// `first` and the best moves after it, until the book ends or the line repeats.
    pub fn line(&self, position: &Position, first: Move) -> Vec<Move> {
        let mut game = Game::new(*position, Rules::STANDARD);
        let mut next = Some(first);
        while next.is_some_and(|mv| game.play(mv).is_ok()) && game.outcome().is_none() {
            next = self.moves(&game.position()).first().map(|best| best.mv);
        }
        game.played().to_vec()
    }

    /// Of several entries for a move, the first is kept.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(Entry::order);
        entries.dedup_by_key(|entry| entry.order());
        Self { entries }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Each with Black to move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.entries.chunk_by(|one, next| one.key() == next.key()).filter_map(|same| Some(same[0].decode()?.0))
    }

    /// The index of the first ply of `game` that the book lacks, if the game starts in the book and leaves it.
    pub fn departure(&self, game: &Game) -> Option<usize> {
        let lacks = |(position, mv): (&Position, &Move)| self.moves(position).iter().all(|known| known.mv != *mv);
        let starts_in_book = game.rules() == Rules::STANDARD && !self.moves(&game.start()).is_empty();
        game.positions().iter().zip(game.played()).position(lacks).filter(|_| starts_in_book)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal([0; 8], bytemuck::cast_slice(&self.entries))
    }
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::openings::THREE_MOVE;
    use super::*;

    #[test]
    fn the_built_in_book_passes_every_check_of_a_file() {
        assert_eq!(Book::read(BUILT_IN_FILE).unwrap().to_bytes(), Book::built_in().to_bytes());
    }

    #[test]
    fn the_built_in_book_covers_every_opening_and_finds_the_barred_ones_most_lopsided() {
        let (book, mut openings) = (Book::built_in(), Vec::from_iter(THREE_MOVE.iter()));
        openings.sort_by_key(|opening| Reverse(book.moves(&opening.game.position())[0].score.abs()));
        let barred = openings[..18].iter().filter(|opening| opening.is_barred).count();
        assert!(openings.len() == 174 && barred >= 16, "{barred}");
    }
}
