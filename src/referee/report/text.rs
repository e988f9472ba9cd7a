//! The result as text.

use std::cmp::Reverse;

use super::ratings::{Pairing, ratings};
use super::tally::{PlayerTally, Tally};
use crate::referee::schedule::PlayerId;
use crate::referee::statistics::{Elo, Sprt};

/// The standing in one line.
pub fn status(tally: &Tally, sprt: Option<Sprt>) -> String {
    let [only] = &tally.pairings[..] else {
        let scores =
            tally.schedule.players().map(|id| format!("  {id} {:.1}%", 100.0 * tally.players[id.0].games.score()));
        return format!("{} games{}", tally.games(), scores.collect::<String>());
    };
    let ratio = sprt.map(|sprt| format!("  LLR {:.2}", sprt.log_likelihood_ratio(only.pairs)));
    format!("{} games  {}  Elo {}{}", tally.games(), only.games, interval(only.elo()), ratio.unwrap_or_default())
}

pub fn report(tally: &Tally, sprt: Option<Sprt>, by_opening: bool) -> String {
    let mut lines = if let [only] = &tally.pairings[..] { duel(tally, only, sprt) } else { tournament(tally) };
    lines.extend(tally.schedule.players().map(|id| format!("{:7}{}", id.to_string(), summary(&tally.players[id.0]))));
    // The long table comes first, so that the standing stays on the screen.
    let openings = by_opening.then(|| openings(tally).join("\n") + "\n\n");
    openings.unwrap_or_default() + &lines.join("\n")
}

fn duel(tally: &Tally, pairing: &Pairing, sprt: Option<Sprt>) -> Vec<String> {
    let Pairing { games, pairs, .. } = *pairing;
    let mut lines = vec![
        format!("Match  {} against {}", tally.players[0].name, tally.players[1].name),
        format!("Games  {}: {games}, {:.1}%", games.count(), 100.0 * games.score()),
        format!("Elo    {}, 95% interval", interval(pairing.elo())),
        format!("Pairs  {} with 0 to 2 points", pairs.0.map(|count| count.to_string()).join(", ")),
    ];
    lines.extend(sprt.map(|sprt| format!("SPRT   {}", sprt.standing(pairs))));
    lines
}

fn tournament(tally: &Tally) -> Vec<String> {
    let ratings = ratings(tally.players.len(), &tally.pairings);
    let rating = |id: PlayerId| ratings.as_ref().map(|ratings| ratings[id.0]);
    let mut ranking: Vec<PlayerId> = tally.schedule.players().collect();
    ranking.sort_by_key(|&id| Reverse(rating(id).map(|elo| (elo.estimate * 1e3).round() as i64)));

    let standings = ranking.iter().map(|&id| {
        let PlayerTally { name, games, .. } = &tally.players[id.0];
        let elo = rating(id).map_or("unknown".to_owned(), interval);
        let (points, score) = (games.points().to_string(), format!("{:.1}%", 100.0 * games.score()));
        vec![id.to_string(), name.clone(), elo, games.count().to_string(), points, score]
    });
    let mut cells = vec![vec!["-".to_owned(); ranking.len()]; ranking.len()];
    for &Pairing { players: [first, second], games, .. } in &tally.pairings {
        (cells[first][second], cells[second][first]) = (games.to_string(), games.reversed().to_string());
    }
    let row =
        |head: String, cell: &dyn Fn(&PlayerId) -> String| [head].into_iter().chain(ranking.iter().map(cell)).collect();
    let crosstable = ranking.iter().map(|own| row(own.to_string(), &|other| cells[own.0][other.0].clone()));

    let kind = if tally.schedule.is_gauntlet() { "Gauntlet" } else { "Round robin" };
    let heads = ["", "Player", "Elo, 95% interval", "Games", "Points", "Score"].map(str::to_owned).into();
    let parts = [
        vec![format!("{kind} of {} players, {} games", ranking.len(), tally.games())],
        columns(heads, standings),
        columns(row(String::new(), &PlayerId::to_string), crosstable),
        Vec::new(),
    ];
    parts.join(&String::new())
}

/// A's worst come first. In a match of two, B's results would say nothing new.
fn openings(tally: &Tally) -> Vec<String> {
    let shown = if tally.schedule.is_tournament() { tally.players.len() } else { 1 };
    let mut openings: Vec<_> = tally.openings.iter().collect();
    openings.sort_by_key(|(_, games)| (games[0].wins as i64 - games[0].losses as i64, Reverse(games[0].losses)));
    let rows = openings.into_iter().map(|(opening, games)| {
        let name = format!("{} {}", opening.text, opening.name.unwrap_or_default());
        [name].into_iter().chain(games[..shown].iter().map(ToString::to_string)).collect()
    });
    columns(["Opening".to_owned()].into_iter().chain((0..shown).map(|id| PlayerId(id).to_string())).collect(), rows)
}

fn columns(heads: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let rows: Vec<Vec<String>> = [heads].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line =
        |row: &Vec<String>| row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

fn interval(Elo { estimate, low, high }: Elo) -> String {
    format!("{estimate:+.1} ({low:+.1}, {high:+.1})")
}

fn summary(PlayerTally { usage, forfeits, .. }: &PlayerTally) -> String {
    let forfeits: Vec<String> = forfeits.iter().map(|(fault, count)| format!("{fault} {count}")).collect();
    let parts = [
        Some(format!("{} moves", usage.moves())),
        usage.milliseconds_per_move().map(|time| format!("{time:.2} ms a move")),
        usage.nodes_per_second().map(|speed| format!("{speed:.0} nodes/s")),
        usage.depth().map(|depth| format!("depth {depth:.1}")),
        Some(if forfeits.is_empty() { "no forfeits".to_owned() } else { format!("forfeits: {}", forfeits.join(", ")) }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
