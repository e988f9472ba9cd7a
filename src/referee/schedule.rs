//! Who plays whom in each game. A match of two players is a tournament with one pairing.

use std::fmt;

use crate::rules::Color;

pub const MAX_PLAYERS: usize = 256;
/// The order of whatever is given for both sides of a game.
pub const COLORS: [Color; 2] = [Color::Black, Color::White];

/// A player's place on the command line, from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct PlayerId(pub usize);

/// A to Z, and then AA, as in a spreadsheet.
impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(earlier) = (self.0 / 26).checked_sub(1) {
            Self(earlier).fmt(f)?;
        }
        write!(f, "{}", char::from(b'A' + (self.0 % 26) as u8))
    }
}

/// A game's place in the schedule, from 0 but shown from 1. Two neighbours are a pair: the same players and opening,
/// with both colours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, derive_more::Display)]
#[display("{}", _0 + 1)]
pub struct Round(pub u64);

impl Round {
    /// The other game of the pair.
    pub fn partner(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The colour of the pairing's first player.
    pub fn first_color(self) -> Color {
        if self.0.is_multiple_of(2) { Color::Black } else { Color::White }
    }
}

/// In each cycle every pairing plays a pair, all from one opening. So the standing is fair whenever it is cut short,
/// and a game's number does not depend on how many are played.
#[derive(Clone, Debug)]
pub struct Schedule {
    player_count: usize,
    pairings: Vec<[PlayerId; 2]>,
}

impl Schedule {
    /// For at least two players. In a gauntlet the first plays the others, who do not meet.
    pub fn new(player_count: usize, is_gauntlet: bool) -> Self {
        let firsts = 0..if is_gauntlet { 1 } else { player_count };
        let pairings =
            firsts.flat_map(|first| (first + 1..player_count).map(move |second| [first, second].map(PlayerId)));
        Self { player_count, pairings: pairings.collect() }
    }

    pub fn players(&self) -> impl ExactSizeIterator<Item = PlayerId> + use<> {
        (0..self.player_count).map(PlayerId)
    }

    pub fn pairings(&self) -> &[[PlayerId; 2]] {
        &self.pairings
    }

    pub fn is_tournament(&self) -> bool {
        self.player_count > 2
    }

    pub fn is_gauntlet(&self) -> bool {
        self.is_tournament() && self.pairings.len() < self.player_count
    }

    /// All games in order, if each pairing plays `games`.
    pub fn rounds(&self, games: u64) -> impl Iterator<Item = Round> + Clone + Send {
        let rounds = (0..games.next_multiple_of(2) * self.pairings.len() as u64).map(Round);
        rounds.filter(move |&round| self.earlier_games(round) < games)
    }

    /// How many games its pairing has before `round`.
    pub fn earlier_games(&self, round: Round) -> u64 {
        2 * self.cycle(round) + round.0 % 2
    }

    pub fn cycle(&self, round: Round) -> u64 {
        round.0 / 2 / self.pairings.len() as u64
    }

    /// An index into `pairings`.
    pub fn pairing(&self, round: Round) -> usize {
        (round.0 / 2 % self.pairings.len() as u64) as usize
    }

    pub fn player(&self, round: Round, color: Color) -> PlayerId {
        self.pairings[self.pairing(round)][usize::from(color != round.first_color())]
    }

    /// The number by which pairs are dealt to shards, so that each shard gets its part of every pairing.
    pub fn shard_index(&self, round: Round) -> u64 {
        self.cycle(round) + self.pairing(round) as u64
    }
}
