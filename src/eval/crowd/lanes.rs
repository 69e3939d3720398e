//! Matrices and quaternions with one figure in each SIMD lane.
//!
//! Everything here is inlined, so that it is compiled once for each SIMD level. For that reason the vector code
//! has no closures, which would be compiled without the level's instructions.

use fearless_simd::prelude::*;

use crate::math::EulerOrder;

/// The top three rows of one matrix in each lane.
pub type Matrix<S> = [[<S as Simd>::f32s; 4]; 3];

/// The same three numbers in every lane.
#[inline(always)]
pub fn splat3<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [S::f32s; 3] {
    [S::f32s::splat(simd, x), S::f32s::splat(simd, y), S::f32s::splat(simd, z)]
}

/// Multiplies on the right by a translation.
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

/// The matrix of a unit quaternion. The spline keeps to that length, so no time is spent on normalising.
#[inline(always)]
pub fn rotation_columns<S: Simd>(simd: S, [x, y, z, w]: [S::f32s; 4]) -> [[S::f32s; 3]; 3] {
    let one = S::f32s::splat(simd, 1.0);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (wx2, wy2, wz2) = (w * x2, w * y2, w * z2);
    let one_minus_yy2 = (-y).mul_add(y2, one);
    let one_minus_zz2 = (-z).mul_add(z2, one);
    [
        [(-y).mul_add(y2, one_minus_zz2), x.mul_add(y2, wz2), x.mul_sub(z2, wy2)],
        [x.mul_sub(y2, wz2), (-x).mul_add(x2, one_minus_zz2), y.mul_add(z2, wx2)],
        [x.mul_add(z2, wy2), y.mul_sub(z2, wx2), (-x).mul_add(x2, one_minus_yy2)],
    ]
}

/// The member of its group that a lane holds. With this order, turning quads into vectors of components and back
/// never moves a number between the 128-bit blocks of a vector, which would take twice as long.
#[inline(always)]
pub fn member_in<S: Simd>(lane: usize) -> usize {
    lane % 4 * (S::f32s::LEN / 4) + lane / 4
}

/// The inverse of [`member_in`].
#[inline(always)]
pub fn lane_of<S: Simd>(member: usize) -> usize {
    member % (S::f32s::LEN / 4) * 4 + member / (S::f32s::LEN / 4)
}

/// Transposes each 4×4 block.
#[inline(always)]
#[allow(unsafe_code)]
fn transposed<S: Simd>(vectors: [S::f32s; 4]) -> [S::f32s; 4] {
    #[cfg(target_arch = "x86_64")]
    if S::f32s::LEN > 4 {
        use std::arch::x86_64::*;
        use std::mem::transmute_copy;
        macro_rules! with {
            ($low:ident, $high:ident, $shuffle:ident) => {{
                let [a, b, c, d] = transmute_copy(&vectors);
                let (p, q, r, s) = ($low(a, b), $low(c, d), $high(a, b), $high(c, d));
                transmute_copy(&[
                    $shuffle::<0x44>(p, q),
                    $shuffle::<0xee>(p, q),
                    $shuffle::<0x44>(r, s),
                    $shuffle::<0xee>(r, s),
                ])
            }};
        }
        // SAFETY: portable SIMD has no shuffle of two vectors within blocks. A vector is just its numbers, and a
        // level has vectors of these widths only if the processor has AVX-512 and AVX.
        return unsafe {
            match S::f32s::LEN {
                16 => with!(_mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps),
                _ => with!(_mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps),
            }
        };
    }
    // Every other level has one block.
    assert_eq!(S::f32s::LEN, 4);
    let [a, b, c, d] = vectors;
    let ((p, q), (r, s)) = (a.interleave(c), b.interleave(d));
    let ((x, y), (z, w)) = (p.interleave(r), q.interleave(s));
    [x, y, z, w]
}

/// Turns four numbers for each figure into four vectors, one for each component.
#[inline(always)]
pub fn load_quads<S: Simd>(simd: S, quads: &[[f32; 4]]) -> [S::f32s; 4] {
    let mut vectors = [S::f32s::splat(simd, 0.0); 4];
    for (vector, numbers) in vectors.iter_mut().zip(quads.as_flattened().chunks_exact(S::f32s::LEN)) {
        *vector = S::f32s::from_slice(simd, numbers);
    }
    transposed::<S>(vectors)
}

