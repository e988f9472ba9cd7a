//! Keeping games in files. The only file ever replaced is one that holds an earlier state of the same game.

use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::contest::{Contest, Side};
use crate::notation::pdn::Reader;
use crate::support::{input, outputs};

#[derive(Default)]
pub struct Archive {
    file: Option<OwnFile>,
    /// The game as it was last read or written.
    stored: Option<String>,
}

/// A file with nothing in it but `text`, which is as this program writes the game.
struct OwnFile {
    path: PathBuf,
    text: String,
    /// Whether it was made and named unasked.
    is_provisional: bool,
}

impl OwnFile {
    /// The file at `path`, if it says what `pdn` says and no more.
    /// Versions differ in their captures and move numbers.
    fn holding(path: &Path, pdn: &str) -> Option<Self> {
        fn words(text: &str) -> impl Iterator<Item = (Option<&str>, Option<&str>)> {
            text.split_whitespace()
                .filter(|word| !word.ends_with('.'))
                .map(|word| (word.split('x').next(), word.rsplit('x').next()))
        }
        fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= 2 * pdn.len() as u64)?;
        let file = Self { path: path.to_owned(), text: fs::read_to_string(path).ok()?, is_provisional: false };
        (words(&file.text).eq(words(pdn)) && file.is_untouched()).then_some(file)
    }

    fn is_untouched(&self) -> bool {
        let fits = |file: fs::Metadata| file.len() == self.text.len() as u64 && !file.permissions().readonly();
        fs::metadata(&self.path).is_ok_and(fits)
            && fs::read(&self.path).is_ok_and(|bytes| bytes == self.text.as_bytes())
    }

    fn is_at(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|path| fs::canonicalize(&self.path).is_ok_and(|own| own == path))
    }
}

impl Archive {
    /// Reads game `number` of a file, or its only one. A study, saved or opened as one, is only read.
    pub fn resume(&mut self, path: &Path, number: Option<NonZeroUsize>, is_study: bool) -> Result<Contest> {
        ensure!(path != Path::new("-"), "standard input is for your moves, so the game must be in a file");
        let mut records = Reader::new(File::open(path)?);
        let place = number.map_or(1, NonZeroUsize::get);
        for passed in records.by_ref().take(place - 1) {
            passed?;
        }
        let record = records.next().with_context(|| format!("it has no game {place}"))??;
        input::warn(&record.replay(), "");
        let mut contest = Contest::from_record(&record)?;
        ensure!(number.is_some() || records.next().is_none(), "it has several games; choose one with --game N");
        if is_study {
            contest.take_side(Side::Both);
        }

        // A finished game stays as it ended, whatever is tried from it.
        self.file = OwnFile::holding(path, &contest.to_pdn()).filter(|_| !contest.is_over() && !contest.is_study());
        self.stored = Some(contest.to_pdn());
        Ok(contest)
    }

    /// The file that the game is saved to, if it has one yet.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Whether leaving `contest` now would lose something that the player did.
    pub fn lacks(&self, contest: &Contest) -> bool {
        match &self.stored {
            Some(stored) => *stored != contest.to_pdn() || self.file.as_ref().is_some_and(|file| !file.is_untouched()),
            None => contest.last_own_move().is_some(),
        }
    }

    /// Saves to the game's own file, or else to a new one, which goes again if the player chooses a name.
    pub fn save_unasked(&mut self, contest: &Contest) -> Result<()> {
        let named = self.file.as_ref().filter(|file| !file.is_provisional).map(|file| file.path.clone());
        let path = self.save(contest, None)?;
        self.file.iter_mut().for_each(|file| file.is_provisional = named.as_ref() != Some(&path));
        Ok(())
    }

    /// Saves to `wanted`, or else to the game's own file, or else to a new one.
    pub fn save(&mut self, contest: &Contest, wanted: Option<&Path>) -> Result<PathBuf> {
        let text = contest.to_pdn();
        let own = self.file.as_ref().filter(|file| wanted.is_none_or(|path| file.is_at(path)) && file.is_untouched());
        let path = match (own, wanted) {
            (Some(own), _) => {
                outputs::write(&own.path, text.as_bytes())?;
                own.path.clone()
            }
            (None, Some(path)) if outputs::create_new(path, text.as_bytes())? => path.to_owned(),
            (None, Some(path)) => bail!("{} exists already; choose another name", path.display()),
            (None, None) => create_numbered(Path::new(""), &text)
                .or_else(|error| create_numbered(&std::env::home_dir().ok_or(error)?, &text))?,
        };
        let earlier = self.file.replace(OwnFile { path: path.clone(), text, is_provisional: false });
        if let Some(file) = earlier.filter(|file| file.is_provisional && !file.is_at(&path) && file.is_untouched()) {
            fs::remove_file(file.path).ok();
        }
        self.stored = Some(contest.to_pdn());
        Ok(path)
    }
}

/// Writes the first of `crownhead-1.pdn`, `crownhead-2.pdn` and so on that is free.
fn create_numbered(folder: &Path, text: &str) -> Result<PathBuf> {
    let mut number = 1_u64;
    loop {
        let path = folder.join(format!("crownhead-{number}.pdn"));
        if !path.is_symlink() && outputs::create_new(&path, text.as_bytes())? {
            return Ok(path);
        }
        number += 1;
    }
}
