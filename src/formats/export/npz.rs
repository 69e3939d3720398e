//! NumPy's archive of arrays: positions, rotations and joint values, with all that is needed to open them again.

use std::io::Write;

use glam::{DAffine3, DQuat};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use super::positions::{FLOAT_CODE, write_every_node};
use super::{Export, check_size};
use crate::Result;
use crate::eval::{CompiledRig, pose_at};
use crate::formats::python::npy_header;
use crate::math::nearest_rotation;
use crate::rig::{Edits, Report};

/// The bytes of a position and a rotation.
const NODE_BYTES: usize = 7 * size_of::<f32>();

struct Archive<'a>(ZipWriter<StreamWriter<&'a mut dyn Write>>);

pub fn write(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let (rig, take) = (&*export.asset.rig, &export.take);
    let (nodes, joints) = (rig.nodes(), rig.joints());
    check_size(take.frames.saturating_mul(NODE_BYTES * nodes.len() + size_of::<f32>() * joints.len()))?;
    let compiled = CompiledRig::new(rig);
    let rotations_in = |pose: &[f64]| -> Vec<DQuat> {
        compiled.worlds(pose, DAffine3::IDENTITY).iter().map(|world| nearest_rotation(world.matrix3)).collect()
    };
    let pose_on = |frame: usize| take.pose(rig, take.time(frame), &export.edits);

    let mut archive = Archive(ZipWriter::new_stream(out));
    archive.start("positions")?;
    export.note_other_clips(report);
    write_every_node(export, &mut archive.0)?;

    archive.start_array("rotations", FLOAT_CODE, &[take.frames, nodes.len(), 4])?;
    let mut locals = vec![DQuat::IDENTITY; nodes.len()];
    for frame in 0..take.frames {
        export.progress.step("rotations of frame", frame, take.frames)?;
        let rotations = rotations_in(&pose_on(frame));
        for ((local, node), &rotation) in locals.iter_mut().zip(nodes).zip(&rotations) {
            let now = node.parent.map_or(rotation, |parent| rotations[parent].inverse() * rotation);
            // Each takes the sign that is nearer to the one before, so that its curves do not jump.
            *local = if now.dot(*local) < 0.0 { -now } else { now };
        }
        archive.floats(locals.iter().flat_map(DQuat::to_array))?;
    }
    archive.start_array("joint_values", FLOAT_CODE, &[take.frames, joints.len()])?;
    for frame in 0..take.frames {
        export.progress.step("joints of frame", frame, take.frames)?;
        archive.floats(pose_on(frame))?;
    }

    archive.texts("names", &[nodes.len()], nodes.iter().map(|node| node.name.as_str()))?;
    archive.texts("joint_names", &[joints.len()], joints.iter().map(|joint| joint.name.as_str()))?;
    archive.start_array("parents", "<i4", &[nodes.len()])?;
    for node in nodes {
        archive.0.write_all(&node.parent.map_or(-1, |parent| parent as i32).to_le_bytes())?;
    }
    archive.number("fps", take.fps())?;
    archive.number("unit", export.placement.unit)?;
    archive.texts("up", &[], [export.placement.up.name()].into_iter())?;

    let rest = pose_at(rig, None, &Edits::new());
    archive.start_array("rest_positions", FLOAT_CODE, &[nodes.len(), 3])?;
    archive.floats(compiled.worlds(&rest, DAffine3::IDENTITY).iter().flat_map(|world| world.translation.to_array()))?;
    archive.start_array("rest_rotations", FLOAT_CODE, &[nodes.len(), 4])?;
    archive.floats(rotations_in(&rest).iter().flat_map(DQuat::to_array))?;
    if rig.has_markers() {
        archive.number("markers", 1.0)?;
    } else if nodes.iter().any(|node| node.body_part.is_some()) {
        archive.texts(
            "body_parts",
            &[nodes.len()],
            nodes.iter().map(|node| node.body_part.as_deref().unwrap_or_default()),
        )?;
    }
    archive.0.finish().map_err(std::io::Error::from)?;
    Ok(())
}

impl Archive<'_> {
    fn start(&mut self, key: &str) -> Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        Ok(self.0.start_file(format!("{key}.npy"), options).map_err(std::io::Error::from)?)
    }

    fn start_array(&mut self, key: &str, code: &str, shape: &[usize]) -> Result<()> {
        self.start(key)?;
        Ok(self.0.write_all(&npy_header(code, shape))?)
    }

    fn floats(&mut self, numbers: impl IntoIterator<Item = f64>) -> Result<()> {
        let floats: Vec<f32> = numbers.into_iter().map(|number| number as f32).collect();
        Ok(self.0.write_all(bytemuck::cast_slice(&floats))?)
    }

    fn number(&mut self, key: &str, number: f64) -> Result<()> {
        self.start_array(key, "<f8", &[])?;
        Ok(self.0.write_all(&number.to_le_bytes())?)
    }

    /// In UTF-32, each padded to the longest.
    fn texts<'t>(&mut self, key: &str, shape: &[usize], texts: impl Iterator<Item = &'t str> + Clone) -> Result<()> {
        let longest = texts.clone().map(|text| text.chars().count()).max().unwrap_or(0).max(1);
        self.start_array(key, &format!("<U{longest}"), shape)?;
        for text in texts {
            let padded = text.chars().chain(std::iter::repeat('\0')).take(longest);
            self.0.write_all(&padded.flat_map(|letter| u32::from(letter).to_le_bytes()).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
