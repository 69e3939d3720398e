//! Where shadows are worked out: a rectangle of the floor, fitted to the figures, with texels that suit the picture.

use glam::{DMat4, DVec2, DVec3, DVec4, dvec2, dvec3};

use crate::math::{Bounds, Camera};
use crate::scene::{Quality, RenderScene};

/// The key light's angles, in degrees. It is steeper for print, whose shadows should stay within the picture.
const LIGHT_TURN_FROM_FRONT: f64 = -25.0;
const LIGHT_PHI: f64 = 32.0;
const LIGHT_PHI_FOR_PRINT: f64 = 16.0;
/// Around the figures' boxes, as a share of one figure's size. It holds the blur, and vertices that a box has missed.
const ROOM_AROUND: f64 = 0.09;
/// Close to a large crowd, the area reaches only this many half-heights of the picture, or this many figures' sizes.
const REACH_IN_HALF_HEIGHTS: f64 = 4.75;
const REACH_IN_FIGURES: f64 = 2.0;
/// Sides are multiples of this many texels, so that a texture serves for many frames of a film.
const SIDE_STEP: f64 = 16.0;
/// The floor's shadows are drawn at this many times their size, and then blurred.
pub(super) const FLOOR_OVERSAMPLING: u32 = 2;
/// A texel of the shadow map is about this many pixels, but a figure needs no more than this many of them.
const PIXELS_IN_MAP_TEXEL: f64 = 1.2;
const MOST_MAP_TEXELS_IN_FIGURE: f64 = 1000.0;

/// How large the texels of the blurred shadows are.
struct Fineness {
    /// In one figure's size.
    usual_texels: f64,
    most_texels: f64,
    /// In one texel.
    fewest_pixels: f64,
    most_pixels: f64,
    /// Of any texture that is drawn for shadows.
    most_area: f64,
}

const FINE: Fineness =
    Fineness { usual_texels: 130.0, most_texels: 260.0, fewest_pixels: 1.0, most_pixels: 3.0, most_area: 4e6 };
const COARSE: Fineness =
    Fineness { usual_texels: 100.0, most_texels: 100.0, fewest_pixels: 2.0, most_pixels: 6.0, most_area: 3e5 };

/// The direction toward the key light.
pub(super) fn key_light(scene: &RenderScene) -> DVec3 {
    let theta = scene.environment.front + LIGHT_TURN_FROM_FRONT;
    let phi = if scene.grid { LIGHT_PHI } else { LIGHT_PHI_FOR_PRINT };
    Camera { theta, phi, distance: 1.0, ..Camera::default() }.position()
}

pub(super) struct ShadowArea {
    /// x and y say where a point's shadow falls in the area, from −1 to 1. z rises with the point, from 0 to 1.
    pub shadow_from_world: DMat4,
    /// Lays the square between −1 and 1 on the area.
    pub world_from_square: DMat4,
    /// In metres: a texel of the blurred shadows, and from the lowest caster to the highest.
    pub texel: f64,
    pub depth: f64,
    /// In such texels.
    pub size: [u32; 2],
    /// How many texels of the shadow map lie along one of those.
    pub map_oversampling: u32,
}

