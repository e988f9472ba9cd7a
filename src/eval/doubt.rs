//! How far a search is likely to move an evaluation, as the network foresees it.

use super::network::PRIOR_UNIT;

/// The likely error of an evaluation, in sixteenths of the usual one. It fits seven bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Doubt(pub u8);

impl Doubt {
    pub const USUAL: Self = Self(16);

    /// `doublings` is the network's output, in `PRIOR_UNIT`s. Between whole ones the growth is linear.
    #[inline(always)]
    pub fn from_doublings(doublings: i32) -> Self {
        let above_least = (doublings + 4 * PRIOR_UNIT).clamp(0, 7 * PRIOR_UNIT - 1);
        Self((((PRIOR_UNIT + above_least % PRIOR_UNIT) << (above_least / PRIOR_UNIT)) / PRIOR_UNIT) as u8)
    }

    /// The way back, in sixteenths.
    #[inline(always)]
    pub fn doublings(self) -> i32 {
        let whole = (self.0 | 1).ilog2() as i32;
        16 * (whole - 5) + (i32::from(self.0) << 4 >> whole)
    }

    pub fn multiple(self) -> f64 {
        f64::from(self.0) / f64::from(Self::USUAL.0)
    }

    /// What `margin`, which suits the usual doubt, becomes under this one.
    #[inline(always)]
    pub fn scale(self, margin: i32) -> i32 {
        margin * i32::from(self.0) / i32::from(Self::USUAL.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_of_output_doubles_a_margin_within_limits() {
        let margin = |units: i32| Doubt::from_doublings(units * PRIOR_UNIT).scale(16);
        assert_eq!([-1000, -4, -1, 0, 1, 2, 1000].map(margin), [1, 1, 8, 16, 32, 64, 127]);
        assert_eq!([1, 8, 16, 24, 32].map(|doubt| Doubt(doubt).doublings()), [-64, -16, 0, 8, 16]);
    }
}
