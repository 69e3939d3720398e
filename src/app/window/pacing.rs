//! The shortest time between frames. Where presenting does not wait for the screen, it keeps playback from taking a
//! whole core.

use std::time::Duration;

use web_time::Instant;
use winit::window::Window;

const USUAL_HERTZ: f64 = 60.0;
/// Virtual screens report rates such as 0.
const PLAUSIBLE_HERTZ: std::ops::RangeInclusive<f64> = 20.0..=1000.0;
/// A timer is always a little late, so one that took the whole refresh would miss some.
const SHARE_OF_REFRESH: f64 = 0.9;
/// No event says on every system that a window has gone to another monitor, so it is asked this often.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct FrameFloor {
    /// When the monitor was last asked, and the floor that it gave.
    known: Option<(Instant, Duration)>,
}

impl FrameFloor {
    pub fn of(&mut self, window: &Window, now: Instant) -> Duration {
        // A browser holds each frame back for the screen.
        if cfg!(target_family = "wasm") {
            return Duration::ZERO;
        }
        self.at(now, || window.current_monitor()?.refresh_rate_millihertz())
    }

    fn at(&mut self, now: Instant, millihertz: impl FnOnce() -> Option<u32>) -> Duration {
        if let Some((asked, floor)) = self.known
            && now - asked < BETWEEN_LOOKS
        {
            return floor;
        }
        let hertz = millihertz().map(|rate| f64::from(rate) / 1e3).filter(|hertz| PLAUSIBLE_HERTZ.contains(hertz));
        let floor = Duration::from_secs_f64(SHARE_OF_REFRESH / hertz.unwrap_or(USUAL_HERTZ));
        self.known = Some((now, floor));
        floor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_floor_is_just_under_the_refresh_of_the_monitor_that_the_window_is_on() {
        let (mut floor, start) = (FrameFloor::default(), Instant::now());
        for (second, millihertz, refresh_ms) in [
            (0, Some(60_000), 16.67),
            (1, Some(240_000), 4.17),
            (2, Some(0), 16.67),
            (3, Some(30_000), 33.33),
            (4, None, 16.67),
        ] {
            let floor_ms = 1e3 * floor.at(start + Duration::from_secs(second), || millihertz).as_secs_f64();
            assert!((0.85 * refresh_ms..0.95 * refresh_ms).contains(&floor_ms), "{floor_ms} ms at {millihertz:?}");
        }
    }
}