/// The inverse of [`load_quads`]. One that `STREAMS` writes past the caches, which saves reading memory that is
/// about to be replaced, and [`finish_streams`] must follow it.
#[inline(always)]
#[allow(unsafe_code)]
pub fn store_quads<S: Simd, const STREAMS: bool>(components: [S::f32s; 4], quads: &mut [[f32; 4]]) {
    let vectors = transposed::<S>(components);
    let numbers = &mut quads.as_flattened_mut()[..4 * S::f32s::LEN];
    #[cfg(target_arch = "x86_64")]
    if STREAMS && numbers.as_ptr().addr().is_multiple_of(64) {
        use std::arch::x86_64::*;
        for (vector, numbers) in vectors.iter().zip(numbers.chunks_exact_mut(S::f32s::LEN)) {
            let (from, to) = (vector.as_slice().as_ptr(), numbers.as_mut_ptr());
            // SAFETY: SIMD has no safe streaming store. Both slices are one vector long, the target is aligned, and a
            // level has vectors of these widths only if the processor has AVX-512 and AVX.
            unsafe {
                match S::f32s::LEN {
                    16 => _mm512_stream_ps(to, _mm512_loadu_ps(from)),
                    8 => _mm256_stream_ps(to, _mm256_loadu_ps(from)),
                    _ => _mm_stream_ps(to, _mm_loadu_ps(from)),
                }
            }
        }
        return;
    }
    for (vector, numbers) in vectors.iter().zip(numbers.chunks_exact_mut(S::f32s::LEN)) {
        vector.store_slice(numbers);
    }
}

/// Asks for a line of memory before it is needed. The address may be anywhere.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: this SIMD hint is part of SSE, which every x86-64 processor has. It reads nothing and never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

/// Has the processor look up a page that streaming stores will soon reach. They would wait for it one by one.
#[inline(always)]
pub fn prepare_page_after<T>(address: *const T) {
    const PAGE_BYTES: usize = 4096;
    const PAGES_AHEAD: usize = 4;
    prefetch(address.map_addr(|byte| (byte / PAGE_BYTES + PAGES_AHEAD) * PAGE_BYTES));
}

/// Makes this thread's streaming stores visible to other threads.
#[allow(unsafe_code)]
pub fn finish_streams() {
    // SAFETY: this SIMD fence is part of SSE, which every x86-64 processor has.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}

/// The quaternion of Euler angles in degrees, up to its sign.
#[inline(always)]
pub fn euler_rotation<S: Simd>(simd: S, order: EulerOrder, angles: [S::f32s; 4]) -> [S::f32s; 4] {
    let mut q = [S::f32s::splat(simd, 0.0); 4];
    q[3] = S::f32s::splat(simd, 1.0);
    for axis in order.axes() {
        let (sin, cos) = half_angle(simd, angles[axis.index()]);
        let (i, j, k) = (axis.index(), (axis.index() + 1) % 3, (axis.index() + 2) % 3);
        // Multiplies on the right by the turn about axis i. Each pair of components mixes as in a plane rotation.
        (q[i], q[3]) = (q[i].mul_add(cos, q[3] * sin), q[3].mul_sub(cos, q[i] * sin));
        (q[j], q[k]) = (q[j].mul_add(cos, q[k] * sin), q[k].mul_sub(cos, q[j] * sin));
    }
    q
}

/// The quaternion of a turn about a unit axis, up to its sign.
#[inline(always)]
pub fn axis_rotation<S: Simd>(simd: S, [x, y, z]: [f32; 3], degrees: S::f32s) -> [S::f32s; 4] {
    let (sin, cos) = half_angle(simd, degrees);
    [sin * x, sin * y, sin * z, cos]
}

/// The sine and cosine of half the angle, or both their negatives, which give the same rotation.
#[inline(always)]
fn half_angle<S: Simd>(simd: S, degrees: S::f32s) -> (S::f32s, S::f32s) {
    let turns = (degrees * (1.0 / 360.0)).round_ties_even();
    let x = (degrees - turns * 360.0) * (std::f32::consts::PI / 360.0);
    // Taylor's series, nested. Up to a quarter turn, six terms after the first are as exact as 32 bits.
    let one = S::f32s::splat(simd, 1.0);
    let square = x * x;
    let mut sin = one;
    let mut cos = one;
    for n in [12.0_f32, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sin = (square * (-1.0 / (n * (n + 1.0)))).mul_add(sin, one);
        cos = (square * (-1.0 / (n * (n - 1.0)))).mul_add(cos, one);
    }
    (sin * x, cos)
}
