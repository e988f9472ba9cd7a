//! The openings of a match, in the order in which they are played.

mod ballots;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::book::openings::THREE_MOVE;
use crate::notation::{Fen, line_text};
use crate::rules::{Game, Rules};
use crate::support::input::Input;
use crate::support::progress::note;

/// At least one unfinished game, and no two that end in the same position.
pub struct Openings {
    games: Vec<Game>,
    /// Whether they are the built-in set of that name.
    pub is_tournament: bool,
    /// How many were listed, if some of them were twins.
    pub count_with_twins: Option<usize>,
}

impl Openings {
    /// Takes a built-in set or a file, cuts each opening to `plies`, and shuffles them.
    pub fn load(source: &Path, plies: Option<NonZeroUsize>, rules: Rules, seed: u64) -> Result<Self> {
        let prepare = |game: &Game| prepare(game, plies.map_or(usize::MAX, NonZeroUsize::get), rules);
        // A file of that name comes first, so that a match which was saved with it still resumes.
        let is_tournament = source == Path::new("tournament") && !source.is_file();
        let mut games: Vec<Game> = match source.to_str() {
            Some("3-move") => ballots::three_move().iter().map(prepare).collect(),
            _ if is_tournament => THREE_MOVE.iter().filter(|it| !it.is_barred).map(|it| prepare(&it.game)).collect(),
            Some("11-man") => ballots::eleven_man().iter().map(prepare).collect(),
            name if name == Some("-") || source.exists() => {
                Input::at(source).and_then(|input| input.openings(rules, |game, _| prepare(game)))
            }
            _ => Err(anyhow!(
                "there is no such file, and the built-in sets are 3-move and 11-man, or tournament for the 3-move \
                 openings that people play"
            )),
        }
        .with_context(|| format!("cannot use the openings of {}", source.display()))?;
        let listed = games.len();
        remove_twins(&mut games);
        fastrand::Rng::with_seed(seed).shuffle(&mut games);
        Ok(Self { count_with_twins: (listed > games.len()).then_some(listed), games, is_tournament })
    }

    pub fn count(&self) -> u64 {
        self.games.len() as u64
    }

    /// A long match goes through the openings again.
    pub fn for_cycle(&self, cycle: u64) -> &Game {
        &self.games[(cycle % self.count()) as usize]
    }

    /// Differs between lists of other openings, or in another order.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for game in &self.games {
            hasher.update(format!("{} {}\n", Fen::of_start(game), line_text(&game.start(), game.played())).as_bytes());
        }
        hasher.finalize()
    }
}

/// Twins give the same pair of games, which would count as new evidence. So does a position with its colours swapped.
fn remove_twins(games: &mut Vec<Game>) {
    let (count, mut seen) = (games.len(), HashSet::new());
    games.retain(|game| seen.insert((game.position().with_black_to_move(), game.quiet_plies())));
    if games.len() < count {
        let left = games.len();
        note(&format!("warning: openings that reach the same position count once: {left} of {count} are left"));
    }
}

/// The first moves of `source`, played by the rules of the match.
fn prepare(source: &Game, plies: usize, rules: Rules) -> Result<Game> {
    let mut game = Game::new(source.start(), rules).with_quiet_plies(source.quiet_plies_at_start());
    source.played().iter().take(plies).try_for_each(|&mv| game.play(mv))?;
    let hint = if game.played().is_empty() { "" } else { "; --opening-plies keeps only the first moves" };
    ensure!(game.outcome().is_none(), "the game is already over{hint}");
    Ok(game)
}
