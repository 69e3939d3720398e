//! The figure that the benchmarks pose.

use std::fmt::Write;

const FPS: f64 = 30.0;
pub const NODES: usize = 64;

/// A spine, a head, two legs, and two arms with five fingers each. Every joint turns in every frame.
pub fn humanoid_bvh(frames: usize) -> String {
    let upper_body = chain("spine", 3, &(chain("neck", 2, "") + &arm("left") + &arm("right")));
    let legs = chain("lleg", 5, "") + &chain("rleg", 5, "");
    let mut text = format!(
        "HIERARCHY\nROOT hips\n{{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
         {upper_body}{legs}}}\nMOTION\nFrames: {frames}\nFrame Time: {}\n",
        1.0 / FPS
    );
    for frame in 0..frames {
        // Each channel swings by 30, with a phase of its own.
        for column in 0..3 + 3 * NODES {
            write!(text, "{:.4} ", 30.0 * (0.1 * frame as f64 + column as f64).sin()).unwrap();
        }
        text.push('\n');
    }
    text
}

fn arm(side: &str) -> String {
    let fingers: String = (0..5).map(|finger| chain(&format!("{side}finger{finger}_"), 4, "")).collect();
    chain(side, 4, &fingers)
}

/// Nested joints, with the text of `children` inside the last.
fn chain(name: &str, joints: usize, children: &str) -> String {
    let opening = |index| format!("JOINT {name}{index}\n{{\nOFFSET 1 9 2\nCHANNELS 3 Zrotation Xrotation Yrotation\n");
    (0..joints).map(opening).collect::<String>() + children + &"}\n".repeat(joints)
}
