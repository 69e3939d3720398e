//! `skelview explain`

use std::io::{self, Write};

use glam::{DMat4, DVec3};
use serde_json::{Value, json};

use crate::Result;
use crate::app::cli::ExplainArgs;
use crate::app::console::{matrix_json, print, print_json, warn};
use crate::app::load_options::{LoadOptions, Start};
use crate::app::unused_options;
use crate::app::values::{self, ViewSettings};
use crate::formats::Progress;
use crate::math::{Convention, Factor, View, rows};
use crate::scene::{Document, Explanation, Layers, PointTrace, Scene};
use crate::words::{number, printable};

pub fn run(args: &ExplainArgs) -> Result<()> {
    let settings = ViewSettings::read(&args.view)?;
    let point =
        values::option("point", &args.point, "three numbers such as 0,1,0", values::vector)?.unwrap_or(DVec3::ZERO);
    let convention = values::option("convention", &args.convention, "skelview or opengl", Convention::from_name)?
        .unwrap_or_default();
    let mut load = LoadOptions::from_command_line(&args.input, &args.pose, Start::AtRest)?;
    load.placement = settings.placement.clone();
    load.crowd = settings.crowd;
    let loaded = load.load_input(&args.input, &Progress::default())?;
    unused_options::for_rest_pose(&args.pose);
    unused_options::for_explain(&args.view);
    let figure = &loaded.figure;
    let node = figure.rig().node_named(&args.node).map_err(|error| error.in_file(&figure.asset().path))?;

    let scene = Scene::new(&Document::of(figure.clone()), loaded.time, Layers::default());
    let posed = scene.posed(0);
    figure.check_finite(posed.worlds().iter().map(|world| world.as_affine3a().is_finite()))?;
    let size = settings.picture_size().map(f64::from).into();
    let view = scene.environment().view(&scene.camera(settings.framing, &scene.outline(), size), size);
    let explanation = posed.explain(node, &view, convention, false);
    let trace = posed.trace(node, point.extend(1.0), &view, convention);
    if let Some(reason) = trace.why_unseen() {
        warn(&format!("the point is {reason}, so it is not drawn"));
    }
    if args.json {
        return print_json(&as_json(&explanation, &trace));
    }
    let moment = match figure.clip() {
        Some(_) => format!("at {} s", number(loaded.time, 4)),
        None => "with no clip playing".into(),
    };
    let subject = format!("{} to the world, {moment}", printable(&args.node));
    print(|out| as_text(out, &subject, &explanation, &trace, &view))
}

fn as_json(explanation: &Explanation, trace: &PointTrace) -> Value {
    let factors = |factors: &[Factor]| -> Value {
        factors.iter().map(|factor| json!({ "label": factor.label, "matrix": matrix_json(factor.matrix) })).collect()
    };
    json!({
        "model_factors": factors(&explanation.model_factors),
        "view_factors": factors(&explanation.view_factors),
        "projection_factors": factors(&explanation.projection_factors),
        "model": matrix_json(explanation.model),
        "view": matrix_json(explanation.view),
        "projection": matrix_json(explanation.projection),
        "world": trace.world.truncate().to_array(),
        "camera": trace.camera.truncate().to_array(),
        "clip": trace.clip.to_array(),
        "ndc": trace.ndc.map(|ndc| ndc.to_array()),
        "pixel": trace.pixel.map(|pixel| pixel.to_array()),
    })
}

fn as_text(
    out: &mut dyn Write,
    subject: &str,
    explanation: &Explanation,
    trace: &PointTrace,
    view: &View,
) -> io::Result<()> {
    let camera = &view.camera;
    let short = |value: f64| number(value, 4);
    let lens = format!(
        "fov {}°, near {}, far {}, {}x{}",
        short(camera.fov),
        short(view.near),
        short(view.far),
        view.size.x,
        view.size.y
    );
    let target = camera.target.to_array().map(short).join(", ");
    let orbit = format!(
        "theta {}°, phi {}°, distance {}, target ({target})",
        short(camera.theta),
        short(camera.phi),
        short(camera.distance)
    );
    writeln!(
        out,
        "clip = projection · view · model · p, with column vectors. Each list of factors runs left to right."
    )?;
    if trace.convention == Convention::OpenGl {
        writeln!(out, "As in OpenGL, the camera looks along −z, and depth runs from −1 at near to 1 at far.")?;
    }
    for (name, detail, factors, product) in [
        ("model", format!("from the frame of {subject}"), &explanation.model_factors, explanation.model),
        ("view", orbit, &explanation.view_factors, explanation.view),
        ("projection", lens, &explanation.projection_factors, explanation.projection),
    ] {
        writeln!(out, "\n{}: {detail}", name.to_uppercase())?;
        for (index, factor) in factors.iter().enumerate() {
            write_matrix(
                out,
                &format!("{} {}", if index == 0 { " " } else { "·" }, printable(&factor.label)),
                factor.matrix,
            )?;
        }
        write_matrix(out, &format!("= {name}"), product)?;
    }

    writeln!(out, "\nTHE POINT")?;
    let spaces = [("object", trace.object), ("world", trace.world), ("camera", trace.camera), ("clip", trace.clip)];
    for (name, point) in spaces {
        writeln!(out, "  {name:6}{}", columns(&point.to_array()))?;
    }
    let (Some(ndc), Some(pixel)) = (trace.ndc, trace.pixel) else {
        return writeln!(out, "  w is 0, so there is no pixel");
    };
    writeln!(out, "  ndc   {}\n  pixel {}", columns(&ndc.to_array()), columns(&pixel.to_array()))?;
    if let Some(reason) = trace.why_unseen() {
        writeln!(out, "  It is {reason}, so it is not drawn.")?;
    }
    Ok(())
}

fn write_matrix(out: &mut dyn Write, title: &str, matrix: DMat4) -> io::Result<()> {
    writeln!(out, "\n{title}")?;
    for row in rows(matrix) {
        writeln!(out, "      | {} |", columns(&row))?;
    }
    Ok(())
}

/// With their decimal points in line.
fn columns(values: &[f64]) -> String {
    let cell = |&value: &f64| {
        let text = number(value, 5);
        let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
        format!(" {whole:>5}{fraction:<6}")
    };
    values.iter().map(cell).collect()
}
