//! Builds BVH files in which every joint has position channels, so that a frame is just a list of places.

use skelview::glam::DVec3;

#[derive(Clone, Default)]
pub struct Skeleton {
    /// Depth first: each name, parent and offset.
    pub joints: Vec<(String, Option<usize>, DVec3)>,
}

impl Skeleton {
    /// Hangs a chain from `parent`, and returns its last joint.
    pub fn chain(&mut self, mut parent: Option<usize>, joints: &[(&str, [f64; 3])]) -> usize {
        for &(name, offset) in joints {
            self.joints.push((name.to_owned(), parent, offset.into()));
            parent = Some(self.joints.len() - 1);
        }
        self.joints.len() - 1
    }

    /// 1.7 m tall and Y up, with its toes 0.9 m under its hips, and `fingers` of three joints on each hand.
    pub fn person(fingers: usize) -> Self {
        let mut person = Self::default();
        let hips = person.chain(None, &[("Hips", [0.0; 3])]);
        let chest = person.chain(Some(hips), &[("Spine", [0.0, 0.15, 0.0]), ("Chest", [0.0, 0.25, 0.0])]);
        person.chain(Some(chest), &[("Neck", [0.0, 0.2, 0.0]), ("Head", [0.0, 0.2, 0.0])]);
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let [arm, forearm, hand] = ["Arm", "ForeArm", "Hand"].map(|part| format!("{side}{part}"));
            let along = [0.25 * x, 0.0, 0.0];
            let hand = person.chain(Some(chest), &[(&arm, [0.2 * x, 0.1, 0.0]), (&forearm, along), (&hand, along)]);
            for _ in 0..fingers {
                person.chain(Some(hand), &[("finger", [0.03 * x, 0.0, 0.0]); 3]);
            }
        }
        for (side, x) in [("Left", 0.1), ("Right", -0.1)] {
            let names = ["UpLeg", "Leg", "Foot", "Toe"].map(|part| format!("{side}{part}"));
            let offsets = [[x, 0.0, 0.0], [0.0, -0.42, 0.0], [0.0, -0.42, 0.0], [0.0, -0.06, 0.12]];
            person.chain(Some(hips), &names.iter().map(String::as_str).zip(offsets).collect::<Vec<_>>());
        }
        person
    }

    pub fn unnamed(mut self) -> Self {
        for (index, joint) in self.joints.iter_mut().enumerate() {
            joint.0 = format!("j{index}");
        }
        self
    }

    pub fn z_up(mut self) -> Self {
        for (.., offset) in &mut self.joints {
            *offset = DVec3::new(offset.x, -offset.z, offset.y);
        }
        self
    }

    /// With the root at each of `path` in turn. On odd frames, every other joint is moved by `jitter`.
    pub fn bvh(&self, path: &[[f64; 3]], jitter: f64) -> String {
        let words = |vector: DVec3| format!("{} {} {} ", vector.x, vector.y, vector.z);
        let (mut text, mut open) = (String::from("HIERARCHY\n"), Vec::new());
        for (index, (name, parent, offset)) in self.joints.iter().enumerate() {
            while open.pop_if(|last| Some(*last) != *parent).is_some() {
                text += "}\n";
            }
            let channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
            text += &format!("JOINT {name}\n{{\nOFFSET {}\n{channels}\n", words(*offset));
            open.push(index);
        }
        text += &format!("{}MOTION\nFrames: {}\nFrame Time: 0.5\n", "}\n".repeat(open.len()), path.len());
        for (frame, &root) in path.iter().enumerate() {
            let others = self.joints[1..].iter().map(|joint| joint.2 + jitter * (frame % 2) as f64);
            text.extend([root.into()].into_iter().chain(others).map(|place| words(place) + "0 0 0 "));
            text += "\n";
        }
        text
    }
}
