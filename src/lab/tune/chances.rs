//! Fitting the model of win, draw and loss chances to the games of a match.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::endgame::BUILT_IN_PIECES;
use crate::eval::MAX_EVAL;
use crate::eval::chances::Model;
use crate::notation::pdn::{GameResult, Item, Reader, Record};

/// The games of one opening in this many are kept out of the fit, to measure it.
const HELD_OUT_INTERVAL: u64 = 3;
/// The rows of the calibration table start at these chances of a win, in per cent.
const BANDS: [u32; 7] = [0, 5, 15, 30, 50, 70, 90];

/// A score, and the number of pieces on the board.
type Situation = (i32, u32);
/// How often the side with a score of zero or more went on to win, to draw and to lose.
type Results = BTreeMap<Situation, [f64; 3]>;

/// The model that fits the games in `path` best, and its calibration on others.
pub fn fit(path: &Path) -> Result<String> {
    let [mut training, mut held_out] = <[Results; 2]>::default();
    for record in Reader::new(File::open(path)?) {
        let record = record?;
        let is_held_out = record.number.div_ceil(2).is_multiple_of(HELD_OUT_INTERVAL);
        let results = if is_held_out { &mut held_out } else { &mut training };
        count(&record, results).with_context(|| format!("game {}", record.number))?;
    }
    ensure!(!training.is_empty() && !held_out.is_empty(), "it needs six games or more with the scores of a match");
    let model = likeliest(&training);
    let losses = [(&model, &training), (&model, &held_out), (&Model::LONG_GAMES, &held_out)];
    let [trained, tested, built_in] = losses.map(|(model, results)| log_loss(model, results));
    let summary = format!("Log loss: training {trained:.4}, held out {tested:.4} (built-in model {built_in:.4})");
    Ok(format!("{model:.2?}\n{summary}\n\n{}", calibration(&model, &held_out)))
}

/// Counts each position whose move has a comment such as `+0.25/14`, unless its result was known.
fn count(record: &Record, results: &mut Results) -> Result<()> {
    let game = record.replay().into_game()?;
    let winner = match record.result() {
        GameResult::Win(winner) => Some(winner),
        GameResult::Draw => None,
        _ => return Ok(()),
    };
    let after_each_move = record.items.split(|item| matches!(item, Item::Move(_))).skip(1);
    for (position, notes) in game.positions().iter().zip(after_each_move) {
        let [Item::Comment(note), ..] = notes else { continue };
        let Some(Ok(men)) = note.split_once('/').map(|(score, _)| score.parse::<f64>()) else { continue };
        let (centi, pieces) = ((100.0 * men.abs()).round() as i32, position.occupied().count());
        if centi <= MAX_EVAL && pieces > BUILT_IN_PIECES {
            let leader = if men < 0.0 { !position.turn() } else { position.turn() };
            let result = winner.map_or(1, |winner| if winner == leader { 0 } else { 2 });
            results.entry((centi, pieces)).or_default()[result] += 1.0;
        }
    }
    Ok(())
}

fn predicted(model: &Model, (centi, pieces): Situation) -> [f64; 3] {
    let [win, loss] = [centi, -centi].map(|centi| model.win(centi, pieces));
    [win, 1.0 - win - loss, loss]
}

fn log_loss(model: &Model, results: &Results) -> f64 {
    let outcomes = results.iter().flat_map(|(&situation, counts)| predicted(model, situation).into_iter().zip(counts));
    let sum: f64 = outcomes.map(|(chance, count)| -count * chance.max(f64::EPSILON).ln()).sum();
    sum / results.values().flatten().sum::<f64>()
}

/// Coordinate descent: scales one number at a time while that helps, by ever smaller factors.
fn likeliest(results: &Results) -> Model {
    const LEAST_GAIN: f64 = 1e-7;
    let model = |[a, b, c, d, power]: [f64; 5]| Model { midpoint: [a, b], knee: [c, d], power };
    let (mut best, mut least_loss, mut step) = ([50.0, 50.0, 20.0, 20.0, 2.0], f64::INFINITY, 0.5);
    while step > 1e-3 {
        let loss_before = least_loss;
        for (index, factor) in (0..best.len()).flat_map(|index| [(index, 1.0 + step), (index, 1.0 / (1.0 + step))]) {
            let mut numbers = best;
            // A knee would otherwise shrink until it is printed as zero.
            numbers[index] = f64::max(numbers[index] * factor, 1.0);
            let loss = log_loss(&model(numbers), results);
            if loss < least_loss {
                (best, least_loss) = (numbers, loss);
            }
        }
        if loss_before - least_loss < LEAST_GAIN {
            step /= 2.0;
        }
    }
    model(best)
}

/// A Markdown table of predicted against observed results.
fn calibration(model: &Model, results: &Results) -> String {
    let mut bands = BTreeMap::<u32, [[f64; 3]; 2]>::new();
    for (&situation, counts) in results {
        let chances = predicted(model, situation);
        let band = BANDS.into_iter().rfind(|&band| f64::from(band) <= 100.0 * chances[0]).unwrap_or(0);
        let [expected, observed] = bands.entry(band).or_default();
        for result in 0..3 {
            expected[result] += chances[result] * counts.iter().sum::<f64>();
            observed[result] += counts[result];
        }
    }
    let rows = bands.into_iter().map(|(band, sums)| {
        let positions: f64 = sums[1].iter().sum();
        let [expected, observed] =
            sums.map(|sums| sums.map(|sum| format!("{:.0}", 100.0 * sum / positions)).join(", "));
        format!("\n| {band}% | {positions} | {expected} | {observed} |")
    });
    let heading = "| Chance to win from | Positions | Predicted win, draw, loss (%) | Observed |\n|---|---|---|---|";
    rows.fold(heading.to_owned(), |table, row| table + &row)
}
