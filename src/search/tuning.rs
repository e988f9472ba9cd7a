//! The numbers that `crownhead tune` can change, each with its name there. Depth limits, the root's
//! reductions and the use of time are constants beside their code.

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
    ($($(#[doc = $doc:literal])+ $name:ident = $value:literal, step $step:literal, knob $knob:literal;)+) => {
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
            pub const KNOBS: [Knob; Self::COUNT] = [$(Knob { name: $knob, value: $value, step: $step },)+];

            /// Takes the numbers in the order of `KNOBS`.
            pub fn from_values([$($name,)+]: [i32; Self::COUNT]) -> Self {
                Self { $($name,)+ }
            }
        }
    };
}

tuning! {
    /// Half the width of the first aspiration window around the last iteration's score.
    aspiration = 5, step 5, knob "aspiration";
    /// Reverse futility pruning cuts a node if its evaluation is this far above beta...
    rfp_margin = 6, step 10, knob "standing_margin";
    /// ...and this much more for each ply of depth...
    rfp_margin_per_ply = 3, step 5, knob "standing_margin_per_ply";
    /// ...and this much more, times the doubt...
    rfp_doubt = 4, step 6, knob "standing_doubt";
    /// ...and this much more for each ply of depth, times the doubt...
    rfp_doubt_per_ply = 7, step 3, knob "standing_doubt_per_ply";
    /// ...and this much more if a capture is threatened.
    rfp_margin_threatened = 55, step 20, knob "standing_margin_threatened";
    /// ProbCut cuts a node if a shallow search is this far above beta for each ply of depth...
    probcut_margin = 2, step 2, knob "probe_margin";
    /// ...and this much more, times the doubt.
    probcut_doubt = 4, step 1, knob "probe_doubt";
    /// Late move pruning skips a step if its prior is this far below the best...
    lmp_prior = 240, step 80, knob "unlikely_prior";
    /// ...and this much more for each ply of depth.
    lmp_prior_per_ply = 170, step 30, knob "unlikely_prior_per_ply";
    /// Futility pruning skips steps that force nothing if the evaluation is this far below alpha for each ply...
    futility_margin = 5, step 3, knob "futile_margin";
    /// ...and this much more, times the doubt.
    futility_doubt = 2, step 2, knob "futile_doubt";
    /// The late move reduction of every step but the first.
    lmr_base = 10, step 100, knob "reduction";
    /// Times the logarithms of the depth and of the step's place in the order.
    lmr_late = 152, step 40, knob "reduction_late";
    /// For each unit of prior below the best.
    lmr_unlikely = 158, step 60, knob "reduction_unlikely";
    /// For each man that the evaluation is below alpha.
    lmr_behind = 590, step 200, knob "reduction_behind";
    /// Taken off for a step that forces a capture.
    lmr_forcing = 325, step 120, knob "reduction_forcing";
    /// Taken off on the principal variation.
    lmr_pv = 415, step 120, knob "reduction_open";
    /// The weight of history beside the prior, in 256ths.
    history_weight = 29, step 6, knob "history_weight";
    /// A cut adds this to a step's history for each ply of depth.
    history_bonus = 171, step 80, knob "history_bonus";
}
