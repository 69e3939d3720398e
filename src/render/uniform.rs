//! The numbers that every pass over the figures shares: the camera, the lights and the floor.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3};

use super::shadow_area::{ShadowArea, key_light};
use crate::scene::{Background, DEEPEST_SINKING, Quality, RenderScene, SELECTION_COLOR};

/// The shaders' origin moves in steps of at least this many figures' sizes.
const ORIGIN_STEP: f64 = 16.0;
/// Reads of the shadow map for a pixel of a figure, at the best quality. Each covers a few texels of the blur.
const FEWEST_SHADOW_TAPS: u32 = 4;
const MOST_SHADOW_TAPS: u32 = 16;
const TEXELS_PER_TAP: f64 = 4.0;
/// The radius of a shadow's edge on a figure: this share of the figure's size, and at least this many texels.
const SHADOW_BLUR: f64 = 0.007;
const LEAST_SHADOW_BLUR: f64 = 1.2;
/// In such radii. Stepping off a surface by more than the blur keeps it from shading itself.
const SHADOW_OFFSET: f64 = 1.5;
const SHADOW_BIAS: f64 = 0.4;

/// Matches `Frame` in `frame.wgsl`, which describes the fields.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrameUniform {
    view_from_world: [f32; 16],
    clip_from_view: [f32; 16],
    shadow_from_world: [f32; 16],
    eye: [f32; 4],
    origin: [f32; 3],
    handedness: f32,
    key: [f32; 3],
    pub least_radius: f32,
    fill: [f32; 3],
    shows_weights: f32,
    rim: [f32; 3],
    darkness: f32,
    selection_color: [f32; 3],
    shadow_taps: u32,
    veil_color: [f32; 3],
    veil_height: f32,
    shadow_blur: [f32; 2],
    shadow_offset: f32,
    shadow_bias: f32,
    floor: f32,
    figure_size: f32,
    padding: [f32; 2],
}

fn matrix(matrix: DMat4) -> [f32; 16] {
    matrix.as_mat4().to_cols_array()
}

/// A point near the camera's target that 32 bits hold exactly.
fn origin(scene: &RenderScene) -> DVec3 {
    let step = (ORIGIN_STEP * scene.environment.size).log2().ceil().exp2();
    ((scene.camera.target / step).round() * step).as_vec3().as_dvec3()
}

impl FrameUniform {
    /// With no shadows.
    pub fn new(scene: &RenderScene, clip_from_view: DMat4) -> Self {
        let (camera, environment, origin) = (&scene.camera, &scene.environment, origin(scene));
        let [side, up, look] = camera.basis();
        let direction = |vector: DVec3| vector.normalize().as_vec3().into();
        let color = |color: [u8; 3]| color.map(|channel| f32::from(channel) / 255.0);

        let eye = if camera.orthographic { (-look).extend(0.0) } else { (camera.position() - origin).extend(1.0) };
        let floor = environment.floor - origin.z;
        let veil_color = if let Background::Color(color) = scene.background { color } else { [255; 3] };
        let is_mirrored = scene.clip_from_world().determinant() < 0.0;
        Self {
            view_from_world: matrix(scene.view_from_world * DMat4::from_translation(origin)),
            clip_from_view: matrix(clip_from_view),
            eye: eye.as_vec4().into(),
            origin: origin.as_vec3().into(),
            handedness: if is_mirrored { -1.0 } else { 1.0 },
            key: direction(key_light(scene)),
            // From beside the camera, and from behind and above the figure.
            fill: direction(0.45 * side + 0.15 * up - look),
            rim: direction(0.7 * side + 0.6 * up + 0.5 * look),
            shows_weights: scene.weights.into(),
            darkness: scene.background.is_dark().into(),
            selection_color: color(SELECTION_COLOR),
            veil_color: color(veil_color),
            veil_height: if scene.ground { (floor - DEEPEST_SINKING * environment.size) as f32 } else { f32::MIN },
            floor: floor as f32,
            figure_size: environment.size as f32,
            ..Self::zeroed()
        }
    }

    pub fn set_shadows(&mut self, scene: &RenderScene, area: &ShadowArea) {
        self.shadow_from_world = matrix(area.shadow_from_world * DMat4::from_translation(origin(scene)));
        let map_texel = area.texel / f64::from(area.map_oversampling);
        let blur = (SHADOW_BLUR * scene.environment.size).max(LEAST_SHADOW_BLUR * map_texel);
        let covering_taps = (std::f64::consts::PI * (blur / map_texel).powi(2) / TEXELS_PER_TAP) as u32;
        self.shadow_taps = match scene.quality {
            Quality::Fast => 1,
            Quality::Best => covering_taps.clamp(FEWEST_SHADOW_TAPS, MOST_SHADOW_TAPS),
        };
        self.shadow_blur = (blur / area.metres()).as_vec2().into();
        self.shadow_offset = (SHADOW_OFFSET * blur) as f32;
        self.shadow_bias = (SHADOW_BIAS * blur / area.depth) as f32;
    }
}
