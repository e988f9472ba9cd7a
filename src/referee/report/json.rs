//! The result as JSON. That has no infinity, so an unbounded Elo figure becomes `null`.

use serde_json::{Value, json};

use super::ratings::{Pairing, ratings};
use super::tally::{PlayerTally, Tally};
use crate::referee::statistics::{Elo, Games, Sprt};

pub fn report(tally: &Tally, sprt: Option<Sprt>) -> Value {
    let openings = tally.openings.iter().map(|(opening, games)| {
        let players: Value = games.iter().copied().map(results).collect();
        json!({ "opening": opening.text, "name": opening.name, "players": players })
    });
    let standing = if let [only] = &tally.pairings[..] { duel(tally, only, sprt) } else { tournament(tally) };
    merged([standing, json!({ "openings": openings.collect::<Value>() })])
}

fn duel(tally: &Tally, only: &Pairing, sprt: Option<Sprt>) -> Value {
    let sprt = sprt.map(|sprt| {
        json!({
            "elo0": sprt.elo0,
            "elo1": sprt.elo1,
            "llr": rounded(sprt.log_likelihood_ratio(only.pairs)),
            "accepted": sprt.verdict(only.pairs).map(|hypothesis| format!("{hypothesis:?}")),
        })
    });
    merged([
        head_to_head(only),
        json!({ "sprt": sprt, "a": player(&tally.players[0]), "b": player(&tally.players[1]) }),
    ])
}

fn tournament(tally: &Tally) -> Value {
    let ratings = ratings(tally.players.len(), &tally.pairings);
    let players = tally.players.iter().enumerate().map(|(index, own)| {
        let (points, rating) = (json!({ "points": own.games.points() }), ratings.as_ref().map(|all| all[index]));
        merged([player(own), results(own.games), points, elo(rating)])
    });
    let pairings = tally.pairings.iter().map(|it| merged([json!({ "players": it.players }), head_to_head(it)]));
    json!({ "games": tally.games(), "players": players.collect::<Value>(), "pairings": pairings.collect::<Value>() })
}

fn head_to_head(pairing: &Pairing) -> Value {
    merged([results(pairing.games), elo(Some(pairing.elo())), json!({ "pairs": pairing.pairs.0 })])
}

fn results(games: Games) -> Value {
    json!({ "games": games.count(), "wins": games.wins, "losses": games.losses, "draws": games.draws })
}

fn elo(elo: Option<Elo>) -> Value {
    let figure = |part: fn(Elo) -> f64| elo.map(part).map(rounded);
    json!({ "elo": figure(|elo| elo.estimate), "elo_low": figure(|elo| elo.low), "elo_high": figure(|elo| elo.high) })
}

fn player(PlayerTally { name, usage, forfeits, .. }: &PlayerTally) -> Value {
    json!({
        "name": name,
        "moves": usage.moves(),
        "seconds": rounded(usage.time().as_secs_f64()),
        "ms_per_move": usage.milliseconds_per_move().map(rounded),
        "nodes_per_second": usage.nodes_per_second().map(|speed| speed.round() as u64),
        "depth": usage.depth().map(rounded),
        "forfeits": forfeits.values().sum::<u64>(),
        "faults": forfeits,
    })
}

fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    objects.into_iter().filter_map(|object| object.as_object().cloned()).flatten().collect()
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
