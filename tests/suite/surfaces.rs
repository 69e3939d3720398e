//! What each part of a material does to the pixels. Unlit colours are exact, so most tests use those.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};
use skelview::glam::{DVec3, dvec3};
use skelview::math::Camera;
use skelview::scene::{Background, RenderScene, Scene};

use crate::support::gltf::Gltf;
use crate::support::picture::{differing, draw, flat_front, scene_at_rest, seen_by, snapshots};
use crate::support::read;

const SIZE: [u32; 2] = [200, 200];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR_RED: [u8; 4] = [255, 0, 0, 0];
const NEAREST: u32 = 9728;

/// Squares from −1 to 1 that face the camera. Each covers the pixels from 50 to 150.
struct Squares(Gltf);

impl Squares {
    fn new() -> Self {
        let mut gltf = Gltf::new(json!([]));
        gltf.push("samplers", json!({ "magFilter": NEAREST }));
        Self(gltf)
    }

    /// A texture of one row, as a material names it.
    fn map(&mut self, pixels: &[[u8; 4]]) -> Value {
        let mut png = Cursor::new(Vec::new());
        // Each is repeated, so that filtering leaves its middle alone.
        let image = RgbaImage::from_fn(8 * pixels.len() as u32, 1, |x, _| pixels[x as usize / 8].into());
        image.write_to(&mut png, ImageFormat::Png).unwrap();
        let view = self.0.view(png.get_ref());
        let source = self.0.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        json!({ "index": self.0.push("textures", json!({ "source": source, "sampler": 0 })) })
    }

    /// `node` has its place. The result is its attributes.
    fn add(&mut self, material: Value, mut node: Value) -> &mut Value {
        let gltf = &mut self.0;
        let attributes = json!({
            "POSITION": gltf.floats(3, &[-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0]),
            "TEXCOORD_0": gltf.floats(2, &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]),
        });
        let primitive = json!({ "attributes": attributes, "mode": 5, "material": gltf.push("materials", material) });
        let mesh = gltf.push("meshes", json!({ "primitives": [primitive] }));
        node["mesh"] = mesh.into();
        gltf.push("nodes", node);
        &mut gltf.json["meshes"][mesh]["primitives"][0]["attributes"]
    }

    fn scene(&self) -> Scene {
        scene_at_rest(&read("a.glb", self.0.glb()))
    }

    fn picture(&self) -> RgbaImage {
        draw(&self.scene(), flat_front(), SIZE)
    }
}

fn picture(material: impl FnOnce(&mut Squares) -> Value) -> RgbaImage {
    let mut squares = Squares::new();
    let material = material(&mut squares);
    squares.add(material, json!({}));
    squares.picture()
}

fn unlit(mode: &str, base: Value) -> Value {
    json!({ "pbrMetallicRoughness": base, "alphaMode": mode, "extensions": { "KHR_materials_unlit": {} } })
}

fn paint(color: [f64; 3], metallic: f64, roughness: f64) -> Value {
    let [r, g, b] = color;
    let base = json!({ "baseColorFactor": [r, g, b, 1], "metallicFactor": metallic, "roughnessFactor": roughness });
    json!({ "pbrMetallicRoughness": base })
}

/// The middles of the square's left and right halves.
fn halves(image: &RgbaImage) -> [[u8; 4]; 2] {
    [75, 125].map(|x| image.get_pixel(x, 100).0)
}

#[track_caller]
fn assert_pixel(got: [u8; 4], want: [u8; 4]) {
    assert!(got.iter().zip(want).all(|(got, want)| got.abs_diff(want) <= 2), "{got:?} is not {want:?}");
}

#[test]
fn an_unlit_colour_is_the_product_of_its_factor_its_map_and_its_vertices() {
    let mut squares = Squares::new();
    let map = squares.map(&[[255, 255, 188, 255]]);
    let colors = squares.0.floats(3, &[1.0, 0.5, 1.0].repeat(4));
    let material = unlit("OPAQUE", json!({ "baseColorFactor": [0.5, 0.5, 1, 0.1], "baseColorTexture": map }));
    squares.add(material, json!({}))["COLOR_0"] = colors.into();
    // In sRGB, a half is 188 and a quarter is 137. An opaque material has no use for alpha.
    assert_pixel(halves(&squares.picture())[0], [188, 137, 188, 255]);
}

#[test]
fn a_mask_cuts_holes_at_its_cutoff() {
    for (cutoff, alphas) in [(0.2, [255, 255]), (0.5, [0, 255]), (0.9, [0, 0])] {
        let image = picture(|squares| {
            let mut material =
                unlit("MASK", json!({ "baseColorTexture": squares.map(&[[9, 9, 9, 77], [9, 9, 9, 204]]) }));
            material["alphaCutoff"] = cutoff.into();
            material
        });
        assert_eq!(halves(&image).map(|pixel| pixel[3]), alphas, "at {cutoff}");
    }
}

#[test]
fn blended_alpha_is_the_product_of_its_factor_its_map_and_its_vertices() {
    let mut squares = Squares::new();
    let map = squares.map(&[[255, 0, 0, 128], BLUE]);
    let colors = squares.0.floats(4, &[1.0, 1.0, 1.0, 0.8].repeat(4));
    let material = unlit("BLEND", json!({ "baseColorFactor": [1, 1, 1, 0.5], "baseColorTexture": map }));
    squares.add(material, json!({}))["COLOR_0"] = colors.into();
    let [left, right] = halves(&squares.picture());
    assert_pixel(left, [255, 0, 0, 51]);
    assert_pixel(right, [0, 0, 255, 102]);
}

