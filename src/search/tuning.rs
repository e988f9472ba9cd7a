//! Every number that steers the search, in one place.

/// One number, as `crownhead tune` sees it.
#[cfg(feature = "tools")]
#[derive(Clone, Copy)]
pub struct Knob {
    pub name: &'static str,
    pub value: i32,
    /// A change that is large enough to matter.
    pub step: i32,
}

macro_rules! tuning {
    ($($(#[doc = $doc:literal])+ $name:ident = $value:literal, step $step:literal;)+) => {
        /// Margins are in hundredths of a man, and reductions in 256ths of a ply.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct Tuning {
            $($(#[doc = $doc])+ pub $name: i32,)+
        }

        impl Tuning {
            pub const BEST: Self = Self { $($name: $value,)+ };
        }

        #[cfg(feature = "tools")]
        impl Tuning {
            const COUNT: usize = [$($value,)+].len();
            pub const KNOBS: [Knob; Self::COUNT] = [$(Knob { name: stringify!($name), value: $value, step: $step },)+];

            /// Takes the numbers in the order of `KNOBS`.
            pub fn from_values([$($name,)+]: [i32; Self::COUNT]) -> Self {
                Self { $($name,)+ }
            }
        }
    };
}

tuning! {
    /// Half the width of the first window around the last iteration's score.
    aspiration = 8, step 5;
    /// A node is cut if its evaluation is this far above beta...
    standing_margin = 19, step 10;
    /// ...and this much more for each ply of depth...
    standing_margin_per_ply = 17, step 5;
    /// ...and this much more if a capture is threatened.
    standing_margin_threatened = 50, step 20;
    /// A node is cut if a shallow search is this far above beta for each ply of depth.
    probe_margin = 7, step 2;
    /// A step is skipped if its prior is this far below the best...
    unlikely_prior = 285, step 80;
    /// ...and this much more for each ply of depth.
    unlikely_prior_per_ply = 160, step 30;
    /// Steps that force nothing are skipped if the evaluation is this far below alpha for each ply of depth.
    futile_margin = 7, step 3;
    /// The reduction of every step but the first.
    reduction = 235, step 100;
    /// Times the logarithms of the depth and of the step's place in the order.
    reduction_late = 100, step 40;
    /// For each unit of prior below the best.
    reduction_unlikely = 235, step 60;
    /// For each man that the evaluation is below alpha.
    reduction_behind = 190, step 200;
    /// Taken off on the principal variation.
    reduction_open = 430, step 120;
    /// The weight of history beside the prior, in 256ths.
    history_weight = 38, step 6;
    /// A cut adds this to a step's history for each ply of depth.
    history_bonus = 110, step 80;
}
