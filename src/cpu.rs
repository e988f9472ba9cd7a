//! Choosing machine code at run time, so that one binary is fast on new processors and runs on old ones.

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

/// AVX2 with its contemporaries: FMA, BMI, LZCNT and POPCNT.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    /// `None` if the processor lacks any of them, or if `CROWNHEAD_PORTABLE` is set.
    pub fn detect() -> Option<Self> {
        static IS_USABLE: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            std::env::var_os("CROWNHEAD_PORTABLE").is_none()
                && is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("fma")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        IS_USABLE.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Instructions for Avx2 {
    #[inline(always)]
    fn run<R>(self, hot: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(hot: impl FnOnce() -> R) -> R {
            hot()
        }
        // SAFETY: only `detect` makes an `Avx2`, after finding each of these features.
        unsafe { enabled(hot) }
    }
}

/// Evaluates `$body` with `$cpu` bound to the best [`Instructions`] that this processor has.
macro_rules! with_best_cpu {
    (|$cpu:ident| $body:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($cpu) = $crate::cpu::Avx2::detect() {
                break 'chosen $body;
            }
            let $cpu = $crate::cpu::Portable;
            break 'chosen $body;
        }
    };
}
pub(crate) use with_best_cpu;

/// Hints that `item` will be read soon.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect but on speed.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
