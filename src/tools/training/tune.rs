//! `crownhead tune`: the search's numbers by SPSA. Each pair of games sets a random change of
//! all numbers against its opposite, and the numbers move a little towards the winner.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use fastrand::Rng;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::equipment;
use super::playout::{Player, STALL_PLIES};
use crate::endgame::Value;
use crate::rules::{Color, Game};
use crate::search::{Control, Limits, Searcher, Settings, Tuning};
use crate::tools::all_cores;
use crate::tools::progress::Progress;

/// Pairs that are played between updates, so that the result does not depend on the threads.
const PAIRS_PER_ROUND: u64 = 16;
/// The steps by which a won game moves each number, at the start. It falls to zero.
const FIRST_RATE: f64 = 0.05;
/// A side that the other scores this far behind has lost.
const RESIGNING_SCORE: i32 = 200;
const OPENING_NODES: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// Pairs of games to play
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    /// Start from another value than the built-in one
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parse_setting)]
    set: Vec<(usize, i16)>,
    /// Tune nothing: measure the --set values against the built-in ones
    #[arg(long, requires = "set")]
    test: bool,
    /// Decides the openings and the changes
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Pairs to play at once
    #[arg(long, default_value_t = all_cores())]
    threads: NonZeroUsize,
    #[command(flatten)]
    equipment: equipment::Args,
}

/// The index of a number, and its value.
fn parse_setting(text: &str) -> Result<(usize, i16)> {
    let (name, value) = text.split_once('=').context("the form is NAME=VALUE")?;
    let names = Tuning::KNOBS.map(|knob| knob.name);
    let index = names.iter().position(|&known| known == name);
    Ok((index.with_context(|| format!("the names are {}", names.join(", ")))?, value.parse()?))
}

pub fn run(args: Args) -> Result<()> {
    let equipment = args.equipment.load()?;
    let mut values = Tuning::KNOBS.map(|knob| f64::from(knob.value));
    args.set.iter().for_each(|&(index, value)| values[index] = value.into());
    let tuning = |values: [f64; _]| Tuning::from_values(values.map(|value: f64| value.round() as i32));

    let pool = ThreadPoolBuilder::new().num_threads(args.threads.get()).build()?;
    let progress = Progress::new(args.pairs, 0);
    let mut leads = Vec::new();
    for first in (0..args.pairs).step_by(PAIRS_PER_ROUND as usize) {
        let play = |pair: u64| {
            let mut random = Rng::with_seed(u64::from(args.seed) << 32 | pair);
            let change = Tuning::KNOBS.map(|knob| f64::from(if random.bool() { knob.step } else { -knob.step }));
            let changed = |sign: f64| tuning(std::array::from_fn(|index| values[index] + sign * change[index]));
            let rivals = if args.test { [tuning(values), Tuning::BEST] } else { [changed(1.0), changed(-1.0)] };
            Ok((change, play_pair(equipment.settings(), rivals, args.nodes, &mut random)?))
        };
        let pairs = first..args.pairs.min(first + PAIRS_PER_ROUND);
        let results: Vec<_> = pool.install(|| pairs.into_par_iter().map(play).collect::<Result<_>>())?;
        let rate = if args.test { 0.0 } else { FIRST_RATE * (1.0 - first as f64 / args.pairs as f64) };
        for (change, lead) in &results {
            values.iter_mut().zip(change).for_each(|(value, change)| *value += rate * lead * change);
            leads.push(*lead);
        }
        progress.advance(results.len() as u64, if args.test { elo_text(&leads) } else { settings_text(&values) });
    }
    drop(progress);
    Ok(writeln!(io::stdout(), "{}", if args.test { elo_text(&leads) } else { settings_text(&values) })?)
}

/// In the form that `--set` reads.
fn settings_text(values: &[f64]) -> String {
    let settings = Tuning::KNOBS.iter().zip(values).map(|(knob, value)| format!("{}={value:.0}", knob.name));
    settings.collect::<Vec<_>>().join(",")
}

fn elo_text(leads: &[f64]) -> String {
    let pairs = leads.len() as f64;
    let mean = leads.iter().sum::<f64>() / pairs;
    let error = 1.96 * (leads.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>()).sqrt() / pairs;
    let elo = |lead: f64| 400.0 * ((2.0 + lead) / (2.0 - lead)).log10();
    format!("{:+.1} Elo ({:+.1}, {:+.1}) in {pairs} pairs", elo(mean), elo(mean - error), elo(mean + error))
}

/// The first rival's wins less its losses, over one uneven opening with both colours.
fn play_pair(settings: Settings, rivals: [Tuning; 2], nodes: u64, random: &mut Rng) -> Result<f64> {
    let opening = Player::new(settings, OPENING_NODES)?.opening(random)?;
    let [first, second] = rivals.map(|tuning| Settings { tuning, database_pieces: 0, ..settings });
    let black_lead = |sides| {
        let winner = play_game(opening.clone(), sides, nodes)?;
        anyhow::Ok(winner.map_or(0.0, |color| if color == Color::Black { 1.0 } else { -1.0 }))
    };
    Ok(black_lead([first, second])? - black_lead([second, first])?)
}

/// The winner. To save time, the databases and lopsided scores decide games.
fn play_game(mut game: Game, sides: [Settings; 2], nodes: u64) -> Result<Option<Color>> {
    let mut searchers = [Searcher::new(1)?, Searcher::new(1)?];
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    while game.outcome().is_none() && game.quiet_plies() < STALL_PLIES {
        let (turn, moves) = (game.position().turn(), game.legal_moves());
        match sides[0].databases.probe(&game.position()) {
            Some(Value::Win) => return Ok(Some(turn)),
            Some(Value::Loss) => return Ok(Some(!turn)),
            Some(Value::Draw) => return Ok(None),
            None if moves.len() == 1 => game.play(moves[0])?,
            None => {
                let side = turn as usize;
                let report = searchers[side].search(&game, &sides[side], &limits, &Control::new(), &mut |_| ());
                if report.lines[0].score.centi() >= RESIGNING_SCORE {
                    return Ok(Some(turn));
                }
                game.play(report.lines[0].moves[0])?;
            }
        }
    }
    Ok(game.outcome().and_then(|outcome| outcome.winner))
}
