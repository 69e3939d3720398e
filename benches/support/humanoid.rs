//! The figure that the benchmarks pose.

use std::fmt::Write;

pub const FPS: f64 = 30.0;
pub const NODES: usize = 64;

/// A spine, a head, two legs, and two arms with five fingers each. Every joint turns in every frame.
pub fn humanoid_bvh(frames: usize) -> String {
    let chain = |name: &str, links: usize, tip: &str| {
        let link = |i| format!("JOINT {name}{i}\n{{\nOFFSET 1 9 2\nCHANNELS 3 Zrotation Xrotation Yrotation\n");
        (0..links).map(link).collect::<String>() + tip + &"}\n".repeat(links)
    };
    let arm =
        |side: &str| chain(side, 4, &(0..5).map(|i| chain(&format!("{side}finger{i}_"), 4, "")).collect::<String>());
    let upper = chain("spine", 3, &(chain("neck", 2, "") + &arm("left") + &arm("right")));
    let mut text = format!(
        "HIERARCHY\nROOT hips\n{{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
         {upper}{}{}}}\nMOTION\nFrames: {frames}\nFrame Time: {}\n",
        chain("lleg", 5, ""),
        chain("rleg", 5, ""),
        1.0 / FPS
    );
    for frame in 0..frames {
        (0..3 + 3 * NODES)
            .for_each(|column| write!(text, "{:.4} ", 30.0 * (0.1 * frame as f64 + column as f64).sin()).unwrap());
        text.push('\n');
    }
    text
}
