//! A request to render, worked out into cells, frames and a file.

use std::path::Path;

use image::RgbaImage;
use image::codecs::png::PngEncoder;
use rayon::prelude::*;

use super::cell::{Cell, CellStyle};
use super::media::Film;
use super::{Frames, MediaFormat, RenderOptions, gif};
use crate::error::bail;
use crate::formats::{self, Progress};
use crate::limits::MAX_IMAGE_SIDE;
use crate::render::{PendingPicture, Snapshots};
use crate::scene::{Background, Document, Figure, Label, Status};
use crate::{Error, Result};

const TURNTABLE_SECONDS: f64 = 4.0;
/// A film of the lab's steps rests this long before the first and after the last.
const PAUSE_SECONDS: f64 = 0.6;
const MOST_FILM_FRAMES: f64 = 1e6;
/// A film keeps its clip's rate if that is within these, and otherwise has the usual one.
const KEPT_RATES: std::ops::Range<f64> = 10.0..30.01;
const USUAL_FPS: f64 = 30.0;
/// Keeps rounding from holding a repeat back on its last frame.
const ROUNDING_SECONDS: f64 = 1e-9;
/// In pixels: the height of a sheet's cell where no size is given, and the least that a side may be.
const USUAL_CELL_HEIGHT: f64 = 320.0;
const SMALLEST_CELL: u32 = 16;
/// The width that a pose takes in a row, as a share of the row's height.
const POSE_WIDTH: f64 = 0.6;
const PATH_ASPECT: f64 = 2.0;
const MOST_COMPARED_ROWS: usize = 8;

/// One cell fills the picture. More are a sheet, in rows.
pub(super) struct RenderJob {
    cells: Vec<Cell>,
    columns: usize,
    size: [u32; 2],
    background: Background,
    format: MediaFormat,
    options: RenderOptions,
    /// What is not as it was asked for.
    pub notes: Vec<String>,
}

impl RenderJob {
    pub fn new(document: &Document, frames: Frames, options: &RenderOptions, format: MediaFormat) -> Result<Self> {
        options.check(format.is_film())?;
        let figures: Vec<&Figure> = document.shown().into_iter().map(|index| document.figure(index)).collect();
        if figures.iter().any(|figure| matches!(figure.status(), Status::Loading)) {
            bail!("some of the files are still loading");
        }
        if document.drawn().is_empty() {
            bail!("none of the {} files could be drawn", figures.len());
        }

        let mut notes = Vec::new();
        let size = format.suited_size(options.size.unwrap_or(RenderOptions::USUAL_SIZE), &mut notes);
        let background = format.suited_background(options.background, &mut notes);
        let mut job = Self { cells: Vec::new(), columns: 1, size, background, format, options: options.clone(), notes };
        let style = CellStyle { options, size, background, is_film: format.is_film() };
        if document.shows_several() && (options.is_sheet || options.poses.is_some()) {
            job.add_sheet(&figures, frames, style)?;
        } else if options.is_sheet || (options.poses.is_some() && figures[0].label.is_given()) {
            let mut cell = Cell::new(for_sheet(figures[0]), frames, style, &mut job.notes)?;
            job.fit_row(&mut cell);
            cell.add_caption(figures[0].label.clone(), options.framing);
            job.cells.push(cell);
        } else {
            let mut cell = Cell::new(document.clone(), frames, style, &mut job.notes)?;
            job.fit_row(&mut cell);
            job.cells.push(cell);
        }
        Ok(job)
    }

    /// A row of poses chooses the picture's size, unless that was given.
    fn fit_row(&mut self, cell: &mut Cell) {
        if self.options.size.is_none() {
            cell.cut_to_fit(self.options.framing);
            self.size = cell.size;
        }
    }

