//! Constructors and checks for what a caller of the library builds. Readers check their own data, with errors that give
//! a line, and so build these types directly.

use super::{Clip, ClipOrigin, Curve, CurveKey, Ease, Edits, Floor, Keyframes, Placement, Rig, Table, Track, Turns};
use crate::Result;
use crate::error::bail;
use crate::math::SignedAxis;
use crate::words::count;

impl Rig {
    /// Fails unless the rig has a node with this index.
    pub fn check_node(&self, node: usize) -> Result<()> {
        if node >= self.nodes.len() {
            bail!("there is no node {node}: the rig has {}", count(self.nodes.len(), "node"));
        }
        Ok(())
    }

    /// Fails unless the rig has a joint with this index.
    pub fn check_joint(&self, joint: usize) -> Result<()> {
        if joint >= self.joints.len() {
            bail!("there is no joint {joint}: the rig has {}", count(self.joints.len(), "joint"));
        }
        Ok(())
    }

    /// Fails unless each edit gives a finite value to one of the rig's joints.
    pub fn check_edits(&self, edits: &Edits) -> Result<()> {
        for (&joint, value) in edits {
            self.check_joint(joint)?;
            if !value.is_finite() {
                bail!("the value of `{}` is not finite", self.joints[joint].name);
            }
        }
        Ok(())
    }
}

impl Placement {
    /// A placement with an automatic floor. `unit` is the metres in one unit of the file, and must be above 0.
    pub fn try_new(up: impl Into<SignedAxis>, unit: f64) -> Result<Self> {
        let placement = Self::new(up, unit);
        placement.check()?;
        Ok(placement)
    }

    /// Fails unless the unit is finite and above 0, and the floor is at a finite height.
    pub fn check(&self) -> Result<()> {
        if !(self.unit.is_finite() && self.unit > 0.0) {
            bail!("a unit must be a finite length above 0, not {}", self.unit);
        }
        if matches!(self.floor, Floor::At(height) if !height.is_finite()) {
            bail!("the height of the floor is not finite");
        }
        Ok(())
    }
}

impl Table {
    /// A table of finite `values`, which are whole rows of `columns` numbers, one row after another.
    pub fn new(columns: usize, values: Vec<f32>) -> Result<Self> {
        if columns == 0 || !values.len().is_multiple_of(columns) {
            bail!("{} do not make whole rows of {columns}", count(values.len(), "value"));
        }
        if let Some(index) = values.iter().position(|value| !value.is_finite()) {
            bail!("the value in row {}, column {} is not finite", index / columns, index % columns);
        }
        Ok(Self { columns, values })
    }
}

impl Curve {
    /// A curve with these keys. There must be at least one, with finite numbers, and no time may go backward.
    pub fn new(keys: Vec<CurveKey>) -> Result<Self> {
        let curve = Self { keys };
        curve.check()?;
        Ok(curve)
    }

    /// A curve through `(time, value)` points, with slopes from `ease`. The rules of [`new`](Self::new) apply.
    pub fn from_points(points: &[(f64, f64)], ease: Ease) -> Result<Self> {
        Self::new(Self::through(points, ease).keys)
    }

    fn check(&self) -> Result<()> {
        check_times(self.keys.iter().map(|key| key.time))?;
        let is_finite = |key: &CurveKey| key.value.is_finite() && key.slope_in.is_finite() && key.slope_out.is_finite();
        if !self.keys.iter().all(is_finite) {
            bail!("a key has a value or a slope that is not finite");
        }
        Ok(())
    }
}

fn check_times(times: impl ExactSizeIterator<Item = f64> + Clone) -> Result<()> {
    if times.len() == 0 {
        bail!("there must be at least one key");
    }
    if !times.clone().all(f64::is_finite) || !times.is_sorted() {
        bail!("the times of keys must be finite, and in order");
    }
    Ok(())
}

impl Track {
    /// The columns of the clip's table that it reads.
    pub(crate) fn columns(&self) -> &[usize] {
        match self {
            Self::Column { column, .. } => std::slice::from_ref(column),
            Self::Euler { columns, .. } => columns,
            Self::Curve { .. } | Self::Rotation { .. } => &[],
        }
    }

