//! `skelview bench`

use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::app::cli::BenchArgs;
use crate::app::console::{print, print_json};
use crate::app::governor::Governor;
use crate::app::load_options::{LoadOptions, Start};
use crate::app::timing::{TimedDraw, timed_draw};
use crate::app::values::{self, ViewSettings};
use crate::error::bail;
use crate::eval::SimdLevel;
use crate::formats::Progress;
use crate::math::Camera;
use crate::render::{DrawStats, Gpu, Renderer, Target};
use crate::scene::{Background, Document, Layers, Quality, RenderScene, Scene};
use crate::words::count;
use crate::{Error, Result};

const TIME_SPENT: Duration = Duration::from_secs(2);
const LONGEST_DRAW: Duration = Duration::from_millis(1300);
const MOST_FRAMES: usize = 300;
const FRAMES_TO_SETTLE: usize = 8;
const MOST_THREADS: usize = 1024;
/// The clip moves on as it would in a window at this rate.
const SIMULATED_FPS: f64 = 60.0;
/// While warming up, each draw has at most this many times the figures of the last. It ends once that is this few.
const FASTEST_GROWTH: f64 = 16.0;
const SLOWEST_GROWTH: f64 = 1.5;

/// One figure or crowd, with all that draws it.
struct Bench {
    document: Document,
    scene: Scene,
    layers: Layers,
    background: Background,
    /// For the start of the clip. It goes along with the figure.
    camera: Camera,
    quality: Quality,
    renderer: Renderer,
    target: Target,
}

/// In milliseconds.
#[derive(Clone, Copy)]
struct StageTimes {
    pose: f64,
    upload: f64,
    draw: f64,
    frame: f64,
}

struct Measurement {
    medians: StageTimes,
    frames: usize,
    stats: DrawStats,
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let settings = ViewSettings::read(&args.view)?;
    let threads = values::count("threads", &args.threads)?;
    if threads > Some(MOST_THREADS) {
        bail!(kind: PastLimit, "--threads is past the limit of 1,024 threads");
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    pool.build_global().map_err(|error| Error::new(error.to_string()))?;

    let mut load = LoadOptions::from_command_line(&args.input, &args.pose, Start::InClip)?;
    load.placement = settings.placement.clone();
    load.crowd = settings.crowd;
    let loaded = load.load_input(&args.input, &Progress::default())?;
    let mut bench = Bench::new(Document::of(loaded.figure), loaded.time, &settings)?;
    bench.warm_up(loaded.time)?;
    bench.choose_quality(loaded.time)?;
    let measurement = bench.measure(loaded.time)?;
    if args.json { print_json(&bench.as_json(&measurement)) } else { print(|out| bench.as_text(out, &measurement)) }
}

impl Bench {
    fn new(document: Document, time: f64, settings: &ViewSettings) -> Result<Self> {
        let layers = settings.layers.unwrap_or(Layers::usual(document.figure(0).rig()));
        let scene = Scene::new(&document, time, layers);
        document.figure(0).check_finite(scene.posed(0).worlds().iter().map(|world| world.as_affine3a().is_finite()))?;
        let size = settings.picture_size();
        let mut camera = scene.camera(settings.framing, &scene.outline(), size.map(f64::from).into());
        camera.target -= scene.travel(time);
        let gpu = Gpu::headless()?;
        let (renderer, target) = (Renderer::new(&gpu), Target::new(&gpu, size)?);
        let (background, quality) = (settings.background, Quality::Fast);
        Ok(Self { document, scene, layers, background, camera, quality, renderer, target })
    }

    /// The time of placing the figures counts as posing.
    fn draw(&mut self, time: f64) -> Result<TimedDraw> {
        let start = Instant::now();
        self.scene.update(&self.document, time, self.layers);
        let camera = Camera { target: self.camera.target + self.scene.travel(time), ..self.camera };
        let view = self.scene.environment().view(&camera, self.target.size().map(f64::from).into());
        let picture =
            RenderScene { quality: self.quality, background: self.background, ..self.scene.render_scene(&view) };
        let placing = start.elapsed();
        let timed = timed_draw(&mut self.renderer, &picture, &self.target)?;
        Ok(TimedDraw { pose: placing + timed.pose, ..timed })
    }

    /// Draws more and more of the crowd. The renderer's stride ends at 1 unless all of it would take too long.
    fn warm_up(&mut self, time: f64) -> Result<()> {
        self.renderer.stride = self.figures();
        self.draw(time)?;
        while self.renderer.stride > 1 {
            let affordable_growth = LONGEST_DRAW.div_duration_f64(self.draw(time)?.draw);
            let before = self.renderer.stride as f64;
            let after = (before / affordable_growth.clamp(1.0, FASTEST_GROWTH)).ceil();
            self.renderer.stride = after as usize;
            if before < SLOWEST_GROWTH * after {
                break;
            }
        }
        Ok(())
    }

