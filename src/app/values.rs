//! Reads the values of options.

use glam::DVec3;

use super::cli::{Input, PlacementOptions, PoseOptions, ViewOptions};
use crate::error::bail;
use crate::eval::Goal;
use crate::math::{Axis, EulerOrder};
use crate::rig::{Floor, Joint, JointKind, PlacementOverrides, Rig, parse_color};
use crate::scene::{Background, Framing, Layer, Layers, Overrides};
use crate::{Error, Result, limits, words};

/// Reads an option if it was given. `wanted` says what it takes.
pub fn option<T>(
    name: &str,
    text: &Option<String>,
    wanted: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let read =
        |text: &String| read(text.trim()).ok_or_else(|| Error::new(format!("--{name} takes {wanted}, not `{text}`")));
    text.as_ref().map(read).transpose()
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn vector(text: &str) -> Option<DVec3> {
    let numbers: Vec<f64> = text.split(',').map(number).collect::<Option<_>>()?;
    <[f64; 3]>::try_from(numbers).ok().map(DVec3::from)
}

/// `NODE=X,Y,Z`, which roll, pitch and yaw may follow.
pub fn goal(text: &str, rig: &Rig) -> Result<Goal> {
    let malformed = || Error::new(format!("--reach takes NODE=X,Y,Z or NODE=X,Y,Z,ROLL,PITCH,YAW, not `{text}`"));
    let (name, numbers) = text.rsplit_once('=').ok_or_else(malformed)?;
    let numbers: Vec<&str> = numbers.split(',').collect();
    let (place, angles) =
        numbers.split_at_checked(3).filter(|(_, angles)| [0, 3].contains(&angles.len())).ok_or_else(malformed)?;
    let target = vector(&place.join(",")).filter(|target| target.as_vec3().is_finite()).ok_or_else(malformed)?;
    let degrees = |angle: &&str| {
        let value = Joint::new(name, JointKind::Hinge).parse_value(angle, rig.angle_unit()).map_err(|_| malformed())?;
        Ok(rig.angle_unit().to_degrees(value))
    };
    let angles: Vec<f64> = angles.iter().map(degrees).collect::<Result<_>>()?;
    let rotation = (!angles.is_empty()).then(|| EulerOrder::ZYX.rotation(DVec3::from_slice(&angles)));
    Ok(Goal { rotation, ..Goal::new(rig.node_named(name.trim())?, target) })
}

/// `A..B`, of which either may be left out.
pub fn frames(text: &Option<String>) -> Result<Option<(usize, Option<usize>)>> {
    option("frames", text, "a range such as 10..50, whose end is left out", |text| {
        let end = |text: &str| (!text.trim().is_empty()).then(|| text.trim().parse()).transpose().ok();
        let (first, last) = text.split_once("..")?;
        Some((end(first)?.unwrap_or(0), end(last)?))
    })
}

/// The time for many files. Their frame rates may differ, so only the first frame is the same time in all.
pub fn shared_time(options: &PoseOptions) -> Result<Option<f64>> {
    if options.frame.as_ref().is_some_and(|frame| frame.trim() != "0") {
        bail!("many files have no frames in common, so give --time in place of --frame");
    }
    let time = option("time", &options.time, "a number of seconds from 0 up", |text| {
        number(text).filter(|&time| time >= 0.0)
    })?;
    Ok(time.or(options.frame.as_ref().map(|_| 0.0)))
}

pub fn count(name: &str, text: &Option<String>) -> Result<Option<usize>> {
    option(name, text, "a whole number from 1 up", |text| text.parse().ok().filter(|&count| count > 0))
}

pub fn positive(name: &str, text: &Option<String>) -> Result<Option<f64>> {
    option(name, text, "a number above 0", |text| number(text).filter(|&number| number > 0.0))
}

#[derive(Debug, Clone)]
pub struct ViewSettings {
    pub framing: Framing,
    pub size: [u32; 2],
    pub placement: PlacementOverrides,
    pub background: Background,
    pub figures: usize,
    pub layers: Option<Layers>,
}

impl ViewSettings {
    pub fn read(options: &ViewOptions) -> Result<Self> {
        let size = option("size", &options.size, "a width and a height such as 1280x720", |text| {
            let (width, height) = text.split_once(['x', 'X', '×'])?;
            let side = |text: &str| text.trim().parse::<u64>().ok().map(|side| u32::try_from(side).unwrap_or(u32::MAX));
            Some([side(width)?, side(height)?])
        })?;
        let size = size.unwrap_or([1280, 720]);
        limits::check_image_size(size)?;
        let background =
            option("background", &options.background, "'#rrggbb', white or transparent", |text| match text {
                "transparent" => Some(Background::Transparent),
                "white" => Some(Background::Color([255; 3])),
                _ => parse_color(text).map(Background::Color),
            })?;
        Ok(Self {
            framing: framing(options)?,
            size,
            placement: placement(&options.placement)?,
            background: background.unwrap_or_default(),
            figures: count("crowd", &options.crowd)?.unwrap_or(1),
            layers: options.show.as_deref().map(layers).transpose()?,
        })
    }

    pub fn overrides(&self, input: &Input) -> Result<Overrides> {
        Ok(Overrides { options: input.options()?, placement: self.placement })
    }
}

pub fn placement(options: &PlacementOptions) -> Result<PlacementOverrides> {
    let floor = option("floor", &options.floor, "a height in metres, or `feet`", |text| {
        if text.eq_ignore_ascii_case("feet") {
            return Some(Floor::UnderFeet);
        }
        number(text).filter(|&height| (height as f32).is_finite()).map(Floor::At)
    })?;
    Ok(PlacementOverrides {
        up: option("up", &options.up, "x, y or z", Axis::from_name)?,
        unit: positive("unit", &options.unit)?,
        floor: floor.unwrap_or_default(),
    })
}

fn framing(options: &ViewOptions) -> Result<Framing> {
    // An orthographic box may start behind the camera.
    let plane = |name, text| if options.ortho { option(name, text, "a number", number) } else { positive(name, text) };
    let framing = Framing {
        theta: option("theta", &options.theta, "a number of degrees", number)?,
        phi: option("phi", &options.phi, "a number of degrees", number)?,
        distance: positive("distance", &options.distance)?,
        target: option("target", &options.target, "three numbers such as 0,0,1", vector)?,
        fov: option("fov", &options.fov, "degrees between 0 and 180", |text| {
            number(text).filter(|&fov| fov > 0.0 && fov < 180.0)
        })?,
        near: plane("near", &options.near)?,
        far: positive("far", &options.far)?,
        orthographic: options.ortho,
    };
    if let Some((near, far)) = framing.near.zip(framing.far).filter(|(near, far)| near >= far) {
        bail!("--near ({near}) must be less than --far ({far})");
    }
    Ok(framing)
}

fn layers(text: &str) -> Result<Layers> {
    let layer = |name: &str| {
        let found = Layer::ALL.into_iter().find(|layer| layer.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::new(format!("--show: {}", words::unknown("layer", name, Layer::ALL.map(Layer::name))))
        })
    };
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(layer).collect()
}
