//! Left and right, as rigs name them.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn word(self) -> &'static str {
        if self == Self::Left { "left" } else { "right" }
    }

    /// The side that a name such as `LeftArm`, `lShldr`, `foot.R` or `rfemur` gives.
    pub fn of_name(name: &str) -> Option<Self> {
        const PARTS: [&str; 22] = [
            "arm", "leg", "hip", "hipjoint", "femur", "tibia", "foot", "toe", "toes", "clavicle", "humerus", "radius",
            "wrist", "hand", "fingers", "thumb", "shoulder", "elbow", "knee", "ankle", "thigh", "eye",
        ];
        // A letter and a number, such as the vertebra `L1`, name no side.
        if name.get(1..).is_some_and(|rest| rest.parse::<u32>().is_ok()) {
            return None;
        }
        name_words(name).iter().find_map(|word| {
            // A four-legged robot's front, rear and hind legs.
            let word = match word.as_str() {
                "fl" | "rl" | "hl" | "lf" | "lh" => "l",
                "fr" | "rr" | "hr" | "rf" | "rh" => "r",
                word => word,
            };
            [(Self::Left, "left"), (Self::Right, "right")].into_iter().find_map(|(side, full)| {
                let after_initial = word.strip_prefix(&full[..1])?;
                (word.starts_with(full) || after_initial.is_empty() || PARTS.contains(&after_initial)).then_some(side)
            })
        })
    }
}

/// A name split into lower-case words at punctuation, digits and changes of case: `LHipJoint` is l, hip, joint.
pub fn name_words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|c: char| !c.is_alphabetic()) {
        let letters: Vec<char> = run.chars().collect();
        let mut start = 0;
        for end in 1..=letters.len() {
            let starts_word = |letter: &char| {
                letter.is_uppercase()
                    && (letters[end - 1].is_lowercase() || letters.get(end + 1).is_some_and(|next| next.is_lowercase()))
            };
            if letters.get(end).is_none_or(starts_word) {
                words.push(letters[start..end].iter().collect::<String>().to_lowercase());
                start = end;
            }
        }
    }
    words
}
