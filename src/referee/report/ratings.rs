//! Ratings from all games of a tournament together: the Bradley-Terry model, with a draw as half a win.

use std::f64::consts::LN_10;

use crate::referee::statistics::{Elo, Games, Pairs, Z_95, bisect};

/// The model works in natural log-odds.
const ELO_PER_UNIT: f64 = 400.0 / LN_10;

type Matrix = Vec<Vec<f64>>;

/// The results of the first of two players against the second.
#[derive(Clone, Copy, Default, Debug)]
pub struct Pairing {
    pub players: [usize; 2],
    pub games: Games,
    pub pairs: Pairs,
}

impl Pairing {
    pub fn elo(&self) -> Elo {
        Elo::of_games(self.games, self.pairs)
    }

    /// The variance of the first player's points, from the spread of its pairs about the `expected` score.
    fn variance(&self, expected: f64) -> f64 {
        let paired: f64 =
            self.pairs.cells().iter().map(|(score, count)| count * (2.0 * (score - expected)).powi(2)).sum();
        paired + (self.games.count() - 2 * self.pairs.count()) as f64 * expected * (1.0 - expected)
    }

    fn expected_score(&self, ratings: &[f64]) -> f64 {
        logistic(ratings[self.players[0]] - ratings[self.players[1]])
    }
}

/// The likeliest rating of each of `count` players, or `None` while some are not linked to the others by games.
///
/// The mean is 0, leaving out any player that won or lost every game: its place is known only as a bound.
pub fn ratings(count: usize, pairings: &[Pairing]) -> Option<Vec<Elo>> {
    let pairings = with_finite_gaps(count, pairings)?;
    let (ratings, inverse) = fit(count, &pairings);
    let (mut totals, mut opponents) = (vec![Games::default(); count], vec![0.0; count]);
    for &(Pairing { players, games, .. }, _) in &pairings {
        for (player, games) in players.into_iter().zip([games, games.reversed()]) {
            totals[player] += games;
            opponents[player] += 1.0;
        }
    }
    let mut anchors: Vec<usize> = (0..count).filter(|&player| totals[player].score().fract() > 0.0).collect();
    if anchors.len() < 2 {
        anchors = (0..count).collect();
    }
    let from_mean = |values: &[f64], player: usize| {
        values[player] - anchors.iter().map(|&anchor| values[anchor]).sum::<f64>() / anchors.len() as f64
    };
    // How far one more point for each player would move each rating.
    let effects: Matrix = inverse.iter().map(|row| (0..count).map(|player| from_mean(row, player)).collect()).collect();
    let rate = |player: usize| {
        let (mut own, mut others) = (0.0, 0.0);
        for (pairing, _) in &pairings {
            let [first, second] = pairing.players;
            // Results that have not been seen are still possible. A variance of one point for each player in all gives
            // a run of draws about the width of its exact interval.
            let unseen = f64::midpoint(1.0 / opponents[first], 1.0 / opponents[second]);
            let effect = effects[first][player] - effects[second][player];
            *(if pairing.players.contains(&player) { &mut own } else { &mut others }) +=
                (Z_95 * effect).powi(2) * (pairing.variance(pairing.expected_score(&ratings)) + unseen);
        }
        // On a one-sided result the normal approximation is far too wide toward the field, so an exact bound caps it.
        let weight = if anchors.contains(&player) { 1.0 - 1.0 / anchors.len() as f64 } else { 1.0 };
        let [below, above] = totals[player].score_bounds().map(|score| {
            let exact = weight * (performance(player, score, &ratings, &pairings) - ratings[player]);
            if score.fract() == 0.0 { f64::INFINITY } else { (exact.powi(2).min(own) + others).sqrt() }
        });
        // A rounding error must not print as -0.0.
        let estimate = Some(from_mean(&ratings, player)).filter(|it| it.abs() > 1e-9).unwrap_or(0.0);
        let [estimate, low, high] = [estimate, estimate - below, estimate + above].map(|units| ELO_PER_UNIT * units);
        Elo { estimate, low, high }
    };
    Some((0..count).map(rate).collect())
}

/// The rating at which `player` would be expected to make `score` against its opponents.
fn performance(player: usize, score: f64, ratings: &[f64], pairings: &[(Pairing, f64)]) -> f64 {
    let own = pairings.iter().filter(|(pairing, _)| pairing.players.contains(&player));
    let opposition: Vec<(f64, f64)> = own
        .map(|(it, _)| (it.games.count() as f64, ratings[it.players[usize::from(it.players[0] == player)]]))
        .collect();
    bisect(ratings[player] - 30.0, ratings[player] + 30.0, |rating| {
        opposition.iter().map(|(games, other)| games * (logistic(rating - other) - score)).sum::<f64>() < 0.0
    })
}

