//! Choosing machine code at run time, so that one binary is fast on new processors and runs on old ones.

use std::env;
use std::sync::LazyLock;

use anyhow::{Context, Result};

/// A set of processor instructions. Holding a value is proof that this processor has them.
pub trait Instructions: Copy + Send + Sync {
    /// Calls `hot`, compiled for these instructions. That reaches only as far as inlining does,
    /// so `hot` and what it calls are `#[inline(always)]`.
    fn run<R>(self, hot: impl FnOnce() -> R) -> R;
}

/// What every processor of the target has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Instructions for Portable {
    #[inline(always)]
    fn run<R>(self, hot: impl FnOnce() -> R) -> R {
        hot()
    }
}

/// One list serves both to find the features and to compile for them, so the two cannot differ.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_instructions {
    (#[$doc:meta] $name:ident($base:ty): $($feature:tt),+) => {
        #[$doc]
        #[derive(Clone, Copy, Debug)]
        pub struct $name($base);

        impl $name {
            fn detect(base: $base) -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(base))
            }
        }

        impl Instructions for $name {
            #[inline(always)]
            fn run<R>(self, hot: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(hot: impl FnOnce() -> R) -> R {
                    hot()
                }
                // SAFETY: only `detect` makes a value, after finding each of these features.
                unsafe { enabled(hot) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
x86_instructions! {
    /// AVX2 with its contemporaries.
    Avx2(()): "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt"
}

#[cfg(target_arch = "x86_64")]
x86_instructions! {
    /// AVX-512 with its byte instructions and VNNI, on top of [`Avx2`].
    Avx512(Avx2): "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512vl", "avx512vnni"
}

#[cfg(target_arch = "x86_64")]
impl From<Avx512> for Avx2 {
    #[inline(always)]
    fn from(cpu: Avx512) -> Self {
        cpu.0
    }
}

/// NEON, with or without the dot product of Armv8.2.
#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy, Debug)]
pub struct Neon<const HAS_DOT: bool>(());

#[cfg(target_arch = "aarch64")]
impl<const HAS_DOT: bool> Instructions for Neon<HAS_DOT> {
    #[inline(always)]
    fn run<R>(self, hot: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "dotprod")]
        fn enabled<R>(hot: impl FnOnce() -> R) -> R {
            hot()
        }
        // SAFETY: only `Cpu::present` makes a `Neon<true>`, after finding this feature.
        if HAS_DOT { unsafe { enabled(hot) } } else { hot() }
    }
}

/// One of the sets of instructions that this build has code for.
#[derive(Clone, Copy)]
pub enum Cpu {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon<false>),
    #[cfg(target_arch = "aarch64")]
    NeonDot(Neon<true>),
}

impl Cpu {
    /// What the environment asks for, or else the best that the processor has.
    pub fn requested() -> Result<Self> {
        let present = Self::present();
        let asked = env::var_os("CROWNHEAD_CPU").filter(|name| !name.is_empty());
        let Some(asked) = asked else { return Ok(present[0].1) };
        let found = present.iter().find(|(name, _)| asked.eq_ignore_ascii_case(name));
        found.map(|&(_, cpu)| cpu).with_context(|| {
            let names = Vec::from_iter(present.iter().map(|&(name, _)| name)).join(" or ");
            format!("CROWNHEAD_CPU is `{}`, but on this processor it can only be {names}", asked.display())
        })
    }

    /// The program refuses a wrong request at its start. The library has nobody to tell, and takes the best.
    #[inline(always)]
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Cpu> = LazyLock::new(|| Cpu::requested().unwrap_or_else(|_| Cpu::present()[0].1));
        *CHOSEN
    }

    /// Those that this processor has, with their names, the best first.
    fn present() -> Vec<(&'static str, Self)> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            Avx2::detect(()).and_then(Avx512::detect).map(|cpu| ("avx512", Self::Avx512(cpu))),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect(()).map(|cpu| ("avx2", Self::Avx2(cpu))),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then(|| {
                let has_dot = std::arch::is_aarch64_feature_detected!("dotprod");
                ("neon", if has_dot { Self::NeonDot(Neon(())) } else { Self::Neon(Neon(())) })
            }),
            Some(("portable", Self::Portable(Portable))),
        ];
        all.into_iter().flatten().collect()
    }
}

/// Evaluates `$body` with `$cpu` bound to the chosen [`Instructions`].
macro_rules! with_best_cpu {
    (|$cpu:ident| $body:expr) => {
        match $crate::system::cpu::Cpu::chosen() {
            $crate::system::cpu::Cpu::Portable($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::system::cpu::Cpu::Avx2($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::system::cpu::Cpu::Avx512($cpu) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::system::cpu::Cpu::Neon($cpu) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::system::cpu::Cpu::NeonDot($cpu) => $body,
        }
    };
}
pub(crate) use with_best_cpu;

/// Evaluates `$body`, compiled for `$cpu` or else for the chosen instructions. What it calls is `#[inline(always)]`.
macro_rules! accelerated {
    ($cpu:expr, $body:expr) => {
        $crate::system::cpu::Instructions::run(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
    ($body:expr) => {
        $crate::system::cpu::with_best_cpu!(|cpu| $crate::system::cpu::accelerated!(cpu, $body))
    };
}
pub(crate) use accelerated;

/// Hints that `item` will be read soon.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect but on speed.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect but on speed.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(readonly, nostack, preserves_flags));
    }
    let _ = item;
}

/// The upper half of the 128-bit product.
#[inline(always)]
pub fn high_product(a: u64, b: u64) -> u64 {
    if cfg!(target_family = "wasm") {
        high_product_by_halves(a, b)
    } else {
        ((u128::from(a) * u128::from(b)) >> 64) as u64
    }
}

/// WebAssembly would call a routine for all 128 bits.
#[inline(always)]
fn high_product_by_halves(a: u64, b: u64) -> u64 {
    let (high, low) = (|whole: u64| whole >> 32, |whole: u64| whole & 0xffff_ffff);
    let middle = high(a) * low(b) + high(low(a) * low(b));
    high(a) * high(b) + high(middle) + high(low(a) * high(b) + low(middle))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_by_halves_loses_no_carry() {
        let mut random = fastrand::Rng::with_seed(1);
        let numbers = Vec::from_iter((0..50).map(|_| random.u64(..)).chain([0, 1, (1 << 32) - 1, 1 << 32, u64::MAX]));
        for &a in &numbers {
            assert!(numbers.iter().all(|&b| high_product_by_halves(a, b) == high_product(a, b)), "{a}");
        }
    }
}
