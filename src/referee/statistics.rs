//! Logistic Elo and the sequential probability ratio test, over pairs of games.
//!
//! The two games of an opening are not independent, so the pair is the unit that varies, except in
//! the interval of a small or one-sided result.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

/// The two-sided 95% point of the normal distribution.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The normal approximation needs this many pairs on each side of the mean.
const ENOUGH_PAIRS: f64 = 30.0;

/// One player's results.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, derive_more::Display, derive_more::AddAssign)]
#[display("+{wins} -{losses} ={draws}")]
pub struct Games {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

impl Games {
    pub fn count(self) -> u64 {
        self.wins + self.losses + self.draws
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The mean score, from 0 to 1.
    pub fn score(self) -> f64 {
        if self.count() == 0 { 0.5 } else { self.points() / self.count() as f64 }
    }

    /// The opponent's results.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// A 95% interval that holds for any number of games.
    pub fn score_bounds(self) -> [f64; 2] {
        [self.lower_bound(), 1.0 - self.reversed().lower_bound()]
    }

    /// Gaffke's 97.5% lower bound on the score: that quantile of the mean of these games and one more loss, under
    /// flat Dirichlet weights. It is above a half just when the sign test says so, and with no draws it is Clopper
    /// and Pearson's bound. The quantile comes from Barndorff-Nielsen's saddlepoint formula.
    fn lower_bound(self) -> f64 {
        let worse = Self { losses: self.losses + 1, ..self };
        bisect(0.0, worse.score(), |mean| {
            let cells = [(0.0, worse.losses), (0.5, worse.draws), (1.0, worse.wins)];
            let cells = cells.map(|(value, count)| (value - mean, count as f64));
            let (tilt, log_likelihood) = fit(&cells, mean);
            let curvature: f64 =
                cells.iter().map(|(offset, count)| count * (offset / (1.0 + tilt * offset)).powi(2)).sum();
            let root = (-2.0 * log_likelihood).sqrt();
            root + (tilt * curvature.sqrt() / root).ln() / root > Z_95
        })
    }
}

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// Each kind of pair as its mean score, from 0 to 1, and its count.
    pub fn cells(self) -> [(f64, f64); 5] {
        std::array::from_fn(|index| (index as f64 / 4.0, self.0[index] as f64))
    }
}

/// An Elo difference and its 95% interval. A score of 0% or 100% is an infinite difference.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Elo {
    /// `games` may include some whose pair is not complete.
    pub fn of_games(games: Games, pairs: Pairs) -> Self {
        let (score, cells) = (games.score(), pairs.cells());
        let beyond = |sign: f64| cells.iter().filter(move |cell| sign * (cell.0 - score) > 0.0).map(|cell| cell.1);
        let (low, high) = if beyond(-1.0).sum::<f64>().min(beyond(1.0).sum()) >= ENOUGH_PAIRS {
            let variance: f64 = cells.iter().map(|(value, count)| count * (value - score).powi(2)).sum();
            let margin = Z_95 * variance.sqrt() / pairs.count() as f64;
            (score - margin, score + margin)
        } else {
            games.score_bounds().into()
        };
        Self { estimate: elo(score), low: elo(low), high: elo(high) }
    }

    /// A level pair counts as two draws, which says as much about the difference as a win and a loss do.
    pub fn of_pairs(pairs: Pairs) -> Self {
        let [lost, half_lost, level, half_won, won] = pairs.0;
        let draws = half_lost + 2 * level + half_won;
        Self::of_games(Games { wins: half_won + 2 * won, losses: half_lost + 2 * lost, draws }, pairs)
    }
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// A test of "the difference is `elo0`" (H0) against "it is `elo1`" (H1).
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratio that decides: ln 19, for a 5% chance of each kind of error.
    pub const BOUND: f64 = 2.944_438_979_166_440_3;

    pub fn log_likelihood_ratio(self, pairs: Pairs) -> f64 {
        if pairs == Pairs::default() {
            return 0.0;
        }
        log_likelihood(pairs, expected_score(self.elo1)) - log_likelihood(pairs, expected_score(self.elo0))
    }

    /// The hypothesis to accept, once there is enough evidence.
    pub fn verdict(self, pairs: Pairs) -> Option<Hypothesis> {
        let ratio = self.log_likelihood_ratio(pairs);
        (ratio.abs() >= Self::BOUND).then_some(if ratio > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 })
    }

    /// The bounds, the ratio and the verdict, for people.
    pub fn standing(self, pairs: Pairs) -> String {
        let verdict = match self.verdict(pairs) {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        };
        let (ratio, bound) = (self.log_likelihood_ratio(pairs), Self::BOUND);
        format!("{},{}: LLR {ratio:.2} (-{bound:.2}, {bound:.2}), {verdict}", self.elo0, self.elo1)
    }
}

/// The log-likelihood, up to a constant, of the likeliest distribution of pairs whose mean is `mean`.
fn log_likelihood(pairs: Pairs, mean: f64) -> f64 {
    // No result is impossible just because it has not been seen.
    fit(&pairs.cells().map(|(value, count)| (value - mean, count.max(1e-3))), mean).1
}

