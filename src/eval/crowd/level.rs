//! The sets of SIMD instructions that the kernel is compiled for.

use fearless_simd::Level;
#[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
use fearless_simd::Simd;

/// An instruction set that this machine has.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    /// Such as `avx2`, `neon` or `scalar`.
    pub name: &'static str,
    pub(super) level: Level,
}

impl SimdLevel {
    /// Every level, best first. There is always at least one.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("sse2", best.as_sse2().map(Simd::level)),
        ];
        #[cfg(target_arch = "aarch64")]
        let levels = [("neon", best.as_neon().map(Simd::level))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels: [(&str, Option<Level>); 0] = [];
        let found: Vec<Self> =
            levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect();
        if found.is_empty() { vec![Self { name: "scalar", level: best }] } else { found }
    }

    /// The widest one, which is the fastest. Only tests and benchmarks need another.
    pub fn best() -> Self {
        Self::available()[0]
    }
}