    fn check_indices(&self, clip: &Clip, rig: &Rig) -> Result<()> {
        match *self {
            Self::Curve { joint, .. } | Self::Column { joint, .. } => rig.check_joint(joint)?,
            Self::Euler { first, .. } | Self::Rotation { first, .. } => rig.check_joint(first.saturating_add(2))?,
        }
        for &column in self.columns() {
            if column >= clip.table.columns {
                bail!("there is no column {column}: the table has {}", count(clip.table.columns, "column"));
            }
            if clip.table.rows() < clip.frames {
                bail!("the table has {} for {}", count(clip.table.rows(), "row"), count(clip.frames, "frame"));
            }
        }
        Ok(())
    }

    fn check_keys(&self) -> Result<()> {
        match self {
            Self::Curve { curve, .. } => curve.check()?,
            Self::Rotation { rest, .. } if !rest.is_normalized() => bail!("a rest rotation is not a unit quaternion"),
            Self::Rotation { turns: Turns::Cubic(curves), .. } => {
                for curve in curves {
                    curve.check()?;
                }
            }
            Self::Rotation { turns: Turns::Slerp(keys), .. } => {
                check_times(keys.iter().map(|(time, _)| *time))?;
                if !keys.iter().all(|(_, rotation)| rotation.is_normalized()) {
                    bail!("a key's rotation is not a unit quaternion");
                }
            }
            Self::Column { .. } | Self::Euler { .. } => {}
        }
        Ok(())
    }
}

impl Clip {
    /// A clip for `rig` with a frame for each row of `table`. The tracks say which columns move which joints.
    pub fn from_table(name: impl Into<String>, fps: f64, table: Table, tracks: Vec<Track>, rig: &Rig) -> Result<Self> {
        if table.rows() == 0 {
            bail!("a table needs at least one row to make a clip");
        }
        Self::captured(name.into(), fps, table.rows(), table, tracks).for_user(rig)
    }

    /// A clip for `rig` of tracks that have keys of their own. It lasts until the latest of those.
    pub fn from_curves(name: impl Into<String>, fps: f64, tracks: Vec<Track>, rig: &Rig) -> Result<Self> {
        let seconds = tracks.iter().flat_map(Track::key_times).fold(0.0, f64::max);
        Self::keyed(name.into(), fps, seconds, tracks).for_user(rig)
    }

    /// A clip for `rig` that passes through some poses, and that can be saved in a clip file.
    pub fn from_keyframes(name: impl Into<String>, fps: f64, keyframes: Keyframes, rig: &Rig) -> Result<Self> {
        check_times(keyframes.keys.iter().map(|(time, _)| *time))?;
        if keyframes.keys[0].0 < 0.0 {
            bail!("a key cannot come before time 0");
        }
        keyframes.into_clip(name.into(), fps).for_user(rig)
    }

    fn for_user(self, rig: &Rig) -> Result<Self> {
        self.check(rig)?;
        Ok(Self { origin: ClipOrigin::User, ..self })
    }

    /// Fails unless the clip can be played on `rig`: its rate and length are sound, its tracks name joints of the rig
    /// and columns of its table, and their keys are in order.
    pub fn check(&self, rig: &Rig) -> Result<()> {
        if !(self.fps.is_finite() && self.fps > 0.0) {
            bail!("clip `{}` needs a finite rate above 0, not {}", self.name, self.fps);
        }
        if !(self.seconds.is_finite() && self.seconds >= 0.0) {
            bail!("clip `{}` needs a finite length of 0 or more, not {}", self.name, self.seconds);
        }
        for gap in &self.gaps {
            rig.check_node(gap.node)?;
        }
        for (index, track) in self.tracks.iter().enumerate() {
            if let Err(error) = track.check_indices(self, rig).and_then(|()| track.check_keys()) {
                bail!("in track {index} of clip `{}`, {}", self.name, error.message);
            }
        }
        Ok(())
    }
}
