//! The numbers that `crownhead tune` can change, under these names. Depth limits, the root's
//! reductions and the use of time are constants beside their code.

/// One number, as `crownhead tune` sees it.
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
    /// Half the width of the first aspiration window around the last iteration's score.
    aspiration = 7, step 5;
    /// Reverse futility pruning cuts a node if its evaluation is this far above beta...
    rfp_margin = 2, step 10;
    /// ...and this much more for each ply of depth...
    rfp_margin_per_ply = 0, step 5;
    /// ...and this much more, times the doubt...
    rfp_doubt = 6, step 6;
    /// ...and this much more for each ply of depth, times the doubt...
    rfp_doubt_per_ply = 9, step 3;
    /// ...and this much more if a capture is threatened.
    rfp_margin_threatened = 35, step 20;
    /// ProbCut cuts a node if a shallow search is this far above beta for each ply of depth...
    probcut_margin = 3, step 2;
    /// ...and this much more, times the doubt.
    probcut_doubt = 4, step 1;
    /// Late move pruning skips a step if its prior is this far below the best...
    lmp_prior = 270, step 80;
    /// ...and this much more for each ply of depth.
    lmp_prior_per_ply = 175, step 30;
    /// Futility pruning skips steps that force nothing if the evaluation is this far below alpha for each ply...
    futility_margin = 8, step 3;
    /// ...and this much more, times the doubt.
    futility_doubt = 4, step 2;
    /// The late move reduction of every step but the first.
    reduction = 0, step 100;
    /// Times the logarithms of the depth and of the step's place in the order.
    lmr_late = 310, step 40;
    /// For each unit of prior below the best...
    lmr_unlikely = 125, step 60;
    /// ...and this much more or less, times the logarithm of a quarter of the depth.
    lmr_unlikely_deep = 50, step 40;
    /// Taken off for each doubling of the doubt.
    lmr_doubt = 120, step 60;
    /// For the step of a king.
    lmr_king = 100, step 100;
    /// For each man that the evaluation is below alpha.
    lmr_behind = 800, step 200;
    /// Taken off for a step that forces a capture.
    lmr_forcing = 180, step 120;
    /// Taken off on the principal variation.
    lmr_pv = 295, step 120;
    /// The weight of history beside the prior, in 256ths.
    history_weight = 11, step 6;
    /// A cut adds this to a step's history for each ply of depth.
    history_bonus = 200, step 80;
    /// A reduction for an evaluation that is just below alpha, and as much less for one just above it.
    lmr_close = 260, step 80;
    /// A shallower entry of the table cuts a node if it is this far outside the window, and again for each missing ply.
    table_margin = 6, step 3;
    /// A move is singular if every other is this much worse...
    singular_margin = 0, step 4;
    /// ...and this much more, times the doubt.
    singular_doubt = 3, step 4;
    /// A side is sacrificing only if its evaluation is this far behind...
    sacrifice_margin = 60, step 30;
    /// ...and, unless it is in a combination, the node has this depth.
    sacrifice_depth = 5, step 1;
    /// From this depth of the root on, every short series of shots is tried.
    forcing_depth = 9, step 2;
    /// A position of five pieces is looked up if it has this depth...
    probe_depth_built_in = 0, step 1;
    /// ...and one of more, which is slower to find, if it has this.
    probe_depth = 2, step 1;
}
