//! The command line of `match`.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::value_parser;

use super::adjudication::Adjudication;
use super::own_flags::{OwnFlags, player_option};
use crate::referee::player::limit::{self, Limit, TimeControl};
use crate::referee::player::{PlayerSpec, Program};
use crate::referee::schedule::{MAX_PLAYERS, PlayerId, Schedule};
use crate::referee::statistics::Sprt;
use crate::support::house_rules::HouseRules;
use crate::support::outputs::Force;
use crate::support::setting::Setting;
use crate::support::shard::Shard;

const MAX_GAMES: u64 = 100_000_000;

#[derive(clap::Args)]
#[command(
    override_usage = "crownhead match [OPTIONS] <A> <B> [C]...\n       crownhead match --combine <FILE>... [--sprt <ELO0,ELO1>] [--by-opening] [--json]"
)]
pub struct Args {
    #[command(flatten)]
    pub setup: Setup,
    /// Play nothing, and give the result of these saved matches or shards together
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Results")]
    #[arg(conflicts_with_all = ["Setup", "LimitFlags", "PlayerFlags", "OwnFlags", "Adjudication", "HouseRules"])]
    pub combine: Vec<PathBuf>,
    /// Stop as soon as A is shown to be ELO0 or ELO1 stronger, with a 5% chance of each error
    #[arg(
        long,
        value_name = "ELO0,ELO1",
        allow_hyphen_values = true,
        conflicts_with = "shard",
        help_heading = "Results"
    )]
    pub sprt: Option<Sprt>,
    /// Add the results of each opening to the text, as --openings tournament does
    #[arg(long, help_heading = "Results")]
    pub by_opening: bool,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Results")]
    pub json: bool,
}

#[derive(clap::Args)]
#[group(args = ["a", "b", "others", "gauntlet", "log", "openings", "opening_plies", "seed", "games", "concurrency", "shard", "pdn"])]
pub struct Setup {
    /// The first player: an engine's command line (UCI, UGI or Hub), or a CheckerBoard library (.so, .dll, .dylib)
    #[arg(required_unless_present = "combine")]
    a: Option<Program>,
    /// The second player
    #[arg(required_unless_present = "combine")]
    b: Option<Program>,
    /// More players, for a round robin
    #[arg(value_name = "C")]
    others: Vec<Program>,
    /// Let A play each of the others, who do not meet
    #[arg(long)]
    pub gauntlet: bool,
    /// A built-in set, or a file of FENs, move lists or PDN games
    #[arg(long, value_name = "3-move|tournament|11-man|FILE", default_value = "3-move")]
    pub openings: PathBuf,
    /// Use only the first N plies of each opening
    #[arg(long, value_name = "N")]
    pub opening_plies: Option<NonZeroUsize>,
    /// Decides the order of the openings
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// Games for each pairing [default: each opening with both colours; with --sprt, 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    pub games: Option<u64>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=1024))]
    pub concurrency: u16,
    /// Play only part I of N of the games; --combine adds the parts up
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Save each game here as it ends, and resume the match that is already here
    #[arg(long, value_name = "FILE")]
    pub pdn: Option<PathBuf>,
    /// Add every line to and from the players to this file, with its time
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
    #[command(flatten)]
    pub house_rules: HouseRules,
    #[command(flatten)]
    limit: LimitFlags,
    #[command(flatten)]
    pub players: PlayerFlags,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    pub adjudication: Adjudication,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Limit for all players")]
struct LimitFlags {
    /// Milliseconds a move, as the measured average [default: 100]
    #[arg(long, value_name = "MS")]
    movetime: Option<NonZeroU32>,
    /// A clock: seconds for the game or for every MOVES moves, plus seconds a move
    #[arg(long, value_name = "[MOVES/]S+INC")]
    tc: Option<TimeControl>,
    /// Nodes a move
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,
    /// Depth of each search
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroU32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Players")]
pub struct PlayerFlags {
    /// Set an option of all players; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = player_option)]
    option: Vec<Setting>,
    /// Seconds after which a player that owes an answer has hung [default: 10; with --nodes or --depth, 60]
    #[arg(long, value_name = "S", value_parser = timeout)]
    timeout: Option<Duration>,
    /// Milliseconds by which a player may overstep its clock
    #[arg(long, value_name = "MS", default_value = "0")]
    pub margin: u32,
}

impl Args {
    /// Refuses what depends on the number of players, which clap cannot.
    pub fn check(&self) -> Result<(), clap::Error> {
        let count = 2 + self.setup.others.len();
        let pairings = || Schedule::new(count, self.setup.gauntlet).pairings().len() as u64;
        let cause = match self.setup.own.last_player() {
            Some(player) if player.0 >= count => {
                format!("a flag is for player {player}, but there are {count} players")
            }
            _ if count > MAX_PLAYERS => format!("a tournament has at most {MAX_PLAYERS} players"),
            _ if self.setup.games.is_some_and(|games| games * pairings() > MAX_GAMES) => {
                format!("a tournament has at most {MAX_GAMES} games, and --games is for each pairing")
            }
            _ if count > 2 && self.sprt.is_some() => "--sprt is a test of two players".to_owned(),
            _ => return Ok(()),
        };
        Err(clap::Error::raw(ErrorKind::ArgumentConflict, cause + "\n"))
    }
}

impl Setup {
    /// None with `--combine`.
    pub fn players(&self) -> Vec<PlayerSpec> {
        let player = |(index, program): (usize, &Program)| {
            let own = self.own.of(PlayerId(index));
            let limit = own.limit.unwrap_or(self.limit.chosen());
            PlayerSpec {
                id: PlayerId(index),
                program: program.clone(),
                name: own.name,
                settings: [self.players.option.clone(), own.settings].concat(),
                limit,
                timeout: self.players.timeout.unwrap_or(Duration::from_secs(if limit.is_timed() { 10 } else { 60 })),
            }
        };
        self.a.iter().chain(&self.b).chain(&self.others).enumerate().map(player).collect()
    }
}

impl LimitFlags {
    fn chosen(&self) -> Limit {
        let timed = self.movetime.map(Limit::from_milliseconds).or(self.tc.map(Limit::Clock));
        timed.or(self.nodes.map(Limit::Nodes)).or(self.depth.map(Limit::Depth)).unwrap_or(Limit::DEFAULT)
    }
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    limit::seconds(text).filter(|time| !time.is_zero()).ok_or("a timeout is in seconds, above 0 and up to a week")
}