impl ShadowArea {
    /// `pixel` is the length that one covers at the camera's target. Nothing if no shadow can be seen.
    pub fn fit(scene: &RenderScene, pixel: f64, longest_side: u32) -> Option<Self> {
        let environment = &scene.environment;
        // The sides run across the figures' front and along it, so a row of poses takes a long thin strip.
        let toward_front = DVec2::from_angle(environment.front.to_radians());
        let (across, along) = (toward_front.perp(), -toward_front);
        let slant = key_light(scene).truncate() / key_light(scene).z;
        let row = |axis: DVec2| axis.extend(-axis.dot(slant)).extend(axis.dot(slant) * environment.floor);
        let floor_from_world = DMat4::from_cols(row(across), row(along), DVec4::Z, DVec4::W).transpose();

        let bounds = seen_casters(scene, floor_from_world)?;
        let fineness = if scene.quality == Quality::Best { FINE } else { COARSE };
        let texel = fineness.texel(environment.size, pixel, bounds.size().truncate(), longest_side);
        // On a grid that is fixed in the world, so that edges do not crawl as the figures move.
        let first = (bounds.min.truncate() / texel).floor();
        let size = ((bounds.max.truncate() / texel - first) / SIDE_STEP).ceil().max(DVec2::ONE) * SIDE_STEP;

        let (centre, half_size, depth) = ((first + size / 2.0) * texel, size / 2.0 * texel, bounds.size().z);
        let floor_from_shadow =
            DMat4::from_translation(centre.extend(bounds.min.z)) * DMat4::from_scale(half_size.extend(depth));
        let world_from_square = DMat4::from_cols(
            (across * half_size.x).extend(0.0).extend(0.0),
            (along * half_size.y).extend(0.0).extend(0.0),
            DVec4::Z,
            (across * centre.x + along * centre.y).extend(environment.floor).extend(1.0),
        );

        let wanted = texel / (PIXELS_IN_MAP_TEXEL * pixel).max(environment.size / MOST_MAP_TEXELS_IN_FIGURE);
        let affordable =
            (fineness.most_area / (size.x * size.y)).sqrt().min(f64::from(longest_side) / size.max_element());
        Some(Self {
            shadow_from_world: floor_from_shadow.inverse() * floor_from_world,
            world_from_square,
            texel,
            depth,
            size: size.to_array().map(|side| side as u32),
            map_oversampling: (wanted.round().min(affordable) as u32).max(1),
        })
    }

    /// The width and the length, in metres.
    pub fn metres(&self) -> DVec2 {
        dvec2(self.size[0].into(), self.size[1].into()) * self.texel
    }
}

impl Fineness {
    /// In metres, for an area of `sides`.
    fn texel(&self, figure_size: f64, pixel: f64, sides: DVec2, longest_side: u32) -> f64 {
        /// The texel grows in steps, so that it stays the same while the area changes a little.
        const GROWTH: f64 = 1.25;
        let usual = figure_size / self.usual_texels;
        let mut texel =
            usual.clamp(self.fewest_pixels * pixel, self.most_pixels * pixel).max(figure_size / self.most_texels);
        loop {
            let drawn = (sides / texel + SIDE_STEP + 1.0) * f64::from(FLOOR_OVERSAMPLING);
            if drawn.x * drawn.y <= self.most_area && drawn.max_element() <= longest_side.into() {
                return texel;
            }
            texel *= GROWTH;
        }
    }
}

/// The box around all that casts a shadow near what the camera looks at, after `floor_from_world`.
fn seen_casters(scene: &RenderScene, floor_from_world: DMat4) -> Option<Bounds> {
    let size = scene.environment.size;
    let mut bounds = Bounds::EMPTY;
    for object in scene.objects.iter().filter(|object| object.list.is_figure && !object.is_see_through()) {
        let own = Bounds::of(object.posed.bounds().corners().map(|corner| floor_from_world.transform_point3(corner)));
        if own.size().as_vec3().is_finite() {
            bounds = bounds.union(own.padded(ROOM_AROUND * size));
        }
    }
    let is_for_print = !scene.grid;
    if !is_for_print {
        let half_height = scene.camera.distance * scene.camera.tan_half_fov();
        let reach = (REACH_IN_HALF_HEIGHTS * half_height).max(REACH_IN_FIGURES * size);
        let near =
            Bounds::around(floor_from_world.transform_point3(scene.camera.target), dvec3(reach, reach, f64::INFINITY));
        bounds = Bounds { min: bounds.min.max(near.min), max: bounds.max.min(near.max) };
    }
    let has_volume = bounds.size().cmpgt(DVec3::ZERO).all() && size > 0.0;
    if has_volume { Some(bounds) } else { None }
}
