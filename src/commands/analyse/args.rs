//! The flags of `analyse`.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use super::effort::Effort;
use crate::commands::engines::EngineFlags;
use crate::notation::Fen;
use crate::support::outputs::Force;
use crate::support::threads::Threads;

#[derive(clap::Args)]
pub struct Args {
    /// A PDN file, a list of moves or a list of FENs; - is standard input
    #[arg(required_unless_present = "fen")]
    pub file: Option<PathBuf>,
    /// Solve this position instead of reading a file
    #[arg(long, conflicts_with = "file")]
    pub fen: Option<Fen>,
    /// Search each position to this depth, which gives the same result on every run
    #[arg(long, value_name = "N", group = "limit")]
    pub depth: Option<NonZeroU32>,
    /// Search each position for this many nodes, which does so too
    #[arg(long, value_name = "N", group = "limit")]
    pub nodes: Option<NonZeroU64>,
    /// Search each position for this long [default: 120, and 2000 for a problem or --lines]
    #[arg(long, value_name = "MS", group = "limit")]
    pub movetime: Option<NonZeroU64>,
    /// Rank this many of the best moves in each game's last position
    #[arg(long, value_name = "N", conflicts_with = "check")]
    pub lines: Option<NonZeroUsize>,
    /// Leave the variations out of the analysis
    #[arg(long)]
    pub main_line: bool,
    /// Only replay the moves, and report those that are illegal
    #[arg(long)]
    pub check: bool,
    /// Print one JSON object for each game instead of text
    #[arg(long)]
    pub json: bool,
    /// Write the games with annotations to this file; - is standard output
    #[arg(long, value_name = "OUT")]
    pub pdn: Option<PathBuf>,
    /// Write a page with a board and a score graph to this file; - is standard output
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
    /// Take only these games, counted from 1
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    pub game: Vec<NonZeroU64>,
    /// Threads to search with
    #[arg(long, value_name = "N", default_value_t)]
    pub threads: Threads,
    #[command(flatten)]
    pub engine: EngineFlags,
}

impl Args {
    /// `threads` are those that one game has.
    pub fn effort(&self, threads: usize) -> Effort {
        match (self.depth, self.nodes, self.movetime) {
            (Some(depth), ..) => Effort::Depth(depth.get()),
            (_, Some(nodes), _) => Effort::Nodes(nodes.get()),
            (.., Some(time)) => Effort::Time(Duration::from_millis(time.get())),
            _ => Effort::Usual { threads },
        }
    }

    /// How the scores are found. Paths are left out, since they mean nothing on another machine.
    pub fn method(&self) -> String {
        let options = self.engine.option.iter().filter(|option| !option.is_path());
        options.fold(self.effort(1).to_string(), |method, option| format!("{method}, {option}"))
    }
}
