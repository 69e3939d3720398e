//! The numbers that every pass shares: the camera, the lights and the floor.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, DVec3};

use crate::math::{Bounds, Camera};
use crate::scene::{Background, DEEPEST_SINKING, Quality, RenderScene, SELECTION_COLOR};

/// The ground reaches this many half-heights of the picture from the camera's target, and this many figures' sizes.
const GROUND_IN_HALF_HEIGHTS: f64 = 4.5;
const GROUND_IN_FIGURES: f64 = 1.5;
/// About this many cells of the grid fit in half the picture's height, until the next power of ten takes over.
const CELLS_IN_HALF_HEIGHT: f64 = 5.0;
/// Reads of the shadow map for a pixel of the ground.
const SHADOW_TAPS_AT_BEST: u32 = 36;
const SHADOW_TAPS_WHEN_FAST: u32 = 3;
/// As shares of the shadow map's width.
const SOFT_SHADOW_BLUR: f32 = 0.006;
const HARD_SHADOW_BLUR: f32 = 0.0015;
/// How fast a soft shadow widens with the distance from its caster.
const SOFT_SHADOW_SPREAD: f64 = 0.025;
/// The key light's angles, in degrees. It is steeper for print, whose shadows should stay within the picture.
const LIGHT_TURN_FROM_FRONT: f64 = -25.0;
const LIGHT_PHI: f64 = 32.0;
const LIGHT_PHI_FOR_PRINT: f64 = 16.0;
/// The shadow map covers this many radii of the scene, which counts as at least this share of a figure's size.
const SHADOW_MARGIN: f64 = 1.15;
const LEAST_SHADOW_RADIUS: f64 = 0.3;
/// Close to a large crowd it covers only this many half-heights of the picture, or this many figures' sizes.
const SHADOW_IN_HALF_HEIGHTS: f64 = 4.75;
const SHADOW_IN_FIGURES: f64 = 2.0;

/// The look of the ground on a background, all from 0 to 1.
struct GroundStyle {
    line_brightness: f32,
    fill_alpha: f32,
    shadow_darkness: f64,
}

impl GroundStyle {
    fn on(background: Background) -> Self {
        match background {
            _ if background.is_dark() => Self { line_brightness: 1.0, fill_alpha: 0.07, shadow_darkness: 0.5 },
            Background::Color(_) => Self { line_brightness: 0.0, fill_alpha: 0.025, shadow_darkness: 0.3 },
            Background::Transparent => Self { line_brightness: 0.0, fill_alpha: 0.0, shadow_darkness: 0.3 },
        }
    }
}

/// Matches `Frame` in `common.wgsl`, which describes the fields.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrameUniform {
    view_from_world: [f32; 16],
    clip_from_view: [f32; 16],
    shadow_from_world: [f32; 16],
    eye: [f32; 4],
    key: [f32; 4],
    fill: [f32; 4],
    rim: [f32; 4],
    ground_centre: [f32; 3],
    ground_radius: f32,
    grid_color: [f32; 4],
    selection_color: [f32; 3],
    shows_grid: f32,
    grid_spacing: f32,
    grid_detail: f32,
    shadow_radius: f32,
    shadow_taps: u32,
    handedness: f32,
    shadow_blur: f32,
    shadow_spread: f32,
    shows_weights: f32,
    shadow_foot: [f32; 4],
    veil_color: [f32; 3],
    veil_height: f32,
}

