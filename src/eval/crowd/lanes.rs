//! Matrices and quaternions with one figure in each SIMD lane.
//!
//! Everything here is inlined, so that it is compiled once for each SIMD level. For that reason the vector code
//! has no closures, which would be compiled without the level's instructions.

use fearless_simd::prelude::*;

use crate::math::Order;

/// The top three rows of one matrix in each lane.
pub type Matrix<S> = [[<S as Simd>::f32s; 4]; 3];

#[inline(always)]
pub fn splat3<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [S::f32s; 3] {
    [S::f32s::splat(simd, x), S::f32s::splat(simd, y), S::f32s::splat(simd, z)]
}

#[inline(always)]
pub fn shift<S: Simd>(m: &mut Matrix<S>, [x, y, z]: [S::f32s; 3]) {
    for row in m {
        row[3] = row[0].mul_add(x, row[1].mul_add(y, row[2].mul_add(z, row[3])));
    }
}

/// Multiplies on the right by the 3×3 matrix with these columns.
#[inline(always)]
pub fn multiply<S: Simd>(m: &mut Matrix<S>, columns: [[S::f32s; 3]; 3]) {
    for row in m {
        let [a, b, c, _] = *row;
        for (entry, [x, y, z]) in row.iter_mut().zip(columns) {
            *entry = a.mul_add(x, b.mul_add(y, c * z));
        }
    }
}

/// The matrix of a quaternion, with its normalisation folded in.
#[inline(always)]
pub fn rotation_columns<S: Simd>(simd: S, [x, y, z, w]: [S::f32s; 4]) -> [[S::f32s; 3]; 3] {
    let one = S::f32s::splat(simd, 1.0);
    let scale = S::f32s::splat(simd, 2.0) / (x.mul_add(x, y * y) + z.mul_add(z, w * w));
    let (sx, sy, sz) = (x * scale, y * scale, z * scale);
    let (xx, yy, zz) = (x * sx, y * sy, z * sz);
    let (wx, wy, wz) = (w * sx, w * sy, w * sz);
    [
        [one - yy - zz, x.mul_add(sy, wz), x.mul_sub(sz, wy)],
        [x.mul_sub(sy, wz), one - xx - zz, y.mul_add(sz, wx)],
        [x.mul_add(sz, wy), y.mul_sub(sz, wx), one - xx - yy],
    ]
}

/// One quad a lane becomes one vector a component.
#[inline(always)]
pub fn load_quads<S: Simd>(simd: S, quads: &[[f32; 4]]) -> [S::f32s; 4] {
    let (numbers, n) = (quads.as_flattened(), S::f32s::LEN);
    let (xz_low, yw_low) =
        S::f32s::from_slice(simd, &numbers[..n]).deinterleave(S::f32s::from_slice(simd, &numbers[n..2 * n]));
    let (xz_high, yw_high) =
        S::f32s::from_slice(simd, &numbers[2 * n..3 * n]).deinterleave(S::f32s::from_slice(simd, &numbers[3 * n..]));
    let ((x, z), (y, w)) = (xz_low.deinterleave(xz_high), yw_low.deinterleave(yw_high));
    [x, y, z, w]
}

/// The inverse of [`load_quads`].
#[inline(always)]
pub fn store_quads<S: Simd>([x, y, z, w]: [S::f32s; 4], quads: &mut [[f32; 4]], streams: bool) {
    let ((xz_low, xz_high), (yw_low, yw_high)) = (x.interleave(z), y.interleave(w));
    let ((a, b), (c, d)) = (xz_low.interleave(yw_low), xz_high.interleave(yw_high));
    for (vector, numbers) in [a, b, c, d].iter().zip(quads.as_flattened_mut().chunks_exact_mut(S::f32s::LEN)) {
        if streams { stream::<S>(*vector, numbers) } else { vector.store_slice(numbers) }
    }
}

/// Writes past the caches, which saves reading memory that is about to be replaced. [`finish_streams`] must follow.
#[inline(always)]
#[allow(unsafe_code)]
fn stream<S: Simd>(vector: S::f32s, numbers: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if numbers.len() == S::f32s::LEN && numbers.as_ptr().addr().is_multiple_of(size_of_val(numbers)) {
        use std::arch::x86_64::*;
        let (from, to) = (vector.as_slice().as_ptr(), numbers.as_mut_ptr());
        // SAFETY: SIMD has no safe streaming store. Both slices are one vector long, the target is aligned, and a
        // level has vectors of these widths only if the processor has AVX-512 and AVX.
        return unsafe {
            match S::f32s::LEN {
                16 => _mm512_stream_ps(to, _mm512_loadu_ps(from)),
                8 => _mm256_stream_ps(to, _mm256_loadu_ps(from)),
                _ => _mm_stream_ps(to, _mm_loadu_ps(from)),
            }
        };
    }
    vector.store_slice(numbers);
}

#[allow(unsafe_code)]
pub fn finish_streams() {
    // SAFETY: this SIMD fence is part of SSE, which every x86-64 processor has.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}

/// The quaternion of Euler angles in degrees, up to its length and sign.
#[inline(always)]
pub fn euler_rotation<S: Simd>(simd: S, order: Order, angles: [S::f32s; 4]) -> [S::f32s; 4] {
    let mut q = [S::f32s::splat(simd, 0.0); 4];
    q[3] = S::f32s::splat(simd, 1.0);
    for axis in order.axes() {
        let (sin, cos) = half_angle(simd, angles[axis.index()]);
        let (i, j, k) = (axis.index(), (axis.index() + 1) % 3, (axis.index() + 2) % 3);
        (q[i], q[3]) = (q[i].mul_add(cos, q[3] * sin), q[3].mul_sub(cos, q[i] * sin));
        (q[j], q[k]) = (q[j].mul_add(cos, q[k] * sin), q[k].mul_sub(cos, q[j] * sin));
    }
    q
}

/// The sine and cosine of half the angle, or both their negatives, which give the same rotation.
#[inline(always)]
fn half_angle<S: Simd>(simd: S, degrees: S::f32s) -> (S::f32s, S::f32s) {
    let turns = (degrees * (1.0 / 360.0)).round_ties_even();
    let x = (degrees - turns * 360.0) * (std::f32::consts::PI / 360.0);
    // Taylor's series, nested. Up to a quarter turn, six terms after the first are as exact as 32 bits.
    let one = S::f32s::splat(simd, 1.0);
    let (mut sin, mut cos, square) = (one, one, x * x);
    for n in [12.0_f32, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sin = (square * (-1.0 / (n * (n + 1.0)))).mul_add(sin, one);
        cos = (square * (-1.0 / (n * (n - 1.0)))).mul_add(cos, one);
    }
    (sin * x, cos)
}