#[test]
fn glass_is_drawn_from_far_to_near_in_whatever_order_it_is_listed() {
    let panes = [([1.0, 0.0, 0.0, 0.5], 0.5), ([0.0, 0.0, 1.0, 0.5], -0.5)];
    for order in [[0, 1], [1, 0]] {
        let mut squares = Squares::new();
        for (color, z) in order.map(|index| panes[index]) {
            squares.add(unlit("BLEND", json!({ "baseColorFactor": color })), json!({ "translation": [0, 0, z] }));
        }
        // A half of red over a quarter of blue.
        assert_pixel(halves(&squares.picture())[0], [170, 0, 85, 191]);
    }
}

#[test]
fn a_texture_transform_moves_the_picture() {
    let shifted = |offset: f64| {
        halves(&picture(|squares| {
            let mut map = squares.map(&[RED, BLUE]);
            map["extensions"] = json!({ "KHR_texture_transform": { "offset": [offset, 0] } });
            unlit("OPAQUE", json!({ "baseColorTexture": map }))
        }))
    };
    assert_eq!([shifted(0.0), shifted(0.5)], [[RED, BLUE], [BLUE, RED]]);
}

#[test]
fn a_black_surface_glows_where_its_emission_map_says() {
    let image = picture(|squares| {
        let mut material = paint([0.0; 3], 0.0, 1.0);
        material["emissiveFactor"] = json!([0, 0.5, 0]);
        material["emissiveTexture"] = squares.map(&[[255; 4], [0, 0, 0, 255]]);
        material
    });
    let [glowing, dark] = halves(&image);
    assert!(glowing[1] >= 188 && glowing[0].abs_diff(dark[0]) <= 2 && dark[1] < 70, "{glowing:?} {dark:?}");
}

#[test]
fn a_metal_and_roughness_map_gives_what_its_values_would() {
    let gold = [1.0, 0.7, 0.3];
    // Tilted down by 30°, the square mirrors the floor, which is darker than the lights make its paint.
    let (sin, cos) = 15f64.to_radians().sin_cos();
    let tilted = |mut squares: Squares, material: Value| {
        squares.add(material, json!({ "rotation": [sin, 0, 0, cos] }));
        halves(&squares.picture())
    };
    let (mut squares, mut material) = (Squares::new(), paint(gold, 1.0, 1.0));
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = squares.map(&[[0, 51, 255, 255], [0, 255, 0, 255]]);
    let mapped = tilted(squares, material);
    let metal = tilted(Squares::new(), paint(gold, 1.0, 0.2));
    let matte = tilted(Squares::new(), paint(gold, 0.0, 1.0));
    assert_pixel(mapped[0], metal[0]);
    assert_pixel(mapped[1], matte[1]);
    assert!(metal[0][1].abs_diff(matte[0][1]) > 8, "{metal:?} and {matte:?}");
}

#[test]
fn a_normal_map_lights_a_surface_as_the_same_normals_would() {
    // glTF's map has x to the right and y up, as the square's own axes do.
    for normal in [dvec3(0.6, 0.0, 0.8), dvec3(-0.6, 0.0, 0.8), dvec3(0.0, 0.6, 0.8), dvec3(0.0, -0.6, 0.8)] {
        let matte = paint([0.5; 3], 0.0, 1.0);
        let mapped = picture(|squares| {
            let texel = ((normal + 1.0) * 127.5).round().extend(255.0).to_array().map(|level| level as u8);
            let mut material = matte.clone();
            material["normalTexture"] = squares.map(&[texel]);
            material
        });
        let mut squares = Squares::new();
        let normals = squares.0.floats(3, &normal.as_vec3().to_array().repeat(4));
        squares.add(matte.clone(), json!({}))["NORMAL"] = normals.into();
        assert_pixel(halves(&mapped)[0], halves(&squares.picture())[0]);
        assert!(differing(&mapped, &picture(|_| matte), 4) > 9000, "{normal} is lit as if it were flat");
    }
}

#[test]
fn a_hole_casts_no_shadow() {
    let floor_beside = |pixel: [u8; 4]| {
        let mut squares = Squares::new();
        let mut material = unlit("MASK", json!({ "baseColorTexture": squares.map(&[pixel]) }));
        material["doubleSided"] = true.into();
        squares.add(material, json!({ "translation": [0, 1, 0] }));
        let scene = squares.scene();
        // From above the square is seen edge on, and its shadow falls behind it.
        let from_above = seen_by(&scene, Camera { phi: 0.0, ..flat_front() }, SIZE);
        let shot = RenderScene { ground: true, background: Background::WHITE, ..from_above };
        snapshots().take(&shot, SIZE).unwrap().get_pixel(107, 82)[0]
    };
    assert!(floor_beside(RED) + 40 < floor_beside(CLEAR_RED));
}

#[test]
fn a_mesh_with_no_normals_looks_the_same_five_kilometres_out() {
    let [here, far_out] = [DVec3::ZERO, dvec3(5000.0, 0.0, -3000.0)].map(|place| {
        let mut squares = Squares::new();
        let node = json!({ "translation": place.to_array(), "scale": [0.1, 0.1, 0.1] });
        squares.add(paint([0.5; 3], 0.0, 0.5), node);
        let target = dvec3(place.x, -place.z, place.y);
        draw(&squares.scene(), Camera { target, theta: -60.0, phi: 70.0, distance: 0.5, ..Camera::default() }, SIZE)
    });
    assert!(here.pixels().filter(|pixel| pixel[3] == 255).count() > 5000);
    assert!(differing(&here, &far_out, 3) < 40, "{}", differing(&here, &far_out, 3));
}