fn logistic(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// The pairings that have games, each with the part of a draw that is added to it.
///
/// Two groups are infinitely far apart if one took no point from the other, so the pairings between them get a share.
fn with_finite_gaps(count: usize, pairings: &[Pairing]) -> Option<Vec<(Pairing, f64)>> {
    let played = || pairings.iter().filter(|pairing| pairing.games.count() > 0);
    let chains = |is_link: fn(Games) -> bool| {
        let mut linked = vec![vec![false; count]; count];
        for &Pairing { players: [first, second], games, .. } in played() {
            (linked[first][second], linked[second][first]) = (is_link(games), is_link(games.reversed()));
        }
        for (middle, from) in (0..count).flat_map(|middle| (0..count).map(move |from| (middle, from))) {
            if linked[from][middle] {
                linked[from] = linked[from].iter().zip(&linked[middle]).map(|(own, onward)| own | onward).collect();
            }
        }
        linked
    };
    let took_points = chains(|games| games.points() > 0.0);
    let is_apart = |&Pairing { players: [a, b], .. }: &Pairing| !(took_points[a][b] && took_points[b][a]);
    let gaps_of = |player| played().filter(|it| it.players.contains(&player) && is_apart(it)).count();
    let gaps: Vec<usize> = (0..count).map(gaps_of).collect();
    let share =
        |it: &Pairing| if is_apart(it) { 1.0 / gaps[it.players[0]].max(gaps[it.players[1]]) as f64 } else { 0.0 };
    chains(|_| true)[0].iter().all(|&is_linked| is_linked).then(|| played().map(|it| (*it, share(it))).collect())
}

/// Newton's method. It also returns the inverse of the information matrix.
fn fit(count: usize, pairings: &[(Pairing, f64)]) -> (Vec<f64>, Matrix) {
    let (mut ratings, mut inverse) = (vec![0.0; count], Matrix::new());
    for _ in 0..500 {
        // Only differences are known. The ones fix the sum of the ratings, and so make the matrix invertible.
        let (mut surplus, mut information) = (vec![0.0; count], vec![vec![1.0; count]; count]);
        for (pairing, draws) in pairings {
            let (games, expected) = (pairing.games.count() as f64 + draws, pairing.expected_score(&ratings));
            let [first, second] = pairing.players;
            for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                surplus[own] += sign * (pairing.games.points() + draws / 2.0 - games * expected);
                information[own][own] += games * expected * (1.0 - expected);
                information[own][other] -= games * expected * (1.0 - expected);
            }
        }
        inverse = invert(information);
        let steps: Vec<f64> = inverse.iter().map(|row| row.iter().zip(&surplus).map(|(a, b)| a * b).sum()).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        ratings.iter_mut().zip(steps).for_each(|(rating, step)| *rating += step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }
    (ratings, inverse)
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no choice of pivots.
fn invert(mut matrix: Matrix) -> Matrix {
    for index in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[index][index], 1.0);
        let pivot_row: Vec<f64> = matrix[index].iter().map(|value| value / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, other)| *value -= factor * other);
        }
        matrix[index] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRENGTHS: [f64; 4] = [-90.0, -20.0, 10.0, 100.0];
    const ROUND_ROBIN: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

    /// Most games are drawn, and some openings are won by one colour whoever plays it.
    fn simulate(players: [usize; 2], pairs: u32, random: &mut fastrand::Rng) -> Pairing {
        const UNFAIR: f64 = 0.1;
        let score = 1.0 / (1.0 + 10_f64.powf((STRENGTHS[players[1]] - STRENGTHS[players[0]]) / 400.0));
        let lead = (2.0 * score - 1.0) / (1.0 - UNFAIR);
        let (wins, losses) = (0.08 + lead.max(0.0), 0.08 + (-lead).max(0.0));
        let mut pairing = Pairing { players, ..Pairing::default() };
        for _ in 0..pairs {
            let game = |draw: f64| usize::from(draw < wins) + usize::from(draw < 1.0 - losses);
            let half_points = if random.f64() < UNFAIR { [2, 0] } else { [random.f64(), random.f64()].map(game) };
            pairing.pairs.0[half_points[0] + half_points[1]] += 1;
            for half in half_points {
                pairing.games +=
                    Games { wins: (half == 2).into(), losses: (half == 0).into(), draws: (half == 1).into() };
            }
        }
        pairing
    }

    #[test]
    fn simulated_players_get_their_strength_within_the_interval() {
        let mut random = fastrand::Rng::with_seed(19);
        for (schedule, pairs) in [(6, 5), (6, 20), (6, 156), (3, 5), (3, 20), (3, 156)] {
            let (mut covered, mut mean_errors) = (0, [0.0; 4]);
            for _ in 0..500 {
                let pairings = ROUND_ROBIN[..schedule].iter().map(|&players| simulate(players, pairs, &mut random));
                for (player, elo) in ratings(4, &pairings.collect::<Vec<_>>()).unwrap().into_iter().enumerate() {
                    covered += u32::from((elo.low..=elo.high).contains(&STRENGTHS[player]));
                    mean_errors[player] += (elo.estimate - STRENGTHS[player]) / 500.0;
                }
            }
            let coverage = f64::from(covered) / 2000.0;
            println!("{schedule} pairings of {pairs} pairs: {coverage:.3} covered, mean errors {mean_errors:.1?}");
            assert!(coverage > 0.935 && (pairs < 100 || coverage < 0.97));
            assert!(mean_errors.iter().all(|error| error.abs() < 1.0 + 100.0 / f64::from(pairs)));
        }
    }

    fn pairing(players: [usize; 2], wins: u64, losses: u64) -> Pairing {
        Pairing { players, games: Games { wins, losses, draws: 0 }, pairs: Pairs::default() }
    }

    #[test]
    fn the_intervals_hold_in_an_uneven_field() {
        const STRENGTHS: [f64; 4] = [100.0, -500.0, 0.0, 400.0];
        let mut random = fastrand::Rng::with_seed(19);
        for (schedule, games) in [(6, 4), (6, 20), (6, 200), (3, 4), (3, 20), (3, 200)] {
            let mut covered = 0;
            for _ in 0..250 {
                let pairings = ROUND_ROBIN[..schedule].iter().map(|&[first, second]| {
                    let score = logistic((STRENGTHS[first] - STRENGTHS[second]) / ELO_PER_UNIT);
                    let wins = (0..games).filter(|_| random.f64() < score).count() as u64;
                    pairing([first, second], wins, games - wins)
                });
                let rated: Vec<_> =
                    ratings(4, &pairings.collect::<Vec<_>>()).unwrap().into_iter().zip(STRENGTHS).collect();
                let anchors: Vec<f64> =
                    rated.iter().filter(|it| (it.0.high - it.0.low).is_finite()).map(|it| it.1).collect();
                let mean = if anchors.len() < 2 { 0.0 } else { anchors.iter().sum::<f64>() / anchors.len() as f64 };
                covered +=
                    rated.iter().filter(|(elo, strength)| (elo.low..=elo.high).contains(&(strength - mean))).count();
            }
            println!("{schedule} pairings of {games} games: {covered} of 1000 covered");
            assert!(covered > 930);
        }
    }

    #[test]
    fn a_clean_sweep_gets_its_exact_bound() {
        let ratings = ratings(3, &[pairing([0, 1], 2, 2), pairing([0, 2], 4, 0), pairing([1, 2], 4, 0)]).unwrap();
        let exact = pairing([2, 0], 0, 8).elo();
        assert!(exact.high < 0.0 && (ratings[2].high - exact.high).abs() < 0.01, "{ratings:?}");
    }

    #[test]
    fn a_gauntlet_keeps_the_differences_of_its_matches() {
        let pairings = [pairing([0, 1], 30, 10), pairing([0, 2], 1, 9)];
        let ratings = ratings(3, &pairings).unwrap();
        for pairing in pairings {
            let difference = ratings[0].estimate - ratings[pairing.players[1]].estimate;
            assert!((difference - pairing.elo().estimate).abs() < 1e-6);
        }
        assert!(ratings.iter().map(|elo| elo.estimate).sum::<f64>().abs() < 1e-6);
    }

    #[test]
    fn a_player_without_a_point_hardly_moves_the_others() {
        let sound = pairing([0, 1], 30, 10);
        let ratings = ratings(3, &[sound, pairing([0, 2], 40, 0), pairing([1, 2], 40, 0)]).unwrap();
        assert!((ratings[0].estimate - sound.elo().estimate / 2.0).abs() < 3.0 && ratings[0].low > 0.0, "{ratings:?}");
        assert!(ratings[2].low == f64::NEG_INFINITY && ratings[2].high < ratings[1].low, "{ratings:?}");
    }

    #[test]
    fn players_who_are_not_linked_have_no_ratings() {
        assert_eq!(ratings(4, &[pairing([0, 1], 1, 1), pairing([1, 2], 0, 0), pairing([2, 3], 1, 1)]), None);
    }
}
