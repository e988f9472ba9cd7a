//! Compiling a piece of the builder for the best instructions that the processor has.

/// That reaches only as far as inlining does, so what `$body` calls is `#[inline(always)]`.
macro_rules! accelerated {
    ($body:expr) => {
        $crate::cpu::with_best_cpu!(|cpu| $crate::cpu::Instructions::run(
            cpu,
            #[inline(always)]
            || $body
        ))
    };
}
pub(super) use accelerated;
