//! Every number that steers the search, in one place.

macro_rules! tuning {
    ($($(#[doc = $doc:literal])+ $name:ident = $value:literal, step $step:literal;)+) => {
        /// Margins are in hundredths of a man, and reductions in 256ths of a ply.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct Tuning {
            $($(#[doc = $doc])+ pub $name: i32,)+
        }

        impl Tuning {
            pub const BEST: Self = Self { $($name: $value,)+ };

            /// Each number with its name, and a change that is large enough to matter.
            #[cfg(feature = "tools")]
            pub fn knobs(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)+]
            }
        }
    };
}

tuning! {
    /// Half the width of the first window around the last iteration's score.
    aspiration = 10, step 3;
    /// A node is cut if its evaluation is this far above beta...
    standing_margin = 8, step 6;
    /// ...and this much more for each ply of depth...
    standing_margin_per_ply = 14, step 4;
    /// ...and this much more if a capture is threatened.
    standing_margin_threatened = 25, step 12;
    /// A node is cut if a shallow search is this far above beta...
    probe_margin = 10, step 8;
    /// ...and this much more for each ply of depth.
    probe_margin_per_ply = 4, step 2;
    /// Near the horizon, a step is skipped if its prior is this far below the best...
    unlikely_prior = 500, step 120;
    /// ...and this much more for each ply of depth.
    unlikely_prior_per_ply = 250, step 60;
    /// The reduction of every step but the first.
    reduction = 100, step 60;
    /// Times the logarithms of the depth and of the step's place in the order.
    reduction_late = 110, step 25;
    /// For each unit of prior below the best.
    reduction_unlikely = 70, step 25;
    /// For each man that the evaluation is below alpha.
    reduction_behind = 200, step 80;
    /// Taken off on the principal variation.
    reduction_open = 200, step 80;
    /// Taken off for a step that forces a capture.
    reduction_forcing = 100, step 80;
    /// The weight of history beside the prior, in 256ths.
    history_weight = 8, step 3;
    /// A cut adds this to a step's history for each ply of depth.
    history_bonus = 200, step 60;
    /// Quiescence tries sacrifices unless the evaluation is this far below alpha.
    shot_margin = 60, step 25;
    /// Quiescence tries a sacrifice unless its prior is this far below the best.
    shot_prior = 200, step 100;
}