impl FrameUniform {
    pub fn new(scene: &RenderScene) -> Self {
        let (camera, environment) = (&scene.camera, &scene.environment);
        let [side, up, look] = camera.basis();
        let direction = |vector: DVec3| vector.normalize().extend(0.0).as_vec4().into();
        let matrix = |matrix: DMat4| matrix.as_mat4().to_cols_array();
        let color = |color: [u8; 3]| color.map(|channel| f32::from(channel) / 255.0);

        let (light, shadow_radius) = key_light(scene);
        let shadow_view = light.view(DVec2::ONE, Bounds::around(light.target, DVec3::splat(shadow_radius)));
        let has_soft_shadows = !environment.has_many && scene.quality == Quality::Best;

        let half_height = camera.distance * camera.tan_half_fov();
        let grid_level = (half_height / CELLS_IN_HALF_HEIGHT).log10();
        let ground = GroundStyle::on(scene.background);
        let mut ground_radius = (GROUND_IN_HALF_HEIGHTS * half_height).max(GROUND_IN_FIGURES * environment.size);
        if !scene.grid {
            ground_radius = ground_radius.max(2.0 * shadow_radius);
        }

        let veil_color = if let Background::Color(color) = scene.background { color } else { [255; 3] };
        let veil_height = environment.floor - DEEPEST_SINKING * environment.size;
        let is_mirrored = scene.clip_from_world().determinant() < 0.0;
        Self {
            view_from_world: matrix(scene.view_from_world),
            clip_from_view: matrix(scene.clip_from_view),
            shadow_from_world: matrix(shadow_view.clip_from_world()),
            eye: if camera.orthographic { direction(-look) } else { camera.position().extend(1.0).as_vec4().into() },
            key: direction(light.position() - light.target),
            // From beside the camera, and from behind and above the figure.
            fill: direction(0.45 * side + 0.15 * up - look),
            rim: direction(0.7 * side + 0.6 * up + 0.5 * look),
            ground_centre: camera.target.with_z(environment.floor).as_vec3().into(),
            ground_radius: ground_radius as f32,
            grid_color: [ground.line_brightness, ground.line_brightness, ground.line_brightness, ground.fill_alpha],
            selection_color: color(SELECTION_COLOR),
            shows_grid: scene.grid.into(),
            grid_spacing: 10_f64.powf(grid_level.floor()) as f32,
            grid_detail: (1.0 - (grid_level - grid_level.floor())) as f32,
            shadow_radius: shadow_radius as f32,
            shadow_taps: if scene.quality == Quality::Best { SHADOW_TAPS_AT_BEST } else { SHADOW_TAPS_WHEN_FAST },
            handedness: if is_mirrored { -1.0 } else { 1.0 },
            shadow_blur: if has_soft_shadows { SOFT_SHADOW_BLUR } else { HARD_SHADOW_BLUR },
            shadow_spread: if has_soft_shadows { (SOFT_SHADOW_SPREAD / shadow_radius) as f32 } else { 0.0 },
            shows_weights: scene.weights.into(),
            shadow_foot: environment.bounds.centre().extend(ground.shadow_darkness).as_vec4().into(),
            veil_color: color(veil_color),
            veil_height: if scene.ground { veil_height as f32 } else { f32::MIN },
        }
    }

    pub fn shadow_from_world(&self) -> DMat4 {
        glam::Mat4::from_cols_array(&self.shadow_from_world).as_dmat4()
    }
}

/// The key light as an orthographic camera, and the half width of what it sees.
fn key_light(scene: &RenderScene) -> (Camera, f64) {
    let environment = &scene.environment;
    let whole = SHADOW_MARGIN * environment.bounds.radius().max(LEAST_SHADOW_RADIUS * environment.size);
    // Close to a large crowd, the map is better spent on the figures in view.
    let half_height = scene.camera.distance * scene.camera.tan_half_fov();
    let close = (SHADOW_IN_HALF_HEIGHTS * half_height).max(SHADOW_IN_FIGURES * environment.size);
    let is_for_print = !scene.grid;
    let (target, radius) = if whole <= close || is_for_print {
        (environment.bounds.centre(), whole)
    } else {
        (scene.camera.target, close)
    };
    let light = Camera {
        target,
        theta: environment.front + LIGHT_TURN_FROM_FRONT,
        phi: if is_for_print { LIGHT_PHI_FOR_PRINT } else { LIGHT_PHI },
        distance: radius,
        fov: 90.0,
        orthographic: true,
        ..Camera::default()
    };
    (light, radius)
}