    fn add_sheet(&mut self, figures: &[&Figure], frames: Frames, style: CellStyle) -> Result<()> {
        let row_aspect = self.options.poses.map_or(1.0, |poses| (POSE_WIDTH * poses as f64).max(1.0));
        let cell_aspect = if self.options.has_path { PATH_ASPECT } else { row_aspect };
        // Rows are there to be compared, and a sheet to show each file as large as it can.
        let is_comparison = !self.options.is_sheet && figures.len() <= MOST_COMPARED_ROWS;
        let is_stacked = is_comparison && !self.options.has_path;
        self.columns = if is_stacked { 1 } else { best_columns(figures.len(), cell_aspect, self.size) };
        let rows = figures.len().div_ceil(self.columns);
        if self.options.size.is_none() {
            self.size = usual_sheet_size(self.columns, rows, cell_aspect);
        }
        let size = [self.size[0] / self.columns as u32, self.size[1] / rows as u32];
        if size[0].min(size[1]) < SMALLEST_CELL {
            bail!("{}x{} is too small for {} cells; give a larger --size", self.size[0], self.size[1], figures.len());
        }

        let style = CellStyle { size, ..style };
        let made: Vec<_> = figures.par_iter().map(|figure| sheet_cell(figure, frames, style)).collect::<Result<_>>()?;
        for (cell, notes) in made {
            self.cells.push(cell);
            for note in notes {
                if !self.notes.contains(&note) {
                    self.notes.push(note);
                }
            }
        }
        if is_comparison && self.options.framing.distance.is_none() {
            let drawn = self.cells.iter().filter(|cell| !cell.is_empty());
            let largest = drawn.map(Cell::half_height).fold(0.0, f64::max);
            for cell in self.cells.iter_mut().filter(|cell| !cell.is_empty()) {
                cell.set_half_height(largest);
            }
        }
        if self.cells.iter().all(Cell::is_empty) {
            bail!("none of the {} files could be drawn: {}", figures.len(), self.notes.last().map_or("", |note| note));
        }
        Ok(())
    }

    /// Counts its tiles or its cells as progress.
    pub fn still(&mut self, snapshots: &mut Snapshots, progress: &Progress) -> Result<RgbaImage> {
        let pending =
            self.start_picture(snapshots, 0.0, 0.0, &|unit, index, count| progress.step(unit, index, count))?;
        snapshots.finish(pending)
    }

    /// `step` is called before each tile or cell, with that word, its index and their count.
    fn start_picture(
        &mut self,
        snapshots: &mut Snapshots,
        elapsed: f64,
        turn: f64,
        step: &dyn Fn(&str, usize, usize) -> Result<()>,
    ) -> Result<PendingPicture> {
        if let [cell] = &mut self.cells[..] {
            return cell.start_picture(snapshots, elapsed, turn, &|index, count| step("tile", index, count));
        }
        let paper = match self.background {
            Background::Color([r, g, b]) => [r, g, b, 255],
            Background::Transparent => [255, 255, 255, 0],
        };
        let mut sheet = RgbaImage::from_pixel(self.size[0], self.size[1], paper.into());
        let count = self.cells.len();
        for (index, cell) in self.cells.iter_mut().enumerate() {
            // A clip that ends before the others starts again.
            let own_elapsed = elapsed % cell.span.seconds();
            let pending = cell.start_picture(snapshots, own_elapsed, turn, &|_, _| step("cell", index, count))?;
            let picture = snapshots.finish(pending)?;
            let left = (index % self.columns) as i64 * i64::from(cell.size[0]);
            let top = (index / self.columns) as i64 * i64::from(cell.size[1]);
            image::imageops::replace(&mut sheet, &picture, left, top);
        }
        Ok(sheet.into())
    }

    /// Returns what is not as it was asked for.
    pub fn write(mut self, snapshots: &mut Snapshots, path: &Path, progress: &Progress) -> Result<Vec<String>> {
        if self.format.is_film() {
            self.write_film(snapshots, path, progress)?;
        } else {
            formats::write_atomically(path, |out| {
                let image = self.still(snapshots, progress)?;
                image.write_with_encoder(PngEncoder::new(out)).map_err(|error| Error::new(error.to_string()))?;
                progress.check()
            })?;
        }
        Ok(self.notes)
    }

