//! The work on problems that are not settled yet, kept in a folder beside the proofs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::endgame::Databases;
use crate::notation::Printable;
use crate::proof::{Checkpoints, SNAPSHOT_FORMAT};
use crate::rules::Position;
use crate::support::outputs::{self, with_suffix};
use crate::support::progress::{Progress, note};
use crate::support::signals::is_interrupted;
use crate::system::container::{HEADER_BYTES, Shape, open_plain};

pub struct Work {
    folder: Option<PathBuf>,
    database_pieces: u32,
    /// The checkpoints of this run's problems, each with whether it is settled.
    files: Vec<(PathBuf, bool)>,
}

impl Work {
    /// None is kept unless the proofs go to a plain file.
    pub fn beside(proofs: Option<&Path>, databases: &Databases) -> Self {
        let is_plain = |path: &&Path| *path != Path::new("-") && path.metadata().ok().is_none_or(|it| it.is_file());
        let folder = proofs.filter(is_plain).map(|path| with_suffix(path, ".work"));
        Self { folder, database_pieces: databases.max_pieces(), files: Vec::new() }
    }

    /// What rests on other databases has another name.
    pub fn checkpoint<'a>(&self, position: &Position, progress: &'a Progress) -> Option<Checkpoint<'a>> {
        let path = self.folder.as_ref()?.join(format!("{:016x}-{}", position.key(), self.database_pieces));
        Some(Checkpoint { path, shape: position.key().to_le_bytes(), progress })
    }

    pub fn record(&mut self, checkpoint: Option<&Checkpoint>, is_settled: bool) {
        self.files.extend(checkpoint.map(|it| (it.path.clone(), is_settled)).filter(|(path, _)| path.exists()));
    }

    /// A settled problem's work stays while any is open, since the next run has to write its proof again.
    pub fn finish(self) {
        let Some(folder) = self.folder.filter(|_| !self.files.is_empty()) else { return };
        if is_interrupted() || self.files.iter().any(|&(_, is_settled)| !is_settled) {
            return note(&format!(
                "the work on what is not settled is in {}; the same command goes on from it",
                folder.display()
            ));
        }
        // What cannot be removed is harmless.
        self.files.iter().for_each(|(path, _)| drop(fs::remove_file(path)));
        fs::remove_dir(folder).ok();
    }
}

pub struct Checkpoint<'a> {
    path: PathBuf,
    shape: Shape,
    progress: &'a Progress,
}

impl Checkpoint<'_> {
    /// The problem is solved all the same.
    fn warn<T>(&self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.progress.note(&format!("warning: {}", Printable(format!("{error:#}"))))).ok()
    }
}

impl Checkpoints for Checkpoint<'_> {
    fn load(&self) -> Option<Vec<u8>> {
        let read = || {
            let (file, mut bytes) = (open_plain(&self.path)?, Vec::new());
            let sealed = SNAPSHOT_FORMAT.read(&file, u64::from(u32::MAX) << 4, &mut bytes)?;
            ensure!(sealed.shape == self.shape, "it is of another position");
            bytes.drain(..HEADER_BYTES);
            Ok(bytes)
        };
        let read = self.path.exists().then(read)?;
        self.warn(read.with_context(|| format!("starting afresh, since {} cannot be used", self.path.display())))
    }

    fn save(&self, snapshot: &[u8]) {
        // If this fails, so does the writing, with a better message.
        self.path.parent().map(fs::create_dir_all);
        self.warn(outputs::write(&self.path, &SNAPSHOT_FORMAT.seal(self.shape, snapshot)));
    }
}
