//! The result, for people and for scripts.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::side::Side;
use super::tally::Tally;
use crate::tools::statistics::{Elo, Sprt};

pub fn print(tally: &Tally, sprt: Option<Sprt>, as_json: bool) -> io::Result<()> {
    let text = if as_json { to_json(tally, sprt).to_string() } else { summary(tally, sprt) };
    writeln!(io::stdout(), "{text}")
}

/// The standing in one line.
pub fn status(tally: &Tally, sprt: Option<Sprt>) -> String {
    let ratio = sprt.map(|sprt| format!("  LLR {:.2}", sprt.log_likelihood_ratio(tally.pairs)));
    format!("{} games  {}  Elo {}{}", tally.games(), tally.results(), elo(tally), ratio.unwrap_or_default())
}

fn elo(tally: &Tally) -> String {
    let Elo { estimate, low, high } = tally.elo();
    format!("{estimate:+.1} ({low:+.1}, {high:+.1})")
}

fn summary(tally: &Tally, sprt: Option<Sprt>) -> String {
    let mut lines = vec![
        format!("Match  {} against {}", tally.names[Side::A], tally.names[Side::B]),
        format!("Games  {}: {}, {:.1}%", tally.games(), tally.results(), 100.0 * tally.results().score()),
        format!("Elo    {}, 95% interval", elo(tally)),
        format!("Pairs  {} with 0 to 2 points", tally.pairs.0.map(|count| count.to_string()).join(", ")),
    ];
    lines.extend(sprt.map(|sprt| format!("SPRT   {}", sprt.standing(tally.pairs))));
    lines.extend(Side::BOTH.map(|side| format!("{side}      {}", player_summary(tally, side))));
    lines.join("\n")
}

fn player_summary(tally: &Tally, side: Side) -> String {
    let usage = tally.usage[side];
    let forfeits: Vec<String> = tally.forfeits[side].iter().map(|(fault, count)| format!("{fault} {count}")).collect();
    let parts = [
        Some(format!("{} moves", usage.moves())),
        usage.milliseconds_per_move().map(|time| format!("{time:.2} ms a move")),
        usage.nodes_per_second().map(|speed| format!("{speed:.0} nodes/s")),
        usage.depth().map(|depth| format!("depth {depth:.1}")),
        Some(if forfeits.is_empty() { "no forfeits".to_owned() } else { format!("forfeits: {}", forfeits.join(", ")) }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// JSON has no infinity, so an unbounded Elo figure becomes `null`.
fn to_json(tally: &Tally, sprt: Option<Sprt>) -> Value {
    let Elo { estimate, low, high } = tally.elo();
    let player = |side| {
        let usage = tally.usage[side];
        json!({
            "name": tally.names[side],
            "moves": usage.moves(),
            "seconds": rounded(usage.time().as_secs_f64()),
            "ms_per_move": usage.milliseconds_per_move().map(rounded),
            "nodes_per_second": usage.nodes_per_second().map(|speed| speed.round() as u64),
            "depth": usage.depth().map(rounded),
            "forfeits": tally.forfeits[side].values().sum::<u64>(),
            "faults": tally.forfeits[side],
        })
    };
    json!({
        "games": tally.games(),
        "wins": tally.wins[Side::A],
        "losses": tally.wins[Side::B],
        "draws": tally.results().draws,
        "elo": rounded(estimate),
        "elo_low": rounded(low),
        "elo_high": rounded(high),
        "pairs": tally.pairs.0,
        "sprt": sprt.map(|sprt| json!({
            "elo0": sprt.elo0,
            "elo1": sprt.elo1,
            "llr": rounded(sprt.log_likelihood_ratio(tally.pairs)),
            "accepted": sprt.verdict(tally.pairs).map(|hypothesis| format!("{hypothesis:?}")),
        })),
        "a": player(Side::A),
        "b": player(Side::B),
    })
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
