//! The numbers that every pass shares: the camera, the lights and the floor.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, DVec3};

use super::{Quality, RenderScene};
use crate::math::{Bounds, Camera};
use crate::scene::{Background, DEEPEST_SINKING, SELECTION_COLOR};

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
    pub fn new(shot: &RenderScene) -> Self {
        let (camera, stats) = (&shot.camera, &shot.setting);
        let [side, up, look] = camera.basis();
        let direction = |vector: DVec3| vector.normalize().extend(0.0).as_vec4().into();
        let matrix = |matrix: DMat4| matrix.as_mat4().to_cols_array();
        let half_height = camera.distance * camera.tan_half_fov();

        let (light, shadow_radius) = key_light(shot);
        let shadow_view = light.view(DVec2::ONE, Bounds::around(light.target, DVec3::splat(shadow_radius)));
        let is_crowd = stats.has_many;
        let grid_level = (half_height / 5.0).log10();
        let (ink, tint, darkness) = match shot.background {
            background if background.is_dark() => (1.0, 0.07, 0.5),
            Background::Color(_) => (0.0, 0.025, 0.3),
            Background::Transparent => (0.0, 0.0, 0.3),
        };

        let [r, g, b] = SELECTION_COLOR.map(|channel| f32::from(channel) / 255.0);
        let veil_color = if let Background::Color(color) = shot.background { color } else { [255; 3] };
        let mirrors = (shot.clip_from_view * shot.view_from_world).determinant() < 0.0;
        Self {
            view_from_world: matrix(shot.view_from_world),
            clip_from_view: matrix(shot.clip_from_view),
            shadow_from_world: matrix(shadow_view.clip_from_world()),
            eye: if camera.orthographic { direction(-look) } else { camera.position().extend(1.0).as_vec4().into() },
            key: direction(light.position() - light.target),
            fill: direction(0.45 * side + 0.15 * up - look),
            rim: direction(0.7 * side + 0.6 * up + 0.5 * look),
            ground_centre: camera.target.with_z(stats.floor).as_vec3().into(),
            ground_radius: (4.5 * half_height).max(1.5 * stats.size).max(if shot.grid {
                0.0
            } else {
                2.0 * shadow_radius
            }) as f32,
            grid_color: [ink, ink, ink, tint],
            selection_color: [r, g, b],
            shows_grid: shot.grid.into(),
            grid_spacing: 10_f64.powf(grid_level.floor()) as f32,
            grid_detail: (1.0 - (grid_level - grid_level.floor())) as f32,
            shadow_radius: shadow_radius as f32,
            shadow_taps: if shot.quality == Quality::Best { 36 } else { 3 },
            handedness: if mirrors { -1.0 } else { 1.0 },
            shadow_blur: if is_crowd || shot.quality == Quality::Fast { 0.0015 } else { 0.006 },
            shadow_spread: if is_crowd || shot.quality == Quality::Fast { 0.0 } else { (0.025 / shadow_radius) as f32 },
            shows_weights: shot.weights.into(),
            shadow_foot: stats.bounds.centre().extend(darkness).as_vec4().into(),
            veil_color: veil_color.map(|channel| f32::from(channel) / 255.0),
            veil_height: if shot.ground { (stats.floor - DEEPEST_SINKING * stats.size) as f32 } else { f32::MIN },
        }
    }

    pub fn shadow_from_world(&self) -> DMat4 {
        glam::Mat4::from_cols_array(&self.shadow_from_world).as_dmat4()
    }
}

/// The key light as an orthographic camera, and the half width of what it sees.
fn key_light(shot: &RenderScene) -> (Camera, f64) {
    let (bounds, stats) = (shot.setting.bounds, &shot.setting);
    let whole = 1.15 * bounds.radius().max(0.3 * stats.size);
    // Close to a large crowd, the map is better spent on the figures in view.
    let close = (1.5 * shot.camera.distance).max(2.0 * stats.size);
    let (target, radius) =
        if whole <= close || !shot.grid { (bounds.centre(), whole) } else { (shot.camera.target, close) };
    let light = Camera {
        target,
        theta: stats.front - 25.0,
        // With no grid this is a figure for print, whose shadows should stay within it.
        phi: if shot.grid { 32.0 } else { 16.0 },
        distance: radius,
        fov: 90.0,
        orthographic: true,
        ..Camera::default()
    };
    (light, radius)
}
