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
    aspiration = 5, step 5;
    /// A node is cut if its evaluation is this far above beta...
    standing_margin = 6, step 10;
    /// ...and this much more for each ply of depth...
    standing_margin_per_ply = 3, step 5;
    /// ...and this much more, times the doubt...
    standing_doubt = 4, step 6;
    /// ...and this much more for each ply of depth, times the doubt...
    standing_doubt_per_ply = 7, step 3;
    /// ...and this much more if a capture is threatened.
    standing_margin_threatened = 55, step 20;
    /// A node is cut if a shallow search is this far above beta for each ply of depth...
    probe_margin = 2, step 2;
    /// ...and this much more, times the doubt.
    probe_doubt = 4, step 1;
    /// A step is skipped if its prior is this far below the best...
    unlikely_prior = 240, step 80;
    /// ...and this much more for each ply of depth.
    unlikely_prior_per_ply = 170, step 30;
    /// Steps that force nothing are skipped if the evaluation is this far below alpha for each ply of depth...
    futile_margin = 5, step 3;
    /// ...and this much more, times the doubt.
    futile_doubt = 2, step 2;
    /// The reduction of every step but the first.
    reduction = 10, step 100;
    /// Times the logarithms of the depth and of the step's place in the order.
    reduction_late = 152, step 40;
    /// For each unit of prior below the best.
    reduction_unlikely = 158, step 60;
    /// For each man that the evaluation is below alpha.
    reduction_behind = 590, step 200;
    /// Taken off for a step that forces a capture.
    reduction_forcing = 325, step 120;
    /// Taken off on the principal variation.
    reduction_open = 415, step 120;
    /// The weight of history beside the prior, in 256ths.
    history_weight = 29, step 6;
    /// A cut adds this to a step's history for each ply of depth.
    history_bonus = 171, step 80;
}
