//! Evening out the time that a player uses under `--movetime`.
//!
//! Engines read the same request differently: one stops early between depths, another overshoots, a third
//! answers forced moves at once. The account changes the request until the measured average is the target.

use std::time::Duration;

/// A surplus or a debt is spread over about this many moves at first.
const HORIZON: f64 = 40.0;
/// Each move adds this, so that a long match does not undo a player's own spreading of time within a game.
const HORIZON_GROWTH: f64 = 0.1;

/// A new player is trusted to use what it is asked to, with the weight of this many moves.
const TRUST: f64 = 10.0;

/// One side's account, for the whole match. Times are in units of the target.
#[derive(Debug)]
pub struct Account {
    target: Duration,
    /// Time due and not used yet; negative for a debt.
    balance: f64,
    horizon: f64,
    asked: f64,
    used: f64,
}

impl Account {
    /// An account that takes over from `moves` earlier moves, which took `time` in all.
    pub fn new(target: Duration, moves: u64, time: Duration) -> Self {
        let (balance, horizon) =
            (moves as f64 - time.div_duration_f64(target), HORIZON + HORIZON_GROWTH * moves as f64);
        Self { target, balance, horizon, asked: TRUST, used: TRUST }
    }

    /// The time to ask for next, in whole milliseconds.
    pub fn request(&self) -> Duration {
        // The bounds keep one stalled move, or a run of instant ones, from distorting the moves that follow.
        let habit = (self.asked / self.used).clamp(0.1, 4.0);
        let repayment = (1.0 + self.balance / self.horizon).clamp(0.5, 2.0);
        let milliseconds = self.target.as_secs_f64() * 1e3 * habit * repayment;
        Duration::from_millis(milliseconds.round().max(1.0) as u64)
    }

    pub fn charge(&mut self, asked: Duration, used: Duration) {
        let used = used.div_duration_f64(self.target);
        self.balance += 1.0 - used;
        self.horizon += HORIZON_GROWTH;
        self.asked += asked.div_duration_f64(self.target);
        self.used += used;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TARGET: Duration = Duration::from_millis(20);

    /// The time used in 2,000 moves as a share of the time due, if `share` of each request is used.
    fn usage(mut account: Account, mut share: impl FnMut(u32) -> f64) -> f64 {
        let mut total = Duration::ZERO;
        for index in 0..2000 {
            let asked = account.request();
            let used = asked.mul_f64(share(index));
            account.charge(asked, used);
            total += used;
        }
        total.div_duration_f64(TARGET * 2000)
    }

    #[test]
    fn every_habit_ends_at_the_target() {
        let mut random = fastrand::Rng::with_seed(1);
        let habits: [&mut dyn FnMut(u32) -> f64; 6] = [
            &mut |_| 1.0,
            &mut |_| 0.4,
            &mut |_| 3.0,
            &mut |index| if index % 4 == 0 { 0.0 } else { 1.0 },
            &mut |index| if index % 60 < 25 { 0.0 } else { 1.0 },
            &mut |_| 4.0 * random.f64().powi(3),
        ];
        for (index, habit) in habits.into_iter().enumerate() {
            let usage = usage(Account::new(TARGET, 0, Duration::ZERO), habit);
            assert!((usage - 1.0).abs() < 0.01, "habit {index} used {usage}");
        }
    }

    #[test]
    fn an_earlier_debt_is_repaid() {
        let usage = usage(Account::new(TARGET, 1000, TARGET * 1200), |_| 1.0);
        assert!((usage - 0.9).abs() < 0.005, "{usage}");
    }
}