    fn write_film(&mut self, snapshots: &mut Snapshots, path: &Path, progress: &Progress) -> Result<()> {
        let spans = self.cells.iter().map(|cell| cell.span);
        let Some(longest) = spans.max_by(|a, b| a.seconds().total_cmp(&b.seconds())) else {
            bail!("there is nothing to draw")
        };
        let is_still = longest.frames == 1;
        // Where nothing else moves, the lab goes through its steps.
        let steps_seconds =
            if is_still && !self.options.is_turntable { self.cells[0].seconds_of_lab_steps() } else { 0.0 };
        if is_still && !self.options.is_turntable && steps_seconds == 0.0 {
            self.notes.push("Nothing moves, so the film is one frame; --turntable would go round the figure.".into());
        }
        let once = if steps_seconds > 0.0 {
            steps_seconds + 2.0 * PAUSE_SECONDS
        } else if is_still && self.options.is_turntable {
            TURNTABLE_SECONDS
        } else {
            longest.seconds()
        };
        let seconds = once * self.options.repeats.unwrap_or(1) as f64;
        let fps = self.film_fps(longest.fps);
        if seconds * fps > MOST_FILM_FRAMES {
            bail!(kind: PastLimit, "the film would be past the limit of 1,000,000 frames; give --frames, or a lower --fps");
        }

        let frames = ((seconds * fps).round() as usize).max(1);
        let whole_turn = if self.options.is_turntable { 360.0 } else { 0.0 };
        let (size, background, format) = (self.size, self.background, self.format);
        let mut start_frame = |snapshots: &mut Snapshots, index: usize| {
            let elapsed = (index as f64 / fps + ROUNDING_SECONDS) % longest.seconds();
            let turn = whole_turn * index as f64 / frames as f64;
            if steps_seconds > 0.0 {
                let share = (index as f64 / fps % once - PAUSE_SECONDS) / steps_seconds;
                self.cells[0].play_lab_steps(share.clamp(0.0, 1.0));
            }
            self.start_picture(snapshots, elapsed, turn, &|_, _, _| progress.check())
        };
        let mut done = 0;
        let mut next: Option<(usize, PendingPicture)> = None;
        let mut frame = |index: usize| {
            // An encoder may look ahead, which is no progress.
            if index == done + 1 {
                done = index;
            }
            progress.step("frame", done, frames)?;
            let pending = match next.take() {
                Some((started, pending)) if started == index => pending,
                _ => start_frame(snapshots, index)?,
            };
            // The device draws the next frame while this one is read and encoded.
            if index == done && index + 1 < frames {
                next = Some((index + 1, start_frame(snapshots, index + 1)?));
            }
            snapshots.finish(pending)
        };
        let film = Film { size, frames, fps, frame: &mut frame };
        if format == MediaFormat::Mp4 {
            #[cfg(target_family = "wasm")]
            bail!("an .mp4 needs the desktop app; a browser can write a .gif");
            #[cfg(not(target_family = "wasm"))]
            return formats::replace_atomically(path, |temporary| super::mp4::write(film, temporary.path()));
        }
        formats::write_atomically(path, |out| gif::write(film, background, out))
    }

    fn film_fps(&mut self, clip_fps: f64) -> f64 {
        let fps = self.options.fps.unwrap_or(if KEPT_RATES.contains(&clip_fps) { clip_fps } else { USUAL_FPS });
        if self.format == MediaFormat::Gif && fps > gif::MOST_FPS {
            self.notes.push("Browsers slow down a GIF of more than 50 frames a second, so it has 50.".into());
            return gif::MOST_FPS;
        }
        fps
    }
}

/// The figure by itself. Its label goes in the caption, and not in the picture too.
fn for_sheet(figure: &Figure) -> Document {
    let mut figure = figure.clone();
    figure.label = Label::default();
    Document::of(figure)
}

/// With its notes. A figure that cannot be drawn gets a cell that says so, and stops no other.
fn sheet_cell(figure: &Figure, frames: Frames, style: CellStyle) -> Result<(Cell, Vec<String>)> {
    let mut notes = Vec::new();
    let own_frames = frames.within(figure.clip().map(|clip| &**clip));
    let mut cell = match Cell::new(for_sheet(figure), own_frames, style, &mut notes) {
        Ok(cell) => cell,
        Err(error) => {
            let path = &figure.asset().path;
            notes.push(error.clone().in_file(path).summary());
            let failed = Figure::unread(path, Default::default(), Status::Failed(error));
            Cell::new(Document::of(failed), Frames::All, style, &mut notes)?
        }
    };
    cell.add_caption(figure.label.clone(), style.options.framing);
    Ok((cell, notes))
}

/// The fewest columns that make the contents of the cells largest.
fn best_columns(cells: usize, cell_aspect: f64, [width, height]: [u32; 2]) -> usize {
    let contents_height = |columns: usize| {
        let cell_width = f64::from(width) / columns as f64;
        let cell_height = f64::from(height) / cells.div_ceil(columns) as f64;
        cell_height.min(cell_width / cell_aspect)
    };
    let mut best = 1;
    for columns in 2..=cells {
        if contents_height(columns) > contents_height(best) {
            best = columns;
        }
    }
    best
}

/// Cells shrink if the sheet would be past the limit.
fn usual_sheet_size(columns: usize, rows: usize, cell_aspect: f64) -> [u32; 2] {
    let size = [(cell_aspect * USUAL_CELL_HEIGHT).floor() * columns as f64, USUAL_CELL_HEIGHT * rows as f64];
    let shrinking = (f64::from(MAX_IMAGE_SIDE) / size[0].max(size[1])).min(1.0);
    size.map(|side| ((side * shrinking) as u32).next_multiple_of(2))
}
