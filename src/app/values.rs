//! Reads the values of options.

use glam::DVec3;

use super::cli::{LayoutOptions, PlacementOptions, PoseOptions, ViewOptions};
use crate::error::bail;
use crate::eval::Goal;
use crate::math::{EulerOrder, SignedAxis};
use crate::output::{Frames, RenderOptions};
use crate::rig::{Floor, Joint, JointKind, PlacementOverrides, Rig, parse_color};
use crate::scene::{Background, Figure, Framing, Label, Layer, Layers, Layout, Tint};
use crate::{Error, Result, limits, words};

/// Reads an option if it was given. `wanted` says what it takes.
pub fn option<T>(
    name: &str,
    text: &Option<String>,
    wanted: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(text) = text else { return Ok(None) };
    match read(text.trim()) {
        Some(value) => Ok(Some(value)),
        None => bail!("--{name} takes {wanted}, not `{text}`"),
    }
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
    if numbers.len() != 3 && numbers.len() != 6 {
        return Err(malformed());
    }
    let (place, angles) = numbers.split_at(3);
    let target = vector(&place.join(",")).filter(|target| target.as_vec3().is_finite()).ok_or_else(malformed)?;
    let mut degrees = Vec::new();
    for angle in angles {
        let value = Joint::new(name, JointKind::Hinge).parse_value(angle, rig.angle_unit()).map_err(|_| malformed())?;
        degrees.push(rig.angle_unit().to_degrees(value));
    }
    let mut goal = Goal::new(rig.node_named(name.trim())?, target);
    if !degrees.is_empty() {
        goal.rotation = Some(EulerOrder::ZYX.rotation(DVec3::from_slice(&degrees)));
    }
    Ok(goal)
}

/// What `--frame` or `--time` gives.
pub fn moment(options: &PoseOptions) -> Result<Frames> {
    let frame = option("frame", &options.frame, "a whole number", |text| text.parse().ok())?;
    let time = option("time", &options.time, "a number of seconds", number)?;
    Ok(frame.map(Frames::Frame).or(time.map(Frames::Time)).unwrap_or_default())
}

/// `A..B`, of which either may be left out.
pub fn frame_range(text: &Option<String>) -> Result<Option<Frames>> {
    option("frames", text, "a range such as 10..50, whose end is left out", |text| {
        let (first, end) = text.split_once("..")?;
        let (first, end) = (first.trim(), end.trim());
        Some(Frames::Range {
            first: if first.is_empty() { 0 } else { first.parse().ok()? },
            end: if end.is_empty() { None } else { Some(end.parse().ok()?) },
        })
    })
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
    pub size: Option<[u32; 2]>,
    pub placement: PlacementSettings,
    pub background: Background,
    pub crowd: Option<usize>,
    pub layers: Option<Layers>,
}

impl ViewSettings {
    pub fn read(options: &ViewOptions) -> Result<Self> {
        let size = option("size", &options.size, "a width and a height such as 1280x720", |text| {
            let (width, height) = text.split_once(['x', 'X', '×'])?;
            let side = |text: &str| text.trim().parse::<u64>().ok().map(|side| u32::try_from(side).unwrap_or(u32::MAX));
            Some([side(width)?, side(height)?])
        })?;
        if let Some(size) = size {
            limits::check_image_size(size)?;
        }
        let background =
            option("background", &options.background, "'#rrggbb', white or transparent", |text| match text {
                "transparent" => Some(Background::Transparent),
                "white" => Some(Background::WHITE),
                _ => parse_color(text).map(Background::Color),
            })?;
        Ok(Self {
            framing: framing(options)?,
            size,
            placement: placement(&options.placement)?,
            background: background.unwrap_or_default(),
            crowd: count("crowd", &options.crowd)?,
            layers: options.show.as_deref().map(layers).transpose()?,
        })
    }

    /// The size that was given, or the usual one.
    pub fn picture_size(&self) -> [u32; 2] {
        self.size.unwrap_or(RenderOptions::USUAL_SIZE)
    }
}

