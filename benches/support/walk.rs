//! A person with fingers who walks in a straight line, as a BVH.

use std::f64::consts::TAU;
use std::fmt::Write;

pub const FPS: f64 = 30.0;
/// With the end sites.
pub const NODES: usize = 75;
/// Lengths are in centimetres. A stride is two steps.
const STRIDE_SECONDS: f64 = 1.1;
const STRIDE_LENGTH: f64 = 135.0;
const HIP_HEIGHT: f64 = 92.0;
/// Every angle also sways by this many degrees, so that no joint is still, as in a capture.
const SWAY: f64 = 1.5;

/// An angle in degrees, which is `mean + swing * sin(TAU * (strides + phase))`.
#[derive(Clone, Copy, Default)]
struct Wave {
    mean: f64,
    swing: f64,
    phase: f64,
}

#[derive(Default)]
struct Skeleton {
    text: String,
    /// For the Z, X and Y rotations of each joint.
    waves: Vec<Wave>,
}

impl Skeleton {
    /// Opens a joint that is held at `roll` degrees about Z, and that bends about X.
    fn joint(&mut self, name: &str, [x, y, z]: [f64; 3], roll: f64, [mean, swing, phase]: [f64; 3]) {
        writeln!(self.text, "JOINT {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 3 Zrotation Xrotation Yrotation").unwrap();
        self.waves.extend([Wave { mean: roll, ..Wave::default() }, Wave { mean, swing, phase }, Wave::default()]);
    }

    fn end_site(&mut self, [x, y, z]: [f64; 3]) {
        writeln!(self.text, "End Site\n{{\nOFFSET {x} {y} {z}\n}}").unwrap();
    }

    fn close(&mut self, joints: usize) {
        self.text += &"}\n".repeat(joints);
    }

    /// `x` is 1 on the left and −1 on the right.
    fn leg(&mut self, side: &str, x: f64, phase: f64) {
        self.joint(&format!("{side}UpLeg"), [9.0 * x, -4.0, 0.0], 0.0, [-10.0, 25.0, phase]);
        self.joint(&format!("{side}Leg"), [0.0, -42.0, 0.0], 0.0, [30.0, 28.0, phase - 0.2]);
        self.joint(&format!("{side}Foot"), [0.0, -41.0, 0.0], 0.0, [-8.0, 12.0, phase + 0.3]);
        self.joint(&format!("{side}ToeBase"), [0.0, -6.0, 13.0], 0.0, [-8.0, 8.0, phase + 0.5]);
        self.end_site([0.0, 0.0, 7.0]);
        self.close(4);
    }

    fn arm(&mut self, side: &str, x: f64, phase: f64) {
        self.joint(&format!("{side}Shoulder"), [4.0 * x, 12.0, 0.0], 0.0, [0.0, 3.0, phase]);
        self.joint(&format!("{side}Arm"), [14.0 * x, 0.0, 0.0], 8.0 * x, [3.0, 22.0, phase]);
        self.joint(&format!("{side}ForeArm"), [0.0, -28.0, 0.0], 0.0, [-25.0, 14.0, phase - 0.05]);
        self.joint(&format!("{side}Hand"), [0.0, -25.0, 0.0], 0.0, [0.0, 7.0, phase - 0.1]);
        for (index, finger) in ["Thumb", "Index", "Middle", "Ring", "Pinky"].into_iter().enumerate() {
            let knuckle = [0.0, if index == 0 { -1.0 } else { -5.0 }, 4.0 - 2.0 * index as f64];
            for part in 1..=4 {
                let offset = if part == 1 { knuckle } else { [0.0, -3.0, 0.0] };
                self.joint(&format!("{side}Hand{finger}{part}"), offset, -10.0 * x, [0.0, 2.0, phase]);
            }
            self.end_site([0.0, -2.0, 0.0]);
            self.close(4);
        }
        self.close(4);
    }
}

pub fn walk_bvh(frames: usize) -> String {
    let mut body = Skeleton { waves: vec![Wave::default(); 3], ..Skeleton::default() };
    body.leg("Left", 1.0, 0.0);
    body.leg("Right", -1.0, 0.5);
    for name in ["Spine", "Spine1", "Spine2"] {
        body.joint(name, [0.0, 12.0, 0.0], 0.0, [1.0, 1.0, 0.0]);
    }
    body.arm("Left", 1.0, 0.5);
    body.arm("Right", -1.0, 0.0);
    body.joint("Neck", [0.0, 16.0, 0.0], 0.0, [3.0, 1.0, 0.2]);
    body.joint("Head", [0.0, 9.0, 1.0], 0.0, [-3.0, 1.0, 0.4]);
    body.end_site([0.0, 18.0, 0.0]);
    body.close(5);

    let mut text = format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
         {}}}\nMOTION\nFrames: {frames}\nFrame Time: {}\n",
        body.text,
        1.0 / FPS
    );
    for frame in 0..frames {
        let strides = frame as f64 / FPS / STRIDE_SECONDS;
        let height = HIP_HEIGHT + 2.0 * (2.0 * TAU * strides).cos();
        write!(text, "{:.4} {height:.4} {:.4}", 2.0 * (TAU * strides).sin(), STRIDE_LENGTH * strides).unwrap();
        for (column, wave) in body.waves.iter().enumerate() {
            let sway = SWAY * (TAU * strides + column as f64).sin();
            write!(text, " {:.4}", wave.mean + wave.swing * (TAU * (strides + wave.phase)).sin() + sway).unwrap();
        }
        text.push('\n');
    }
    text
}