/// The likeliest distribution with this mean is the observed one divided by `1 + tilt * offset`, for the one tilt that
/// fits. Takes each value's offset from the mean with its count, and returns the tilt and the log-likelihood ratio.
fn fit(cells: &[(f64, f64)], mean: f64) -> (f64, f64) {
    let excess = |tilt: f64| cells.iter().map(|(offset, count)| count * offset / (1.0 + tilt * offset)).sum::<f64>();
    let tilt = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| excess(tilt) > 0.0);
    (tilt, cells.iter().map(|(offset, count)| -count * (tilt * offset).ln_1p()).sum())
}

/// The greatest value in the range that `is_low`.
pub fn bisect(mut low: f64, mut high: f64, is_low: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if is_low(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bound = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        let (elo0, elo1) = text
            .split_once(',')
            .and_then(|(elo0, elo1)| bound(elo0).zip(bound(elo1)))
            .context("the form is ELO0,ELO1, such as 0,5, with each from -1000 to 1000")?;
        ensure!(elo0 < elo1, "ELO0 must be less than ELO1");
        Ok(Self { elo0, elo1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_equal_those_of_fastchess() {
        for (pairs, bounds, expected) in
            [([223, 9863, 21279, 10037, 246], "0.5,2.5", -3.07), ([871, 26175, 55983, 26678, 821], "0,2", -4.98)]
        {
            let sprt: Sprt = bounds.parse().unwrap();
            let ratio = sprt.log_likelihood_ratio(Pairs(pairs));
            assert!((ratio - expected).abs() < 0.005, "{ratio}");
            assert_eq!(sprt.verdict(Pairs(pairs)), Some(Hypothesis::H0));
        }
    }

    #[test]
    fn a_few_lucky_pairs_decide_nothing() {
        let sprt = Sprt { elo0: 0.0, elo1: 10.0 };
        for pairs in [[0; 5], [0, 0, 0, 0, 5], [0, 0, 20, 0, 0], [0, 0, 0, 10, 0], [5, 0, 0, 0, 0]] {
            assert_eq!(sprt.verdict(Pairs(pairs)), None, "{pairs:?}");
        }
    }

    #[test]
    fn the_test_errs_about_once_in_twenty() {
        let mut random = fastrand::Rng::with_seed(7);
        // The pairs below score 55% on average, which is 34.9 Elo.
        let sprt = Sprt { elo0: 0.0, elo1: 34.9 };
        let mut run = || {
            let mut pairs = Pairs::default();
            loop {
                pairs.0[[0, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4][random.usize(..20)]] += 1;
                if let Some(verdict) = sprt.verdict(pairs) {
                    return verdict;
                }
            }
        };
        let errors = (0..400).filter(|_| run() == Hypothesis::H0).count();
        assert!((8..=45).contains(&errors), "{errors}");
    }

    #[test]
    fn a_long_match_takes_its_interval_from_the_pairs() {
        // The mean is 0.55 and the variance of a pair 0.0475, so the margin is 1.96 * sqrt(0.0475 / 100).
        let Elo { estimate, low, high } = Elo::of_pairs(Pairs([5, 10, 50, 30, 5]));
        assert_eq!([estimate, low, high].map(|elo| (elo * 10.0).round()), [349.0, 51.0, 652.0]);
    }

    fn interval(wins: u64, losses: u64, draws: u64) -> Elo {
        Elo::of_games(Games { wins, losses, draws }, Pairs::default())
    }

    #[test]
    fn a_small_result_is_significant_just_when_the_sign_test_says_so() {
        for (wins, losses) in (0..=40).flat_map(|wins| (0..=wins).map(move |losses| (wins, losses))) {
            let choose = |k| (0..k).map(|i| (wins + losses - i) as f64 / (i + 1) as f64).product::<f64>();
            let tail = (0..=losses).map(choose).sum::<f64>() / 2_f64.powi((wins + losses) as i32);
            for draws in [0, 7, 1000] {
                assert_eq!(interval(wins, losses, draws).low > 0.0, tail < 0.025, "+{wins} -{losses} ={draws}");
                assert_eq!(interval(losses, wins, draws).high < 0.0, tail < 0.025, "+{losses} -{wins} ={draws}");
            }
        }
        assert!(Elo::of_pairs(Pairs([0, 0, 0, 0, 5])).low > 0.0);
        assert!(Elo::of_games(Games { wins: 2, losses: 8, draws: 0 }, Pairs([3, 0, 2, 0, 0])).high > 0.0);
    }

    #[test]
    fn small_intervals_are_clopper_and_pearsons() {
        let assert_scores = |Elo { low, high, .. }, exact: [f64; 2]| {
            let scores = [low, high].map(expected_score);
            assert!(scores.iter().zip(exact).all(|(score, exact)| (score - exact).abs() < 0.002), "{scores:?}");
        };
        assert_scores(interval(10, 0, 0), [0.6915, 1.0]);
        assert_scores(interval(2, 8, 0), [0.0252, 0.5561]);
        assert_scores(interval(30, 10, 0), [0.5880, 0.8731]);
        // Games that were not drawn could still be 1 - 0.025^(1/20) of all.
        assert_scores(interval(0, 0, 20), [0.4158, 0.5842]);
        assert_eq!([interval(0, 0, 0).low, interval(1, 0, 0).high], [f64::NEG_INFINITY, f64::INFINITY]);
    }
}
