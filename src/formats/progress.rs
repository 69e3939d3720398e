//! How far a long job has come, and whether it should stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::Result;
use crate::error::bail;

/// The shares of a load that reading the file and parsing it count for. The rest is for decoding textures.
const READING_SHARE: f32 = 0.2;
const PARSING_SHARE: f32 = 0.7;

/// What a load or an export is doing. Clones share their state, so another thread can show it or cancel the work.
#[derive(Debug, Clone, Default)]
pub struct Progress {
    state: Arc<Mutex<(String, f32)>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// The stage, and the share of the whole that is done.
    pub fn get(&self) -> (String, f32) {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reports a stage in words, and the share of the whole that is done, from 0 to 1.
    pub fn set(&self, stage: &str, share: f32) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = (stage.to_owned(), share);
    }

    /// Asks the work to stop. It then fails with [`Interrupted`](crate::ErrorKind::Interrupted), and writes nothing.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// The flag that [`cancel`](Self::cancel) sets, for a signal's handler to set.
    pub(crate) fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.is_cancelled.clone()
    }

    /// Fails once the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled.load(Ordering::Relaxed) {
            bail!(kind: Interrupted, "this was interrupted, so nothing was written");
        }
        Ok(())
    }

    /// Reports that the item `index` of `count` comes next, or fails if the work has been cancelled.
    pub fn step(&self, stage: &str, index: usize, count: usize) -> Result<()> {
        self.check()?;
        self.set(&format!("{stage} {} of {count}", index + 1), index as f32 / count as f32);
        Ok(())
    }

    /// For a load, of whose file `share` has been read.
    pub(super) fn set_reading(&self, share: f32) {
        self.set("reading", READING_SHARE * share);
    }

    pub(super) fn set_parsing(&self) {
        self.set("parsing", READING_SHARE);
    }

    /// For a load that is parsing the item `index` of `count`.
    pub(super) fn set_parsing_item(&self, noun: &str, index: usize, count: usize) {
        let share = READING_SHARE + PARSING_SHARE * index as f32 / count as f32;
        self.set(&format!("{noun} {} of {count}", index + 1), share);
    }
}
