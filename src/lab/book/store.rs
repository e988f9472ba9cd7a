//! A growing book on disk: the book's file, and a journal of the searches since that was written.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::book::{self, Book, Entry};
use crate::support::outputs::{self, AppendFile, Force};
use crate::system::container::HEADER_BYTES;

/// Each record of the journal is a book of one move.
const RECORD_BYTES: usize = HEADER_BYTES + size_of::<Entry>();

pub struct Store {
    path: PathBuf,
    /// Its lock keeps other runs away from the book too.
    journal: AppendFile,
}

impl Store {
    /// Also gives all that earlier runs found.
    pub fn open(path: &Path, force: Force) -> Result<(Self, Vec<Entry>)> {
        let earlier = if path.exists() { force.overrule(Book::load(path))? } else { None };
        let mut entries = earlier.unwrap_or_default().entries().to_vec();
        let journal_path = outputs::with_suffix(path, ".journal");
        let (journal, recent) =
            open_journal(&journal_path).with_context(|| format!("cannot write {}", journal_path.display()))?;
        entries.extend(recent);
        Ok((Self { path: path.to_owned(), journal }, entries))
    }

    pub fn note(&mut self, entry: Entry) -> Result<()> {
        self.journal.append_unsynced(&Book::new(vec![entry]).to_bytes())
    }

    /// `book` must hold all that has been noted.
    pub fn save(&mut self, book: &Book) -> Result<()> {
        outputs::write(&self.path, &book.to_bytes())?;
        Ok(self.journal.truncate(0)?)
    }

    /// Removes the journal, after the last `save`.
    pub fn close(self) {
        self.journal.remove();
    }
}

/// A record that a kill or a power cut has spoilt is passed over, and its search is made again.
fn open_journal(path: &Path) -> Result<(AppendFile, Vec<Entry>)> {
    let (mut journal, mut bytes) = (AppendFile::open(path)?, Vec::new());
    journal.reader()?.read_to_end(&mut bytes)?;
    ensure!(book::FORMAT.may_start(&bytes), "it is no book's journal");
    journal.truncate((bytes.len() - bytes.len() % RECORD_BYTES) as u64)?;
    let books = bytes.chunks_exact(RECORD_BYTES).filter_map(|record| Book::read(record).ok());
    Ok((journal, books.flat_map(|book| book.entries().to_vec()).collect()))
}
