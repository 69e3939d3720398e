//! Chooses how finely to draw a moving picture, from how long its frames have taken.

use std::time::Duration;

use crate::scene::Quality;

/// One way to draw.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Level {
    pub quality: Quality,
    /// The share of each side that is drawn. A smaller picture is scaled up.
    pub scale: f64,
    /// A draw that takes longer is too slow for this level.
    pub budget: Duration,
}

/// Leaves the panels a little of a frame at 60 Hz. A faster monitor is no reason to draw worse.
const SMOOTH: Duration = Duration::from_millis(14);
/// A blurred picture is a greater loss than rough edges, so it waits until 30 frames a second are at risk.
const BEARABLE: Duration = Duration::from_millis(28);

/// Finest first. Each smaller picture has half the pixels of the one before. At less than half the size, thin
/// bones would break up.
const LEVELS: [Level; 4] = [
    Level { quality: Quality::Best, scale: 1.0, budget: SMOOTH },
    Level { quality: Quality::Fast, scale: 1.0, budget: BEARABLE },
    Level { quality: Quality::Fast, scale: 0.71, budget: BEARABLE },
    Level { quality: Quality::Fast, scale: 0.5, budget: BEARABLE },
];

/// It goes down after this many slow frames in a row. Fewer may be a shader being compiled, or a card waking up.
const SLOW_FRAMES: u32 = 4;
/// The same for frames that take this many times the budget.
const VERY_SLOW_FRAMES: u32 = 2;
const VERY_SLOW: u32 = 8;
/// It tries the level above after a run of frames that take under this share of that level's budget. The run that is
/// needed doubles whenever such a try fails.
const QUICK_SHARE: f64 = 0.5;
const SHORTEST_QUICK_RUN: u32 = 8;
const LONGEST_QUICK_RUN: u32 = 512;
/// A still picture is drawn at its best. If that takes under this share of the budget, moving ones can be too.
const AFFORDABLE_SHARE: f64 = 0.8;
/// Timing a frame stops the processor and the card from working at once, so while all is well only one in this many is.
const FRAMES_BETWEEN_TIMINGS: u32 = 8;

#[derive(Debug, Clone)]
pub struct Governor {
    /// Indices in [`LEVELS`].
    level: usize,
    lowest: usize,
    slow_frames: u32,
    quick_frames: u32,
    quick_run: u32,
    /// Whether it has gone up, and not yet stayed there for a run of frames.
    is_trying: bool,
    frames_at_level: u32,
    untimed_frames: u32,
}

impl Governor {
    pub const BEST: Level = LEVELS[0];

    /// It starts at the best level. Unless it `may_scale`, it keeps to the full size.
    pub fn new(may_scale: bool) -> Self {
        let levels = LEVELS.iter().filter(|level| may_scale || level.scale == 1.0).count();
        Self {
            level: 0,
            lowest: levels - 1,
            slow_frames: 0,
            quick_frames: 0,
            quick_run: SHORTEST_QUICK_RUN,
            is_trying: false,
            frames_at_level: 0,
            untimed_frames: 0,
        }
    }

    /// For the next moving picture.
    pub fn level(&self) -> Level {
        LEVELS[self.level]
    }

    /// Whether the next moving picture should be timed.
    pub fn wants_timing(&self) -> bool {
        self.frames_at_level == 0 || self.slow_frames > 0 || self.untimed_frames + 1 >= FRAMES_BETWEEN_TIMINGS
    }

    /// Takes in a moving picture that was drawn at [`level`](Self::level), with its time if it was timed.
    pub fn add_moving(&mut self, time: Option<Duration>) {
        let Some(time) = time else {
            self.untimed_frames += 1;
            return;
        };
        self.untimed_frames = 0;
        self.frames_at_level = self.frames_at_level.saturating_add(1);
        let budget = self.level().budget;
        let is_slow = time > budget && self.level < self.lowest;
        let is_quick = self.level > 0 && time < LEVELS[self.level - 1].budget.mul_f64(QUICK_SHARE);
        self.slow_frames = if is_slow { self.slow_frames + 1 } else { 0 };
        self.quick_frames = if is_quick { self.quick_frames + 1 } else { 0 };

        if self.slow_frames >= if time > VERY_SLOW * budget { VERY_SLOW_FRAMES } else { SLOW_FRAMES } {
            if self.is_trying {
                self.quick_run = (2 * self.quick_run).min(LONGEST_QUICK_RUN);
            }
            self.go_to(self.level + 1);
        } else if self.quick_frames >= self.quick_run {
            self.go_to(self.level - 1);
        } else if self.is_trying && self.frames_at_level >= SHORTEST_QUICK_RUN {
            self.is_trying = false;
            self.quick_run = SHORTEST_QUICK_RUN;
        }
    }

