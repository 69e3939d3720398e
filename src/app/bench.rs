//! `skelview bench`

use std::time::{Duration, Instant};

use glam::DVec3;
use serde_json::json;

use super::cli::BenchArgs;
use super::console::{print, print_json};
use super::setup::Setup;
use super::values::{self, ViewSettings};
use crate::error::bail;
use crate::eval::SimdLevel;
use crate::math::View;
use crate::render::{DrawStats, Gpu, Quality, RenderScene, Renderer, Target};
use crate::scene::{Background, DrawList, Layer, Layers, PosedRig};
use crate::words::count;
use crate::{Error, Result};

const TIME_SPENT: Duration = Duration::from_secs(2);
const LONGEST_DRAW: Duration = Duration::from_millis(1300);
const MOST_FRAMES: usize = 300;
const MOST_THREADS: usize = 1024;

/// Draws with a wait after each stage, and gives the times of posing, uploading and drawing.
pub fn timed_draw(renderer: &mut Renderer, shot: &RenderScene, target: &Target) -> Result<([Duration; 3], DrawStats)> {
    let (gpu, start) = (renderer.gpu().clone(), Instant::now());
    let copies = renderer.write_matrices(shot)?;
    let posed = Instant::now();
    gpu.queue.submit([copies]);
    gpu.wait()?;
    let uploaded = Instant::now();
    let work = renderer.draw(shot, target)?;
    gpu.wait()?;
    Ok(([posed - start, uploaded - posed, uploaded.elapsed()], work))
}

#[derive(Clone, Copy)]
struct Look<'a> {
    list: &'a DrawList,
    view: View,
    start_of_travel: DVec3,
    quality: Quality,
    background: Background,
    ground: bool,
}

impl Look<'_> {
    fn shot<'a>(&'a self, scene: &'a PosedRig) -> RenderScene<'a> {
        let (Self { quality, background, ground, .. }, mut camera) = (*self, self.view.camera);
        camera.target += scene.stats().travel(scene.time()) - self.start_of_travel;
        RenderScene {
            quality,
            background,
            ground,
            ..RenderScene::new(scene, vec![self.list], &scene.view(&camera, self.view.size))
        }
    }
}

/// Warms up by drawing more and more of the crowd. The result is 1 unless all of it would take too long.
fn affordable_stride(renderer: &mut Renderer, shot: &RenderScene, target: &Target) -> Result<u32> {
    renderer.stride = shot.parts[0].scene.animation().figures;
    timed_draw(renderer, shot, target)?;
    while renderer.stride > 1 {
        let growth = (LONGEST_DRAW.as_secs_f64() / timed_draw(renderer, shot, target)?.0[2].as_secs_f64()).min(16.0);
        let stride = (renderer.stride as f64 / growth.max(1.0)).ceil() as usize;
        if std::mem::replace(&mut renderer.stride, stride) * 2 < stride * 3 {
            break;
        }
    }
    Ok(renderer.stride as u32)
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let settings = ViewSettings::read(&args.view)?;
    let threads = values::count("threads", &args.threads)?;
    if threads > Some(MOST_THREADS) {
        bail!(kind: PastLimit, "--threads is past the limit of 1,024 threads");
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build_global()
        .map_err(|error| Error::new(error.to_string()))?;
    let mut setup = Setup::new(&args.input, &args.pose)?;
    setup.reach(&args.pose, true)?;
    let (mut scene, view) = setup.scene(&settings, true)?;
    let layers = settings.layers.unwrap_or(Layers::usual(scene.rig()));
    let list = DrawList::of_figure(&scene, layers);
    let gpu = Gpu::headless()?;
    let (mut renderer, target) = (Renderer::new(&gpu), Target::new(&gpu, settings.size));
    let quality = if gpu.is_software() { Quality::Fast } else { Quality::Best };
    let length = setup.chosen_clip().map_or(0.0, |clip| clip.seconds);

    let start_of_travel = scene.stats().travel(scene.time());
    let look = Look {
        list: &list,
        view,
        start_of_travel,
        quality,
        background: settings.background,
        ground: layers.has(Layer::Ground),
    };
    let stride = affordable_stride(&mut renderer, &look.shot(&scene), &target)?;

    let mut frames: Vec<[f64; 4]> = Vec::new();
    let mut work = DrawStats::default();
    let began = Instant::now();
    while frames.is_empty() || (frames.len() < MOST_FRAMES && began.elapsed() < TIME_SPENT) {
        let elapsed = (frames.len() + 1) as f64 / 60.0;
        let start = Instant::now();
        scene.set_pose(
            if length > 0.0 { (setup.time.unwrap_or(0.0) + elapsed) % length } else { elapsed },
            &setup.edits,
        );
        let shot = look.shot(&scene);
        let placed = start.elapsed();
        let [pose, upload, draw];
        ([pose, upload, draw], work) = timed_draw(&mut renderer, &shot, &target)?;
        frames.push(
            [placed + pose, upload, draw * stride, start.elapsed() + draw * (stride - 1)]
                .map(|time| time.as_secs_f64() * 1e3),
        );
    }
    let [pose, upload, draw, frame] = [0, 1, 2, 3].map(|stage| {
        frames.sort_by(|a, b| a[stage].total_cmp(&b[stage]));
        frames[frames.len() / 2][stage]
    });

    let (figures, nodes) = (settings.figures, scene.rig().nodes().len());
    let simd = if figures > 1 { SimdLevel::best().name } else { "scalar" };
    let threads = rayon::current_num_threads();
    if args.json {
        return print_json(&json!({
            "adapter": gpu.name(), "simd": simd, "threads": threads, "figures": figures, "nodes": nodes,
            "pose_ms": pose, "upload_ms": upload, "draw_ms": draw, "frame_ms": frame,
            "draw_calls": work.draw_calls, "triangles": work.triangles, "figures_in_view": work.figures, "draw_stride": stride,
        }));
    }
    print(|out| {
        let [width, height] = settings.size;
        writeln!(
            out,
            "{}, {width}x{height}{}",
            gpu.name(),
            if gpu.is_software() { ", a software driver" } else { "" }
        )?;
        writeln!(
            out,
            "{} of {}, {simd}, {}",
            count(figures, "figure"),
            count(nodes, "node"),
            count(threads, "thread")
        )?;
        if stride > 1 {
            writeln!(
                out,
                "All would take too long, so one figure in {stride} was drawn, and that time was scaled up."
            )?;
        }
        writeln!(out, "median of {}:", count(frames.len(), "frame"))?;
        writeln!(out, "  pose    {pose:9.3} ms  ({:.1} ns a node)", pose * 1e6 / (figures * nodes) as f64)?;
        writeln!(
            out,
            "  upload  {upload:9.3} ms\n  draw    {draw:9.3} ms  ({}, {})",
            count(work.draw_calls, "call"),
            count(work.triangles as usize, "triangle")
        )?;
        writeln!(out, "  frame   {frame:9.3} ms  ({:.1} a second)", 1e3 / frame)
    })
}
