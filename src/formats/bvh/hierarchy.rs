//! The HIERARCHY block.

use glam::DVec3;

use crate::formats::context::Context;
use crate::formats::text::scanner::Scanner;
use crate::math::Axis;
use crate::rig::NoteKind;
use crate::{Error, Result, limits, words};

#[derive(Debug, Clone, Copy)]
pub struct BvhChannel {
    pub axis: Axis,
    pub is_rotation: bool,
    /// Its place in a row of the MOTION block.
    pub column: usize,
}

#[derive(Debug, Default)]
pub struct BvhJoint {
    pub name: String,
    pub parent: Option<usize>,
    pub is_end_site: bool,
    pub offset: Option<DVec3>,
    pub channels: Vec<BvhChannel>,
}

impl BvhJoint {
    pub fn offset(&self) -> DVec3 {
        self.offset.unwrap_or_default()
    }

    pub fn positions(&self) -> impl Iterator<Item = &BvhChannel> {
        self.channels.iter().filter(|channel| !channel.is_rotation)
    }

    pub fn rotations(&self) -> impl Iterator<Item = &BvhChannel> {
        self.channels.iter().filter(|channel| channel.is_rotation)
    }
}

#[derive(Default)]
pub struct Hierarchy {
    pub bones: Vec<BvhJoint>,
    pub columns: usize,
}

/// Reads up to and including the word MOTION, or to the end.
pub fn read(scanner: &mut Scanner, context: &mut Context) -> Result<Hierarchy> {
    skip_preamble(scanner)?;
    let mut hierarchy = Hierarchy::default();
    let mut open: Option<usize> = None;
    let mut long_offsets = 0;
    loop {
        scanner.skip_blanks();
        let here = *scanner;
        match (scanner.word().to_ascii_lowercase().as_str(), open) {
            ("" | "motion", None) if !hierarchy.bones.is_empty() => break,
            ("" | "motion", Some(bone)) => {
                return Err(here.expected(&format!("`}}` to close `{}`", words::clipped(&hierarchy.bones[bone].name))));
            }
            ("root" | "joint", _) => open = Some(hierarchy.add(read_name(scanner)?, open, false)?),
            ("end" | "endsite", Some(_)) => {
                read_name(scanner)?;
                open = Some(hierarchy.add("End Site", open, true)?);
            }
            ("offset", Some(bone)) => {
                hierarchy.bones[bone].offset = Some(scanner.need_vector("three numbers after OFFSET")?);
                let extra_numbers = std::iter::from_fn(|| scanner.number()).count();
                if extra_numbers > 0 {
                    long_offsets += 1;
                }
            }
            ("channels", Some(bone)) => hierarchy.read_channels(scanner, bone)?,
            ("}", Some(bone)) => open = hierarchy.bones[bone].parent,
            (word, _) if word.starts_with('#') || word.starts_with("//") => {
                scanner.line();
            }
            (_, Some(_)) => return Err(here.expected("JOINT, End Site, OFFSET, CHANNELS or `}`")),
            (_, None) if hierarchy.bones.is_empty() => return Err(here.expected("ROOT")),
            (_, None) => return Err(here.expected("ROOT or MOTION")),
        }
    }
    if long_offsets > 0 {
        let lines = words::count(long_offsets, "OFFSET line");
        context.note(NoteKind::Numbers, format!("Only the first three numbers were used in {lines}."));
    }
    hierarchy.finish_names(context);
    for bone in hierarchy.bones.iter().filter(|bone| bone.offset.is_none()) {
        context.note_about(NoteKind::Numbers, "These joints have no OFFSET, so it was taken as zero", &bone.name);
    }
    Ok(hierarchy)
}

/// Anything may come before the line HIERARCHY, and a few files lack that line.
fn skip_preamble(scanner: &mut Scanner) -> Result<()> {
    if let Some(line) = scanner.lines().find(|&line| is_hierarchy_line(line)) {
        scanner.offset = line.offset + "hierarchy".len();
    } else if let Some(line) = scanner.lines().find(|line| line.peek().eq_ignore_ascii_case("root")) {
        scanner.offset = line.offset;
    } else if scanner.at_end() {
        return Err(Error::new("the file is empty"));
    } else {
        return Err(Error::new("there is no HIERARCHY line, so this is not a BVH file"));
    }
    Ok(())
}

fn is_hierarchy_line(mut line: Scanner) -> bool {
    line.eat("hierarchy") && (line.at_end() || line.eat("root") || line.eat("joint") || line.eat("#"))
}

/// The rest of the line or, if the opening brace is on it, the text before that. Steps over the brace.
fn read_name<'a>(scanner: &mut Scanner<'a>) -> Result<&'a str> {
    let rest = scanner.rest();
    let name = &rest[..rest.find(['\n', '\r', '{']).unwrap_or(rest.len())];
    scanner.offset += name.len();
    if scanner.eat("{") { Ok(name.trim()) } else { Err(scanner.expected("`{`")) }
}

impl Hierarchy {
    fn add(&mut self, name: &str, parent: Option<usize>, is_end_site: bool) -> Result<usize> {
        let index = self.bones.len();
        limits::check_node_count(index + 1)?;
        let name = if name.is_empty() { format!("joint{index}") } else { name.to_owned() };
        self.bones.push(BvhJoint { name, parent, is_end_site, ..BvhJoint::default() });
        Ok(index)
    }

    fn read_channels(&mut self, scanner: &mut Scanner, bone: usize) -> Result<()> {
        let count: usize = scanner.peek().parse().map_err(|_| scanner.expected("the number of channels"))?;
        scanner.word();
        for _ in 0..count {
            let word = scanner.peek().to_ascii_lowercase();
            let (axis, is_rotation) = match word.split_at_checked(1).map(|(axis, kind)| (Axis::from_name(axis), kind)) {
                Some((Some(axis), "rotation")) => (axis, true),
                Some((Some(axis), "position")) => (axis, false),
                _ => return Err(scanner.expected(&format!("{count} channels such as Xposition or Zrotation"))),
            };
            scanner.word();
            self.bones[bone].channels.push(BvhChannel { axis, is_rotation, column: self.columns });
            self.columns += 1;
        }
        Ok(())
    }

    /// The file's own joints choose their names before the End Sites do.
    fn finish_names(&mut self, context: &mut Context) {
        let renamed =
            words::make_unique(self.bones.iter_mut().filter(|bone| !bone.is_end_site).map(|bone| &mut bone.name));
        for name in renamed {
            context.note_renamed(&name);
        }
        for index in 0..self.bones.len() {
            if self.bones[index].is_end_site
                && let Some(parent) = self.bones[index].parent
            {
                self.bones[index].name = format!("{}_end", self.bones[parent].name);
            }
        }
        let (ends, joints): (Vec<_>, Vec<_>) = self.bones.iter_mut().partition(|bone| bone.is_end_site);
        words::make_unique(joints.into_iter().chain(ends).map(|bone| &mut bone.name));
    }
}
