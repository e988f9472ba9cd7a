//! What the front ends read alike: a game from its moves, counts and times.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use nom::Parser;
use nom::character::complete::{char, digit1};
use nom::combinator::{all_consuming, opt};
use nom::number::complete::recognize_float;
use nom::sequence::preceded;

use crate::notation::{Excerpt, Fen, MoveText};
use crate::rules::{Game, Move, Rules};

/// Longer times are cut to this century, which a clock can be advanced by without overflow.
const LONGEST_TIME: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// The game that a client has set up. It starts as the start position.
pub struct Setup(Option<Game>);

impl Default for Setup {
    fn default() -> Self {
        Self(Some(Game::default()))
    }
}

impl Setup {
    /// Takes a new game. After a refused one it holds none, lest a move be given for the old one.
    pub fn set(&mut self, game: Result<Game>) -> Result<()> {
        self.0 = None;
        self.0 = Some(game?);
        Ok(())
    }

    /// The game under `rules`, which may have changed since it was set up.
    pub fn game(&mut self, rules: Rules) -> Result<&Game> {
        let game = self.0.as_mut().context("there is no position, because the last one was refused")?;
        if game.rules() != rules {
            let routes = game.positions().iter().zip(game.played()).map(|(position, &mv)| position.route(mv));
            *game = replay(Fen::of_start(game), rules, routes.map(|route| route.to_string()), read_move)
                .context("the position breaks the house rules as they are now")?;
        }
        Ok(game)
    }
}

/// Plays `moves` from `start`.
pub fn replay(
    start: Fen,
    rules: Rules,
    moves: impl Iterator<Item = impl AsRef<str>>,
    read: fn(&str, &Game) -> Result<Move>,
) -> Result<Game> {
    let mut game = start.to_game(rules);
    for (index, text) in moves.enumerate() {
        game.play(read(text.as_ref(), &game).with_context(|| format!("ply {}", index + 1))?)?;
    }
    Ok(game)
}

/// Reads a legal move in the standard notation.
pub fn read_move(text: &str, game: &Game) -> Result<Move> {
    text.parse::<MoveText>()?.resolve(game)
}

/// Reads a whole number; one too large to hold is as good as the largest.
pub fn read_count(name: &str, text: &str) -> Result<u64> {
    let (_, digits) = all_consuming(preceded(opt(char::<_, ()>('+')), digit1))
        .parse(text)
        .map_err(|_| anyhow!("{name} needs a whole number from 0 up, not {}", Excerpt(text)))?;
    Ok(digits.parse().unwrap_or(u64::MAX))
}

/// Reads a count of plies or moves.
pub fn read_small_count(name: &str, text: &str) -> Result<u32> {
    Ok(read_count(name, text)?.min(u16::MAX.into()) as u32)
}

/// Reads a number that may be negative or have a fraction, as times do.
pub fn read_number(name: &str, text: &str) -> Result<f64> {
    let number = all_consuming(recognize_float::<_, ()>).parse(text).ok().and_then(|(_, text)| text.parse().ok());
    number.with_context(|| format!("{name} needs a number, not {}", Excerpt(text)))
}

/// A time in seconds. A clock that has run out stands at zero.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).map_or(LONGEST_TIME, |time| time.min(LONGEST_TIME))
}