/// How several files are shown.
#[derive(Debug, Clone)]
pub struct LayoutSettings {
    pub layout: Layout,
    /// These two are for the first files, in order.
    labels: Vec<String>,
    colors: Vec<Option<[u8; 3]>>,
}

impl Default for LayoutSettings {
    fn default() -> Self {
        Self { layout: Layout::Grid, labels: Vec::new(), colors: Vec::new() }
    }
}

impl LayoutSettings {
    pub fn read(options: &LayoutOptions, files: usize) -> Result<Self> {
        let named = option("layout", &options.layout, "grid, overlay or together", |text| {
            Layout::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, layout)| layout)
        })?;
        let layout = match named {
            Some(Layout::Overlay) if options.keep_travel => Layout::OverlayWithTravel,
            named => named.unwrap_or(Layout::Grid),
        };
        for (name, given) in [("label", options.label.len()), ("color", options.color.len())] {
            if given > files {
                let (given, files) = (words::count(given, "time"), words::count(files, "file"));
                bail!("--{name} is given {given} for {files}; give one for each file, in order");
            }
        }
        let mut colors = Vec::new();
        for text in &options.color {
            let color = parse_color(text.trim());
            if color.is_none() && !text.trim().eq_ignore_ascii_case("auto") {
                bail!("--color takes '#rrggbb' or auto, not `{text}`");
            }
            colors.push(color);
        }
        Ok(Self { layout, labels: options.label.clone(), colors })
    }

    /// Gives a figure the label and the colour of its place in the list.
    pub fn style(&self, index: usize, figure: &mut Figure) {
        if let Some(text) = self.labels.get(index).filter(|text| !text.is_empty()) {
            figure.label = Label::given(text);
        }
        if let Some(&Some(color)) = self.colors.get(index) {
            figure.color = Some(Tint::solid(color));
        }
    }
}

/// The values of an option that is given once for all files, or once for each.
#[derive(Debug, Clone)]
pub struct PerFile<T>(pub Vec<Option<T>>);

impl<T> Default for PerFile<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> PerFile<T> {
    /// `auto` leaves a file as it is.
    fn read(texts: &[String], read: impl Fn(&Option<String>) -> Result<Option<T>>) -> Result<Self> {
        let mut values = Vec::new();
        for text in texts {
            let is_given = !text.trim().eq_ignore_ascii_case("auto");
            values.push(if is_given { read(&Some(text.clone()))? } else { None });
        }
        Ok(Self(values))
    }

    pub fn check_count(&self, name: &str, files: usize) -> Result<()> {
        if self.0.len() > 1 && self.0.len() != files {
            let (given, files) = (words::count(self.0.len(), "time"), words::count(files, "file"));
            bail!("--{name} is given {given} for {files}; give it once for all, or once for each in order");
        }
        Ok(())
    }

    pub fn get(&self, file: usize) -> Option<T> {
        self.0.get(if self.0.len() == 1 { 0 } else { file })?.clone()
    }
}

#[derive(Debug, Clone, Default)]
pub struct PlacementSettings {
    pub up: PerFile<SignedAxis>,
    pub unit: PerFile<f64>,
    pub floor: Floor,
}

impl PlacementSettings {
    pub fn for_file(&self, file: usize) -> PlacementOverrides {
        PlacementOverrides { up: self.up.get(file), unit: self.unit.get(file), floor: self.floor }
    }
}

pub fn up_axis(text: &Option<String>) -> Result<Option<SignedAxis>> {
    option("up", text, "x, y or z, or -x, -y or -z", SignedAxis::from_name)
}

pub fn placement(options: &PlacementOptions) -> Result<PlacementSettings> {
    let floor = option("floor", &options.floor, "a height in metres, or `feet`", |text| {
        if text.eq_ignore_ascii_case("feet") {
            return Some(Floor::UnderFeet);
        }
        number(text).filter(|&height| (height as f32).is_finite()).map(Floor::At)
    })?;
    Ok(PlacementSettings {
        up: PerFile::read(&options.up, up_axis)?,
        unit: PerFile::read(&options.unit, |text| positive("unit", text))?,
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
        fill: None,
    };
    if let (Some(near), Some(far)) = (framing.near, framing.far)
        && near >= far
    {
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
