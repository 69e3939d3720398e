//! Seeded random rigs.

use std::fmt::Write;

use fastrand::Rng;

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

fn vector(rng: &mut Rng, low: f64, high: f64) -> String {
    format!("{:?}", [(); 3].map(|()| between(rng, low, high)))
}

/// A forest with every kind of step, followers, and a keyed clip.
pub fn rig_text(rng: &mut Rng) -> String {
    let (mut text, mut free, mut names) = (String::new(), Vec::<String>::new(), 0);
    for node in 0..rng.usize(1..14) {
        writeln!(text, "[[node]]\nname = \"n{node}\"\nshapes = [{{ sphere = 0.1 }}]").unwrap();
        if node > 0 && rng.u8(..8) > 0 {
            writeln!(text, "parent = \"n{}\"", rng.usize(node.max(3) - 3..node)).unwrap();
        }
        let steps: Vec<String> = (0..rng.usize(..5))
            .map(|_| {
                names += 1;
                step(rng, &format!("j{names}"), &mut free)
            })
            .collect();
        writeln!(text, "steps = [{}]", steps.join(", ")).unwrap();
    }
    writeln!(text, "[[clip]]\nname = \"c\"\nease = \"{}\"", if rng.bool() { "smooth" } else { "linear" }).unwrap();
    for key in 0..5 {
        let range = |name: &str| if name.ends_with("slide") { 2.0 } else { 400.0 };
        let mut values = Vec::new();
        for name in &free {
            if rng.bool() {
                values.push(format!("\"{name}\" = {}", between(rng, -1.0, 1.0) * range(name)));
            }
        }
        writeln!(text, "[[clip.key]]\ntime = {}\njoints = {{ {} }}", 0.1 + 0.37 * f64::from(key), values.join(", "))
            .unwrap();
    }
    text
}

fn step(rng: &mut Rng, name: &str, free: &mut Vec<String>) -> String {
    let (axis, offset, number) = (vector(rng, -1.0, 1.0), vector(rng, -2.0, 2.0), between(rng, -1.0, 1.0));
    match rng.u8(..11) {
        0 | 1 => format!("{{ translate = {offset} }}"),
        2 => format!("{{ rotate = {}, axis = {axis}, about = {offset} }}", 200.0 * number),
        3 => format!("{{ scale = {}, about = {offset} }}", vector(rng, 0.6, 1.4)),
        4 => format!("{{ shear = {{ xy = {}, zx = 0.2 }} }}", 0.5 * number),
        5 => format!("{{ reflect = {axis} }}"),
        6 => format!("{{ matrix = [[0, 1, 0, {number}], [1, 0.1, 0, 0], [0, 0, 1.2, 1]] }}"),
        7 => {
            free.push(format!("{name}slide"));
            format!("{{ slide = \"{name}slide\", axis = {axis}, value = {number} }}")
        }
        8 => {
            free.extend(["x", "y", "z"].map(|axis| format!("{name}.{axis}")));
            format!("{{ ball = \"{name}\", order = \"{}\", value = 20 }}", ORDERS[rng.usize(..6)])
        }
        9 if !free.is_empty() => {
            let leader = &free[rng.usize(..free.len())];
            format!(
                "{{ hinge = \"{name}\", axis = {axis}, follows = {{ joint = \"{leader}\", times = {number}, plus = 5 }} }}"
            )
        }
        _ => {
            free.push(name.to_owned());
            format!("{{ hinge = \"{name}\", axis = {axis}, about = {offset}, value = {} }}", 90.0 * number)
        }
    }
}

pub const ORDERS: [&str; 6] = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"];

/// A BVH file with mixed orders, positions on any joint, joints with one channel, and wild frames.
pub fn bvh_text(rng: &mut Rng) -> String {
    let (mut text, mut open, mut scales) = (String::from("HIERARCHY\n"), 0, Vec::new());
    for node in 0..rng.usize(1..12) {
        let closed = rng.usize(..=open.min(2));
        open = open - closed + 1;
        let order = ORDERS[rng.usize(..6)].to_uppercase();
        let turns = order.chars().take([3, 3, 3, 1][rng.usize(..4)]).map(|axis| (format!("{axis}rotation"), 180.0));
        let moves = "XYZ".chars().take([0, 0, 3][rng.usize(..3)]).map(|axis| (format!("{axis}position"), 3.0));
        let (channels, ranges): (Vec<String>, Vec<f64>) = turns.chain(moves).unzip();
        let offset = vector(rng, -2.0, 2.0).replace(['[', ']', ','], "");
        let closing = "}\n".repeat(closed);
        writeln!(
            text,
            "{closing}JOINT n{node}\n{{\nOFFSET {offset}\nCHANNELS {} {}",
            channels.len(),
            channels.join(" ")
        )
        .unwrap();
        scales.extend(ranges);
    }
    writeln!(text, "{}MOTION\nFrames: 4\nFrame Time: 0.25", "}\n".repeat(open)).unwrap();
    for _ in 0..4 {
        let row: Vec<String> = scales.iter().map(|&range| format!("{:.3}", between(rng, -range, range))).collect();
        writeln!(text, "{}", row.join(" ")).unwrap();
    }
    text
}
