//! The openings of a match, in the order in which they are played.

mod ballots;
mod file;

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::notation::line_text;
use crate::rules::{Game, Rules};

/// At least one unfinished game.
pub struct Openings(Vec<Game>);

impl Openings {
    /// Takes a built-in set or a file, cuts each opening to `plies`, and shuffles them.
    pub fn load(source: &Path, plies: Option<NonZeroUsize>, rules: Rules, seed: u64) -> Result<Self> {
        let prepare = |game: &Game| prepare(game, plies.map_or(usize::MAX, NonZeroUsize::get), rules);
        let mut games = match source.to_str() {
            Some("3-move") => ballots::three_move().iter().map(prepare).collect(),
            Some("11-man") => ballots::eleven_man().iter().map(prepare).collect(),
            _ => file::read(source, rules, prepare),
        }
        .with_context(|| format!("cannot use the openings of {}", source.display()))?;
        fastrand::Rng::with_seed(seed).shuffle(&mut games);
        Ok(Self(games))
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// A long match goes through the openings again.
    pub fn for_pair(&self, pair: u64) -> &Game {
        &self.0[(pair % self.count()) as usize]
    }

    /// Differs between lists of other openings, or in another order.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for game in &self.0 {
            hasher.update(format!("{} {}\n", game.start(), line_text(&game.start(), game.played())).as_bytes());
        }
        hasher.finalize()
    }
}

/// The first moves of `source`, played by the rules of the match.
fn prepare(source: &Game, plies: usize, rules: Rules) -> Result<Game> {
    let mut game = Game::new(source.start(), rules);
    source.played().iter().take(plies).try_for_each(|&mv| game.play(mv))?;
    let hint = if game.played().is_empty() { "" } else { "; --opening-plies keeps only the first moves" };
    ensure!(game.outcome().is_none(), "the game is already over{hint}");
    Ok(game)
}
