//! Logistic Elo and the sequential probability ratio test, over pairs of games.
//!
//! The two games of an opening are not independent, so the pair is the unit that varies.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

/// The two-sided 95% point of the normal distribution.
const Z_95: f64 = 1.959_963_984_540_054;

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean score, from 0 to 1.
    pub fn score(self) -> f64 {
        self.cells().iter().map(|(value, count)| value * count).sum::<f64>() / self.count() as f64
    }

    /// Each kind of pair as its mean score, from 0 to 1, and its count.
    fn cells(self) -> [(f64, f64); 5] {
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
    /// `score` is the mean of all games, which may include some whose pair is not complete.
    pub fn new(score: f64, pairs: Pairs) -> Self {
        let count = pairs.count() as f64;
        let (below, above) = if pairs.0.iter().filter(|&&count| count > 0).count() > 1 {
            let variance = pairs.cells().map(|(value, weight)| weight * (value - score).powi(2)).iter().sum::<f64>();
            let margin = Z_95 * variance.sqrt() / count;
            (margin, margin)
        } else {
            // Pairs that all ended alike have no variance, but other results could still be this frequent.
            let unseen = 1.0 - 0.025_f64.powf(1.0 / count);
            (unseen * score, unseen * (1.0 - score))
        };
        Self { estimate: elo(score), low: elo(score - below), high: elo(score + above) }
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
///
/// That distribution is the observed one divided by `1 + tilt * (value - mean)`, for the one tilt that fits.
fn log_likelihood(pairs: Pairs, mean: f64) -> f64 {
    // No result is impossible just because it has not been seen.
    let cells = pairs.cells().map(|(value, count)| (value - mean, count.max(1e-3)));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..60 {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = cells.iter().map(|(offset, count)| count * offset / (1.0 + tilt * offset)).sum();
        *(if excess > 0.0 { &mut low } else { &mut high }) = tilt;
    }
    cells.iter().map(|(offset, count)| -count * (low * offset).ln_1p()).sum()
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
    fn the_interval_comes_from_the_pairs() {
        // The mean is 0.55 and the variance of a pair 0.0475, so the margin is 1.96 * sqrt(0.0475 / 100).
        let Elo { estimate, low, high } = Elo::new(0.55, Pairs([5, 10, 50, 30, 5]));
        assert_eq!([estimate, low, high].map(|elo| (elo * 10.0).round()), [349.0, 51.0, 652.0]);
    }

    #[test]
    fn equal_pairs_are_not_certainty() {
        let even = Elo::new(0.5, Pairs([0, 0, 10, 0, 0]));
        assert_eq!([even.estimate, even.low.round(), even.high.round()], [0.0, -111.0, 111.0]);
        let sweep = Elo::new(1.0, Pairs([0, 0, 0, 0, 10]));
        assert_eq!([sweep.estimate, sweep.low.round(), sweep.high], [f64::INFINITY, 140.0, f64::INFINITY]);
        let unpaired = Elo::new(0.5, Pairs::default());
        assert_eq!([unpaired.low, unpaired.high], [f64::NEG_INFINITY, f64::INFINITY]);
    }
}