    /// Takes the quality that the window would settle on. The size stays as it was asked for.
    fn choose_quality(&mut self, time: f64) -> Result<()> {
        if self.renderer.stride > 1 || self.draw(time)?.draw > Governor::BEST.budget {
            return Ok(());
        }
        let mut governor = Governor::new(false);
        for _ in 0..FRAMES_TO_SETTLE {
            self.quality = governor.level().quality;
            governor.add_moving(Some(self.draw(time)?.draw));
        }
        Ok(())
    }

    fn measure(&mut self, start_time: f64) -> Result<Measurement> {
        let length = self.document.figure(0).animation().seconds();
        let stride = self.renderer.stride as u32;
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let mut frames: Vec<StageTimes> = Vec::new();
        let mut stats = DrawStats::default();
        let began = Instant::now();
        while frames.is_empty() || (frames.len() < MOST_FRAMES && began.elapsed() < TIME_SPENT) {
            let elapsed = (frames.len() + 1) as f64 / SIMULATED_FPS;
            let start = Instant::now();
            let timed = self.draw(if length > 0.0 { (start_time + elapsed) % length } else { elapsed })?;
            frames.push(StageTimes {
                pose: milliseconds(timed.pose),
                upload: milliseconds(timed.upload),
                draw: milliseconds(timed.draw * stride),
                frame: milliseconds(start.elapsed() + timed.draw * (stride - 1)),
            });
            stats = timed.stats;
        }
        let median = |stage: fn(&StageTimes) -> f64| {
            let mut times: Vec<f64> = frames.iter().map(stage).collect();
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        };
        let medians = StageTimes {
            pose: median(|times| times.pose),
            upload: median(|times| times.upload),
            draw: median(|times| times.draw),
            frame: median(|times| times.frame),
        };
        Ok(Measurement { medians, frames: frames.len(), stats })
    }

    fn figures(&self) -> usize {
        self.scene.posed(0).copies()
    }

    fn nodes(&self) -> usize {
        self.scene.posed(0).worlds().len()
    }

    fn quality_name(&self) -> &'static str {
        if self.quality == Quality::Best { "best" } else { "fast" }
    }

    fn simd(&self) -> &'static str {
        if self.figures() > 1 { SimdLevel::best().name } else { "scalar" }
    }

    fn as_json(&self, Measurement { medians, stats, .. }: &Measurement) -> Value {
        json!({
            "adapter": self.renderer.gpu().name(),
            "quality": self.quality_name(),
            "simd": self.simd(),
            "threads": rayon::current_num_threads(),
            "figures": self.figures(),
            "nodes": self.nodes(),
            "pose_ms": medians.pose,
            "upload_ms": medians.upload,
            "draw_ms": medians.draw,
            "frame_ms": medians.frame,
            "draw_calls": stats.draw_calls,
            "triangles": stats.triangles,
            "figures_in_view": stats.figures,
            "draw_stride": self.renderer.stride,
        })
    }

    fn as_text(&self, out: &mut dyn Write, Measurement { medians, frames, stats }: &Measurement) -> io::Result<()> {
        let (gpu, stride) = (self.renderer.gpu(), self.renderer.stride);
        let [width, height] = self.target.size();
        writeln!(out, "{}, {width}x{height}, {} quality", gpu.description(), self.quality_name())?;
        let (figures, nodes) = (count(self.figures(), "figure"), count(self.nodes(), "node"));
        writeln!(out, "{figures} of {nodes}, {}, {}", self.simd(), count(rayon::current_num_threads(), "thread"))?;
        if stride > 1 {
            writeln!(
                out,
                "All would take too long, so one figure in {stride} was drawn, and that time was scaled up."
            )?;
        }

        let StageTimes { pose, upload, draw, frame } = *medians;
        let nanoseconds_a_node = pose * 1e6 / (self.figures() * self.nodes()) as f64;
        let (calls, triangles) = (count(stats.draw_calls, "call"), count(stats.triangles as usize, "triangle"));
        writeln!(out, "median of {}:", count(*frames, "frame"))?;
        writeln!(out, "  pose    {pose:9.3} ms  ({nanoseconds_a_node:.1} ns a node)")?;
        writeln!(out, "  upload  {upload:9.3} ms")?;
        writeln!(out, "  draw    {draw:9.3} ms  ({calls}, {triangles})")?;
        writeln!(out, "  frame   {frame:9.3} ms  ({:.1} a second)", 1e3 / frame)
    }
}
