//! The sections of an ASF file, as they are written.

use std::collections::HashMap;

use glam::DVec3;

use crate::formats::context::Context;
use crate::formats::text::scanner::Scanner;
use crate::math::{Axis, EulerOrder};
use crate::rig::{AngleUnit, NoteKind};
use crate::{Error, Result, limits, words};

const SECTIONS: [&str; 8] =
    [":version", ":name", ":units", ":documentation", ":root", ":bonedata", ":hierarchy", ":skin"];
pub const UNKNOWN_KEYWORDS: &str = "These keywords are unknown, and are ignored";

/// One number of a bone's line in an AMC file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Freedom {
    Move(Axis),
    Turn(Axis),
    Length,
}

#[derive(Default)]
pub struct AsfBone<'a> {
    pub name: &'a str,
    pub parent: Option<usize>,
    pub position: DVec3,
    pub direction: Option<DVec3>,
    pub length: Option<f64>,
    /// The Euler angles of the frame that its rotations are in.
    pub axis: DVec3,
    pub axis_order: Option<EulerOrder>,
    pub freedoms: Vec<Freedom>,
    /// A low and a high end for each freedom. An infinite end is nothing.
    pub limits: Vec<Option<f64>>,
}

pub struct Sections<'a> {
    /// The root comes first.
    pub bones: Vec<AsfBone<'a>>,
    indices: HashMap<&'a str, usize>,
    pub units_per_inch: f64,
    pub angle_unit: AngleUnit,
}

impl<'a> Sections<'a> {
    pub fn read(text: &'a str, context: &mut Context) -> Result<Self> {
        let mut sections = Self {
            bones: vec![AsfBone { name: "root", ..AsfBone::default() }],
            indices: HashMap::from([("root", 0)]),
            units_per_inch: 1.0,
            angle_unit: AngleUnit::Degrees,
        };
        let mut section = String::new();
        for line in Scanner::new(text).lines_without_comments() {
            if line.peek().starts_with(':') {
                section = begin_section(line, context);
                continue;
            }
            match section.as_str() {
                ":units" => sections.read_unit(line, context)?,
                ":root" => sections.bones[0].read_field(line, true, context)?,
                ":bonedata" => sections.read_bone_data(line, context)?,
                ":hierarchy" => sections.read_children(line)?,
                _ => {}
            }
        }
        if sections.bones[1..].iter().all(|bone| bone.parent.is_none()) {
            return Err(Error::new("there is no :bonedata with a :hierarchy, so this is not a whole ASF file"));
        }
        Ok(sections)
    }

    fn read_unit(&mut self, mut line: Scanner, context: &mut Context) -> Result<()> {
        let word = line.word();
        match word.to_lowercase().as_str() {
            "length" => self.units_per_inch = line.need_number("a number")?,
            "angle" => {
                if line.eat("rad") {
                    self.angle_unit = AngleUnit::Radians;
                } else if !line.eat("deg") {
                    return Err(line.expected("deg or rad"));
                }
            }
            "mass" => {}
            _ => context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, word),
        }
        Ok(())
    }

    fn read_bone_data(&mut self, line: Scanner<'a>, context: &mut Context) -> Result<()> {
        let mut rest = line;
        let word = rest.word();
        let current = self.bones.len() - 1;
        match word.to_lowercase().as_str() {
            "begin" => self.bones.push(AsfBone::default()),
            _ if current == 0 => context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, word),
            "name" => {
                limits::check_node_count(self.bones.len())?;
                let name = rest.word();
                self.bones[current].name = name;
                if self.indices.insert(name, current).is_some() {
                    return Err(line.error(format!("bone `{name}` is repeated")));
                }
            }
            _ => self.bones[current].read_field(line, false, context)?,
        }
        Ok(())
    }

    /// A line of the hierarchy names a parent, and then its children.
    fn read_children(&mut self, line: Scanner) -> Result<()> {
        let mut rest = line;
        let word = rest.word();
        if ["begin", "end"].contains(&word.to_lowercase().as_str()) {
            return Ok(());
        }
        let parent = self.bone_named(word, line)?;
        while !rest.at_end() {
            let child = self.bone_named(rest.word(), line)?;
            self.bones[child].parent = Some(parent);
        }
        Ok(())
    }

    fn bone_named(&self, name: &str, line: Scanner) -> Result<usize> {
        match self.indices.get(name) {
            Some(&index) => Ok(index),
            None => Err(line.error(words::unknown("bone", name, self.bones.iter().map(|bone| bone.name)))),
        }
    }
}

/// Returns the section's keyword in lower case.
fn begin_section(mut line: Scanner, context: &mut Context) -> String {
    let word = line.word();
    let section = word.to_lowercase();
    if !SECTIONS.contains(&section.as_str()) {
        context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, word);
    } else if section == ":skin" && !line.at_end() {
        context.note(NoteKind::Detail, "Skins are left out.");
    }
    section
}

impl AsfBone<'_> {
    fn read_field(&mut self, whole_line: Scanner, is_root: bool, context: &mut Context) -> Result<()> {
        let mut line = whole_line;
        let word = line.word();
        let key = word.to_lowercase();
        if self.has(&key) {
            let text = format!("These bones have `{key}` twice, and the last is used");
            context.note_about(NoteKind::Numbers, text, self.name);
        }
        match key.as_str() {
            "position" => self.position = line.need_vector("a number")?,
            "direction" => self.direction = Some(line.need_vector("a number")?),
            "orientation" => self.axis = line.need_vector("a number")?,
            "length" => self.length = Some(line.need_number("a number")?),
            "axis" => {
                if !is_root {
                    self.axis = line.need_vector("a number")?;
                }
                self.axis_order = Some(read_order(line)?);
            }
            "dof" | "order" => {
                while !line.at_end() {
                    self.freedoms.push(read_freedom(&mut line)?);
                }
            }
            "limits" => self.read_limits(line),
            // Limits go on over several lines, one for each freedom.
            _ if key.starts_with('(') => self.read_limits(whole_line),
            "end" | "id" | "bodymass" | "cofmass" => {}
            _ => context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, word),
        }
        Ok(())
    }

    fn has(&self, key: &str) -> bool {
        match key {
            "direction" => self.direction.is_some(),
            "length" => self.length.is_some(),
            "axis" => self.axis_order.is_some(),
            _ => false,
        }
    }

    fn read_limits(&mut self, line: Scanner) {
        let words = line.rest().split(|letter: char| letter.is_whitespace() || "(),".contains(letter));
        for word in words.filter(|word| !word.is_empty()) {
            self.limits.push(word.parse().ok().filter(|end: &f64| end.is_finite()));
        }
    }
}

/// The file lists the rotations in the order in which they act, which is from the right.
fn read_order(mut line: Scanner) -> Result<EulerOrder> {
    if line.at_end() {
        return Ok(EulerOrder::ZYX);
    }
    let reversed: String = line.peek().chars().rev().collect();
    EulerOrder::from_name(&reversed).ok_or_else(|| line.expected("an order such as XYZ"))
}

fn read_freedom(line: &mut Scanner) -> Result<Freedom> {
    let word = line.peek().to_lowercase();
    let freedom = match word.split_at_checked(1).map(|(kind, axis)| (kind, Axis::from_name(axis))) {
        Some(("t", Some(axis))) => Freedom::Move(axis),
        Some(("r", Some(axis))) => Freedom::Turn(axis),
        _ if word == "l" => Freedom::Length,
        _ => return Err(line.expected("tx, ty, tz, rx, ry, rz or l")),
    };
    line.word();
    Ok(freedom)
}
