//! The command line of `match`.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::adjudication::Adjudication;
use super::limit::{self, Limit, TimeControl};
use super::player::{PlayerSpec, Program, Setting};
use super::side::Side;
use crate::tools::house_rules::HouseRules;
use crate::tools::shard::Shard;
use crate::tools::statistics::Sprt;

#[derive(clap::Args)]
#[command(
    override_usage = "crownhead match [OPTIONS] <A> <B>\n       crownhead match --combine <FILE>... [--sprt <ELO0,ELO1>] [--json]"
)]
pub struct Args {
    #[command(flatten)]
    pub setup: Setup,
    /// Play nothing, and give the result of these saved matches or shards together
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Results")]
    #[arg(conflicts_with_all = ["Setup", "LimitFlags", "PlayerFlags", "Adjudication", "HouseRules"])]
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
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Results")]
    pub json: bool,
}

#[derive(clap::Args)]
#[group(args = ["a", "b", "openings", "opening_plies", "seed", "games", "concurrency", "shard", "pdn"])]
pub struct Setup {
    /// The first player: an engine's command line (UCI or UGI), or a CheckerBoard library (.so, .dll, .dylib)
    #[arg(required_unless_present = "combine")]
    a: Option<Program>,
    /// The second player
    #[arg(required_unless_present = "combine")]
    b: Option<Program>,
    /// A built-in set, or a file of FENs, move lists or PDN games
    #[arg(long, value_name = "3-move|11-man|FILE", default_value = "3-move")]
    pub openings: PathBuf,
    /// Use only the first N plies of each opening
    #[arg(long, value_name = "N")]
    pub opening_plies: Option<NonZeroUsize>,
    /// Decides the order of the openings
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// Games to play [default: each opening with both colours; with --sprt, 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000_000))]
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
    #[command(flatten)]
    pub house_rules: HouseRules,
    #[command(flatten)]
    limit: LimitFlags,
    #[command(flatten)]
    pub players: PlayerFlags,
    #[command(flatten)]
    pub adjudication: Adjudication,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Limit for both players")]
struct LimitFlags {
    /// Milliseconds a move, as the measured average [default: 100]
    #[arg(long, value_name = "MS")]
    movetime: Option<NonZeroU32>,
    /// A clock: seconds for the game, plus seconds a move
    #[arg(long, value_name = "S+INC")]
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
    /// Set an option of both players; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<Setting>,
    /// Set an option of A
    #[arg(long, value_name = "NAME=VALUE")]
    option_a: Vec<Setting>,
    /// Set an option of B
    #[arg(long, value_name = "NAME=VALUE")]
    option_b: Vec<Setting>,
    /// A's own limit: movetime=MS, tc=S+INC, nodes=N or depth=N
    #[arg(long, value_name = "LIMIT")]
    limit_a: Option<Limit>,
    /// B's own limit
    #[arg(long, value_name = "LIMIT")]
    limit_b: Option<Limit>,
    /// A's name, instead of the one that it gives
    #[arg(long, value_name = "NAME", value_parser = name)]
    name_a: Option<String>,
    /// B's name
    #[arg(long, value_name = "NAME", value_parser = name)]
    name_b: Option<String>,
    /// Seconds after which a player that owes an answer has hung [default: 10; with --nodes or --depth, 60]
    #[arg(long, value_name = "S", value_parser = timeout)]
    timeout: Option<Duration>,
    /// Milliseconds by which a player may overstep its clock
    #[arg(long, value_name = "MS", default_value = "0")]
    pub margin: u32,
}

impl Setup {
    /// `None` only with `--combine`.
    pub fn player(&self, side: Side) -> Option<PlayerSpec> {
        let flags = &self.players;
        let (program, name, settings, limit) = match side {
            Side::A => (&self.a, &flags.name_a, &flags.option_a, flags.limit_a),
            Side::B => (&self.b, &flags.name_b, &flags.option_b, flags.limit_b),
        };
        let limit = limit.unwrap_or(self.limit.chosen());
        Some(PlayerSpec {
            program: program.clone()?,
            name: name.clone(),
            settings: [&flags.option[..], settings].concat(),
            limit,
            timeout: flags.timeout.unwrap_or(Duration::from_secs(if limit.is_timed() { 10 } else { 60 })),
        })
    }
}

impl LimitFlags {
    fn chosen(&self) -> Limit {
        let timed = self.movetime.map(Limit::from_milliseconds).or(self.tc.map(Limit::Clock));
        timed.or(self.nodes.map(Limit::Nodes)).or(self.depth.map(Limit::Depth)).unwrap_or(Limit::DEFAULT)
    }
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_plain = !text.trim().is_empty() && !text.contains(char::is_control);
    is_plain.then(|| text.trim().to_owned()).ok_or("a name is one line of plain text")
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    limit::seconds(text).filter(|time| !time.is_zero()).ok_or("a timeout is in seconds, above 0 and up to a week")
}
