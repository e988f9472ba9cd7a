//! Arithmetic on short arrays, in forms that the compiler turns into vector code.

use wide::f32x8;

#[inline(always)]
pub fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N]) {
    add_scaled(sums, terms, 1.0);
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    for index in 0..N {
        sums[index] += terms[index] * factor;
    }
}

#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = Lanes::default();
    lanes.add_products(a, b);
    lanes.total()
}

/// A sum kept in parts, since the compiler may not reorder a plain one into vectors.
#[derive(Default)]
pub struct Lanes([f32; 8]);

impl Lanes {
    #[inline(always)]
    pub fn add_products<const N: usize>(&mut self, a: &[f32; N], b: &[f32; N]) {
        for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
            for lane in 0..8 {
                self.0[lane] += a[lane] * b[lane] + a[lane + 8] * b[lane + 8];
            }
        }
    }

    #[inline(always)]
    pub fn total(self) -> f32 {
        // Hidden from the optimiser, which would otherwise narrow the vectors to suit this sum.
        f32x8::new(std::hint::black_box(self.0)).reduce_add()
    }
}

#[inline(always)]
pub fn clipped<const N: usize>(mut sums: [f32; N], ceiling: f32) -> [f32; N] {
    for sum in &mut sums {
        *sum = sum.clamp(0.0, ceiling);
    }
    sums
}

#[inline(always)]
pub fn stop_where_clipped<const N: usize>(errors: &mut [f32; N], outputs: &[f32; N], ceiling: f32) {
    for index in 0..N {
        errors[index] = if (outputs[index] > 0.0) & (outputs[index] < ceiling) { errors[index] } else { 0.0 };
    }
}

/// A bit for each of up to 64 numbers.
#[inline(always)]
pub fn positive<const N: usize>(numbers: &[f32; N]) -> u64 {
    let mut set = 0;
    for (index, &eight) in numbers.as_chunks::<8>().0.iter().enumerate() {
        set |= u64::from(f32x8::new(eight).simd_gt(f32x8::ZERO).to_bitmask()) << (8 * index);
    }
    set
}

#[inline(always)]
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize % 64)?;
        set &= set - 1;
        Some(lowest)
    })
}