    /// Takes in the time of a still picture, which was drawn at [`BEST`](Self::BEST).
    pub fn add_still(&mut self, time: Duration) {
        if self.level > 0 && time < Self::BEST.budget.mul_f64(AFFORDABLE_SHARE) {
            self.go_to(0);
        }
    }

    fn go_to(&mut self, level: usize) {
        self.is_trying = level < self.level;
        self.level = level;
        self.slow_frames = 0;
        self.quick_frames = 0;
        self.frames_at_level = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays on a card that takes these times at full size, and less for fewer pixels. Gives each frame's level.
    fn play(governor: &mut Governor, frames: usize, best_ms: f64, fast_ms: f64) -> Vec<usize> {
        let mut levels = Vec::new();
        for _ in 0..frames {
            let Level { quality, scale, .. } = governor.level();
            let seconds = if quality == Quality::Best { best_ms } else { fast_ms } * scale * scale / 1e3;
            levels.push(governor.level);
            governor.add_moving(if governor.wants_timing() { Some(Duration::from_secs_f64(seconds)) } else { None });
        }
        levels
    }

    #[test]
    fn a_strong_card_stays_at_its_best_through_hitches() {
        let mut governor = Governor::new(true);
        for (frames, milliseconds) in [(1, 900.0), (100, 2.0), (3, 40.0), (100, 13.0), (1, 900.0), (100, 2.0)] {
            assert_eq!(play(&mut governor, frames, milliseconds, 1.0), vec![0; frames]);
        }
    }

    #[test]
    fn a_weak_card_soon_settles_on_the_finest_level_that_is_smooth() {
        for (best_ms, fast_ms, expected) in [(30.0, 10.0, 1), (120.0, 40.0, 2), (300.0, 90.0, 3), (9000.0, 3000.0, 3)] {
            let levels = play(&mut Governor::new(true), 1000, best_ms, fast_ms);
            assert_eq!(levels[12..], [expected; 988], "{best_ms} ms at best");
        }
    }

    #[test]
    fn one_that_may_not_scale_keeps_to_the_full_size() {
        let mut governor = Governor::new(false);
        assert_eq!(play(&mut governor, 100, 900.0, 300.0)[2..], [1; 98]);
        assert_eq!((governor.level().quality, governor.level().scale), (Quality::Fast, 1.0));
    }

    #[test]
    fn it_climbs_back_when_the_scene_gets_lighter() {
        let mut governor = Governor::new(true);
        play(&mut governor, 100, 9000.0, 3000.0);
        assert_eq!(play(&mut governor, 300, 3.0, 1.0).last(), Some(&0));
    }

    #[test]
    fn tries_that_fail_become_rare() {
        // Fast is so quick that Best looks affordable, but it is not.
        let levels = play(&mut Governor::new(true), 60 * 600, 20.0, 3.0);
        let tries = |part: &[usize]| part.windows(2).filter(|pair| pair[1] < pair[0]).count();
        assert!(tries(&levels[..60 * 60]) <= 6 && tries(&levels[60 * 540..]) <= 1);
    }

    #[test]
    fn a_quick_still_picture_ends_a_needless_loss_of_quality() {
        let mut governor = Governor::new(true);
        play(&mut governor, 20, 50.0, 20.0);
        governor.add_still(Duration::from_millis(13));
        assert_eq!(play(&mut governor, 200, 10.0, 8.0), [1; 200], "too near the budget to try");
        governor.add_still(Duration::from_millis(10));
        assert_eq!(play(&mut governor, 200, 10.0, 8.0), [0; 200]);
    }
}
