//! How likely each step of a position is to be best, in a form small enough to remember.

/// For each step, in the order of the legal moves, how far its prior is below the best one's.
/// The unit is [`PRIOR_UNIT`](super::network::PRIOR_UNIT). Each takes four bits, and small gaps
/// are kept more exactly than large ones.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Priors(pub u64);

const LEVELS: usize = 16;
/// The steps that fit. Any more, which only a crowd of kings has, get a middling prior.
const CAPACITY: usize = 16;
const MIDDLING_LEVEL: u64 = 4;
const GAP_STEP: usize = 8;

/// Level n stands for a gap of `GAP_STEP` × n².
static LEVEL_OF_GAP: [u8; LEVELS * LEVELS] = {
    let mut table = [0; LEVELS * LEVELS];
    let mut gap = 0;
    while gap < table.len() {
        let nearest = (4 * gap).isqrt().div_ceil(2);
        table[gap] = if nearest < LEVELS { nearest as u8 } else { LEVELS as u8 - 1 };
        gap += 1;
    }
    table
};

impl Priors {
    /// Every step is as likely as any other.
    pub const EVEN: Self = Self(0);

    #[inline(always)]
    pub fn new(priors: &[i32]) -> Self {
        let best = priors.iter().copied().max().unwrap_or(0);
        let mut packed = 0;
        for (index, prior) in priors[..priors.len().min(CAPACITY)].iter().enumerate() {
            let level = LEVEL_OF_GAP[((best - prior) as usize / GAP_STEP).min(LEVEL_OF_GAP.len() - 1)];
            packed |= u64::from(level) << (4 * index);
        }
        Self(packed)
    }

    #[inline(always)]
    pub fn gap(self, index: usize) -> i32 {
        let level = if index < CAPACITY { self.0 >> (4 * index) & 15 } else { MIDDLING_LEVEL };
        (GAP_STEP as u64 * level * level) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_kept_to_the_nearest_level() {
        let priors = Priors::new(&[-30, 100, 68, 92, -700, -90_000]);
        assert_eq!([0, 1, 2, 3, 4, 5].map(|index| priors.gap(index)), [128, 0, 32, 8, 800, 1800]);
    }
}
