//! `crownhead book build`: rounds of searches on all cores.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::graph::{Graph, Task};
use super::roots;
use super::store::Store;
use crate::book::{Book, BookMove, Entry, MAX_ENTRIES};
use crate::lab::selfplay::engine_flags::EngineFlags;
use crate::notation::Printable;
use crate::rules::{Game, Rules};
use crate::search::{Bound, Control, Goal, Limits, Request, Searcher, Settings};
use crate::support::outputs::{self, Force};
use crate::support::progress::Progress;
use crate::support::shard::Shard;
use crate::support::threads::Threads;
use crate::system::lock;

/// A round adds this share of the book, so that backing up takes no more time than searching, however large it grows.
const ROUND_SHARE: usize = 40;
/// A position has about three entries.
const MAX_POSITIONS: i64 = MAX_ENTRIES as i64 / 8;

#[derive(clap::Args)]
pub struct Args {
    /// The book to make or extend; the same command resumes an interrupted run
    file: PathBuf,
    /// What it grows from: start, 3-move, or a file of positions or games
    #[arg(long, value_name = "start|3-move|FILE", default_value = "start")]
    from: PathBuf,
    /// Take this many plies of each game of --from
    #[arg(long, value_name = "N", default_value_t = 16)]
    plies: usize,
    /// Grow until the book has this many positions
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=MAX_POSITIONS))]
    positions: u32,
    /// A search ends with the first iteration that reaches this many nodes
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Grow only part I of N of the openings
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Take in these books first, such as those of shards
    #[arg(long, value_name = "BOOK", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Positions to search at once
    #[arg(long, default_value_t)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args) -> Result<()> {
    let (files, roots) = (args.engine.load()?, roots::load(&args.from, args.plies, args.shard)?);
    let settings = Settings { goal: Goal::Analyse, ..files.settings() };
    let others = args.merge.iter().map(|path| Book::load(path)).collect::<Result<Vec<_>>>()?;
    // Neighbouring searches share much, so the tables are large and never cleared.
    let searcher = |_| Searcher::new((args.nodes / 2000).clamp(1, 256) as usize).map(Mutex::new);
    let searchers = (0..args.threads.get()).map(searcher).collect::<Result<Vec<_>>>()?;
    let (pool, wanted) = (args.threads.pool()?, args.positions as usize);
    outputs::ensure_not_input(&args.file, std::slice::from_ref(&args.from))?;
    let (mut store, mut entries) = Store::open(&args.file, args.force)?;
    let before = Book::new(entries.clone()).positions().count();
    entries.extend(others.iter().flat_map(Book::entries));
    let progress = Progress::new(wanted as u64, before.min(wanted) as u64);

    let book = loop {
        let graph = Graph::of(&Book::new(entries));
        let book = graph.to_book();
        store.save(&book)?;
        let growth = (graph.len() / ROUND_SHARE).max(4 * args.threads.get());
        let tasks = graph.tasks(&roots, growth.min(wanted.saturating_sub(graph.len())));
        if tasks.is_empty() {
            break book;
        }
        let store = Mutex::new(&mut store);
        let carry_out = |task: &Task| {
            let searcher = &searchers[rayon::current_thread_index().unwrap_or(0)];
            let entry = search(&mut lock(searcher), task, settings, args.nodes)?;
            if let Some(fault) = settings.databases.take_faults().into_iter().next() {
                bail!(fault);
            }
            lock(&store).note(entry)?;
            progress.advance(u64::from(!task.is_repair), format!("{} positions", graph.len()));
            Ok(entry)
        };
        entries = pool.install(|| tasks.par_iter().with_max_len(1).map(carry_out).collect::<Result<Vec<_>>>())?;
        entries.extend(book.entries());
    };
    store.close();
    drop(progress);
    let (file, positions, moves) = (Printable(args.file.display()), book.positions().count(), book.entries().len());
    Ok(writeln!(io::stdout(), "{file} has {positions} positions with {moves} moves; {before} were there already")?)
}

/// The best of the task's moves.
fn search(searcher: &mut Searcher, task: &Task, settings: Settings, nodes: u64) -> Result<Entry> {
    let limits = Limits { nodes: Some(nodes.saturating_mul(4)), only_moves: task.moves.clone(), ..Limits::default() };
    let (control, mut found) = (Control::new(), None);
    let game = &Game::new(task.position, Rules::STANDARD);
    searcher.think(Request { game, settings, limits: &limits, control: &control }, &mut |analysis| {
        let best = &analysis.lines[0];
        if best.bound == Bound::Exact || best.score.is_proven() || found.is_none() {
            found = Some(BookMove { mv: best.moves[0], score: best.score.centi() });
        }
        (analysis.nodes >= nodes).then(|| control.stop());
    });
    Ok(Entry::new(&task.position, found.context("a search ended with no result")?))
}
