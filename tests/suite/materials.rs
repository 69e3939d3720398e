//! What each format's materials are read as, and what a GLB export keeps of them.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageBuffer, ImageFormat, Rgb, RgbaImage};
use serde_json::{Value, json};
use skelview::glam::Vec2;
use skelview::rig::{AlphaMode, Asset, ImageFile, Map, Material, NoteKind, Pixels, Texture, Wrap};

use crate::export::round_trip;
use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];
const FAINT_RED: [u8; 4] = [255, 0, 0, 51];
const TILTED: [u8; 4] = [160, 128, 250, 255];

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn row(pixels: &[[u8; 4]]) -> DynamicImage {
    let image = DynamicImage::from(RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap());
    if pixels.iter().all(|pixel| pixel[3] == 255) { image.into_rgb8().into() } else { image }
}

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

/// The images that these tests name.
fn images() -> Folder {
    let folder = Folder::new();
    let all: [(&str, &[[u8; 4]]); 7] = [
        ("paint.png", &[RED, BLUE]),
        ("faint.png", &[FAINT_RED, BLUE]),
        ("fade.png", &[grey(51), grey(255)]),
        ("dim.png", &[grey(100)]),
        ("packed.png", &[[10, 20, 30, 255]]),
        ("normal.png", &[TILTED]),
        ("maps/2 tone.png", &[BLUE]),
    ];
    for (name, pixels) in all {
        folder.write(name, encoded(row(pixels), ImageFormat::Png));
    }
    folder
}

fn material(asset: &Asset) -> &Material {
    &asset.rig.shapes().next().unwrap().material
}

fn vertex_colors(asset: &Asset) -> Vec<[u8; 4]> {
    asset.rig.shapes().next().unwrap().mesh().unwrap().mesh.vertices().iter().map(|vertex| vertex.color).collect()
}

fn pixels(map: &Option<Map>) -> Vec<[u8; 4]> {
    map.as_ref().unwrap().texture.levels().as_ref().unwrap()[0].pixels().map(|pixel| pixel.0).collect()
}

#[track_caller]
fn assert_about<const N: usize>(got: [f32; N], want: [f32; N]) {
    assert!(got.iter().zip(want).all(|(got, want)| (got - want).abs() < 2e-3), "got {got:?}, expected {want:?}");
}

/// Both have v down.
#[track_caller]
fn assert_read_at(map: &Option<Map>, uv: [f32; 2], want: [f32; 2]) {
    assert_about(map.as_ref().unwrap().uv_transform.transform_point2(uv.into()).into(), want);
}

fn has_warning(asset: &Asset) -> bool {
    asset.report().iter().any(|note| note.kind <= NoteKind::Appearance)
}

// Textures

fn texture(name: &str, bytes: Vec<u8>) -> Texture {
    Texture::new(Pixels::of_color(Arc::new(ImageFile::new(name.into(), bytes).unwrap()), true))
}

fn levels(texture: &Texture) -> Vec<Vec<[u8; 4]>> {
    texture.levels().as_ref().unwrap().iter().map(|level| level.pixels().map(|pixel| pixel.0).collect()).collect()
}

#[test]
fn colours_are_halved_as_light_and_numbers_as_numbers() {
    let stripes = encoded(row(&[grey(0), grey(255)]), ImageFormat::Png);
    // Half the light of white is 188 in sRGB.
    assert_eq!(levels(&texture("a.png", stripes.clone()))[1], [grey(188)]);
    let numbers = Texture::new(Pixels::Numbers(Arc::new(ImageFile::new("a.png".into(), stripes).unwrap())));
    assert_eq!(levels(&numbers)[1], [grey(128)]);
}

#[test]
fn clear_pixels_leave_no_dark_fringe_at_any_level() {
    let levels = levels(&texture("a.png", encoded(row(&[CLEAR, RED, CLEAR, CLEAR]), ImageFormat::Png)));
    assert_eq!(levels[0][..3], [[255, 0, 0, 0], RED, [255, 0, 0, 0]]);
    assert_eq!(levels[1], [[255, 0, 0, 128], [255, 0, 0, 0]]);
    assert_eq!(levels[2], [[255, 0, 0, 64]]);
}

#[test]
fn tiffs_of_either_depth_are_read_and_an_empty_fourth_byte_is_not_alpha() {
    assert_eq!(levels(&texture("a.tif", encoded(row(&[FAINT_RED]), ImageFormat::Tiff)))[0], [FAINT_RED]);
    let deep = ImageBuffer::from_pixel(1, 1, Rgb([65535_u16, 257 * 100, 0]));
    assert_eq!(levels(&texture("a.tif", encoded(deep, ImageFormat::Tiff)))[0], [[255, 100, 0, 255]]);
    assert_eq!(levels(&texture("a.tga", encoded(row(&[[255, 0, 0, 0]]), ImageFormat::Tga)))[0], [RED]);
}

// glTF and VRM

const PAINT: usize = 0;
const FAINT: usize = 1;
const FADE: usize = 2;
const PACKED: usize = 3;
const NORMAL: usize = 4;
const ABSENT: usize = 5;

/// A triangle with half-clear green vertices and two sets of coordinates.
fn gltf_with(material: Value) -> Gltf {
    let mut gltf =
        Gltf::textured_triangle(&["paint.png", "faint.png", "fade.png", "packed.png", "normal.png", "absent.png"]);
    gltf.json["materials"][0] = material;
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] =
        gltf.floats(4, &[0.0, 1.0, 0.0, 0.4].repeat(3)).into();
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = gltf.floats(2, &[0.25; 6]).into();
    gltf
}

fn open_gltf(gltf: &Gltf) -> Asset {
    let folder = images();
    folder.write("a.glb", gltf.glb());
    open(&folder, "a.glb")
}

fn gltf(material: Value) -> Asset {
    open_gltf(&gltf_with(material))
}

fn full_gltf() -> Asset {
    let turned = json!({ "offset": [0.5, 0.25], "scale": [2, -3], "rotation": std::f64::consts::FRAC_PI_2 });
    gltf(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.5, 0, 0.75], "metallicFactor": 0.25, "roughnessFactor": 0.5,
            "baseColorTexture": { "index": FAINT, "extensions": { "KHR_texture_transform": turned } },
            "metallicRoughnessTexture": { "index": PACKED },
        },
        "normalTexture": { "index": NORMAL, "scale": 0.5, "extensions": { "KHR_texture_transform": { "scale": [4, 4] } } },
        "emissiveTexture": { "index": PAINT }, "emissiveFactor": [1, 0.5, 0],
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
        "alphaMode": "MASK", "alphaCutoff": 0.25,
    }))
}

#[test]
fn a_gltf_material_is_read_whole() {
    let asset = full_gltf();
    let own = material(&asset);
    assert_eq!((own.color, own.alpha_mode), (Some([255, 188, 0]), AlphaMode::Mask { cutoff: 0.25 }));
    assert_eq!([own.opacity, own.metallic, own.roughness, own.normal_scale], [0.75, 0.25, 0.5, 0.5]);
    assert_eq!((own.emission, own.is_one_sided, own.is_unlit), ([4.0, 2.0, 0.0], true, false));
    assert_eq!(pixels(&own.color_map), [FAINT_RED, BLUE]);
    assert_eq!(pixels(&own.emission_map), [RED, BLUE]);
    assert_eq!(pixels(&own.metal_rough_map), [[10, 20, 30, 255]]);
    assert_eq!(pixels(&own.normal_map), [TILTED]);
    // (1, 1) is scaled to (2, −3), and a quarter turn takes (u, v) to (v, −u).
    assert_read_at(&own.color_map, [1.0, 1.0], [-2.5, -1.75]);
    assert_read_at(&own.normal_map, [1.0, 1.0], [4.0, 4.0]);
    assert_eq!(vertex_colors(&asset)[0], [0, 255, 0, 102]);
    assert_eq!(report(&asset), "");
}

#[test]
fn gltf_defaults_are_the_specifications() {
    let asset = gltf(json!({}));
    let own = material(&asset);
    assert_eq!((own.color, own.metallic, own.roughness, own.alpha_mode), (Some([255; 3]), 1.0, 1.0, AlphaMode::Opaque));
    assert_eq!(*material(&read("a.glb", Gltf::skinned_strip().glb())), Material::default());
}

#[test]
fn transmission_is_transparency_that_takes_no_alpha_from_an_opaque_material() {
    let glass = |transmission: Value| {
        gltf(json!({
            "pbrMetallicRoughness": { "metallicFactor": 0, "baseColorFactor": [1, 1, 1, 0], "baseColorTexture": { "index": FAINT } },
            "extensions": { "KHR_materials_transmission": transmission },
        }))
    };
    let plain = glass(json!({ "transmissionFactor": 1 }));
    assert_eq!((material(&plain).alpha_mode, vertex_colors(&plain)[0][3]), (AlphaMode::Blend, 255));
    assert_about([material(&plain).opacity], [0.3]);
    assert_eq!(pixels(&material(&plain).color_map), [RED, BLUE]);
    assert_kept_by_export(&plain);

    // 255 × (1 − 0.7 × 0.5), where the texture's red is full.
    let visor = glass(json!({ "transmissionFactor": 0.5, "transmissionTexture": { "index": PAINT } }));
    assert_eq!(pixels(&material(&visor).color_map), [[255, 0, 0, 166], BLUE]);
    assert_eq!((material(&visor).opacity, material(&visor).alpha_mode), (1.0, AlphaMode::Blend));
}

#[test]
fn a_specular_colour_becomes_metal_only_where_it_is_one() {
    let older = |model: Value| gltf(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": model } }));
    let summary =
        |asset: Asset| (material(&asset).color.unwrap(), material(&asset).metallic, material(&asset).roughness);
    let copper = json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.52, 0.04], "glossinessFactor": 0.75 });
    assert_eq!(summary(older(copper)), ([255, 188, 0], 1.0, 0.25));
    let plastic =
        json!({ "diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.5 });
    assert_eq!(summary(older(plastic)), ([188, 0, 0], 0.0, 0.5));
    assert_eq!(
        summary(older(json!({ "diffuseFactor": [0.5, 0, 0, 1], "glossinessFactor": 0 }))),
        ([188, 0, 0], 0.0, 1.0)
    );

    let mapped = older(json!({ "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": { "index": FAINT } }));
    assert_eq!(pixels(&material(&mapped).color_map), [RED, BLUE]);
    assert_eq!(pixels(&material(&mapped).metal_rough_map), [[255, 204, 255, 255], [255, 0, 255, 255]]);
    assert_kept_by_export(&mapped);
}

#[test]
fn a_map_that_cannot_be_used_takes_its_factor_with_it() {
    for (index, uv_set) in [(ABSENT, 1), (99, 1), (FADE, 0)] {
        let usage = json!({ "index": index, "texCoord": uv_set });
        let asset = gltf(json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": PAINT, "texCoord": 1 }, "metallicRoughnessTexture": usage },
            "emissiveTexture": usage, "emissiveFactor": [1, 1, 1], "normalTexture": { "index": -1 },
        }));
        let own = material(&asset);
        assert_eq!((own.emission, own.metallic, own.maps().count()), ([0.0; 3], 0.0, 1), "{usage}");
        assert_eq!(asset.rig.shapes().next().unwrap().mesh().unwrap().mesh.vertices()[1].uv, [0.25; 2]);
        assert_mentions(&report(&asset), &["left out"]);
    }
}

#[test]
fn an_unlit_material_drops_its_fallbacks_and_a_toon_is_unlit_if_it_is_painted() {
    let flat = |extensions: Value, surface: Value| {
        gltf(json!({ "extensions": extensions, "pbrMetallicRoughness": surface, "emissiveFactor": [1, 0, 0] }))
    };
    let unlit = flat(json!({ "KHR_materials_unlit": {} }), json!({}));
    assert_eq!((material(&unlit).is_unlit, material(&unlit).emission), (true, [0.0; 3]));
    assert_kept_by_export(&unlit);

    let toon = json!({ "KHR_materials_unlit": {}, "VRMC_materials_mtoon": {} });
    let painted = flat(toon.clone(), json!({ "baseColorTexture": { "index": PAINT } }));
    assert_eq!((material(&painted).is_unlit, material(&painted).emission), (true, [1.0, 0.0, 0.0]));
    assert_eq!(vertex_colors(&painted)[0], [255; 4]);
    assert_kept_by_export(&painted);
    for surface in [json!({}), json!({ "baseColorTexture": { "index": ABSENT } })] {
        let plain = flat(toon.clone(), surface);
        assert_eq!((material(&plain).is_unlit, material(&plain).metallic), (false, 0.0));
    }
}

#[test]
fn vrm_0_follows_unitys_values() {
    let vrm = |properties: Value| {
        let mut gltf = gltf_with(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": PAINT } } }));
        gltf.json["extensions"] = json!({ "VRM": { "materialProperties": [properties] } });
        open_gltf(&gltf)
    };
    let mut properties = json!({
        "shader": "VRM/MToon",
        "floatProperties": { "_BlendMode": 1, "_Cutoff": 0.25, "_CullMode": 0 },
        "vectorProperties": { "_Color": [1, 0.4, 0, 0.5], "_MainTex": [0.5, 0.25, 2, 0.5], "_EmissionColor": [0, 2, 0, 1] },
        "textureProperties": { "_MainTex": FAINT, "_EmissionMap": FADE },
    });
    let asset = vrm(properties.clone());
    let own = material(&asset);
    assert_eq!((own.color, own.opacity, own.alpha_mode), (Some([255, 102, 0]), 0.5, AlphaMode::Mask { cutoff: 0.25 }));
    assert_eq!((own.is_unlit, own.is_one_sided, own.emission), (true, false, [0.0, 2.0, 0.0]));
    assert_eq!(pixels(&own.color_map), [FAINT_RED, BLUE]);
    // The bottom left corner, Unity's origin, reads a quarter of the way up.
    for map in [&own.color_map, &own.emission_map] {
        assert_read_at(map, [0.0, 1.0], [0.5, 0.75]);
        assert_read_at(map, [1.0, 0.0], [2.5, 0.25]);
    }

    properties["floatProperties"]["_CullMode"] = 1.into();
    assert_eq!(vrm(properties.clone()).rig.shapes().next().unwrap().mesh().unwrap().mesh.indices(), [0, 2, 1]);
    properties["shader"] = "VRM_USE_GLTFSHADER".into();
    assert_eq!(material(&vrm(properties)).color, Some([255; 3]));
    let clear = vrm(json!({ "shader": "VRM/UnlitTransparent" }));
    assert_eq!((material(&clear).is_unlit, material(&clear).alpha_mode), (true, AlphaMode::Blend));
}

// OBJ and PLY

const FACE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

/// A robot that shows the first of these files.
fn mesh_in(folder: &Folder, files: &[(&str, &str)]) -> Asset {
    for (name, text) in files {
        folder.write(name, text);
    }
    folder.write("r.urdf", robot_with_mesh(files[0].0));
    open(folder, "r.urdf")
}

fn mtl(statements: &str) -> Asset {
    let files = [format!("mtllib a.mtl\nusemtl m\n{FACE}"), format!("newmtl m\n{statements}\n")];
    mesh_in(&images(), &[("a.obj", &files[0]), ("a.mtl", &files[1])])
}

#[test]
fn mtl_values_are_read() {
    let asset = mtl("Kd 1 0.4 0\nKe 0 0.2 2\nNs 30\nKs 1 1 1\nd 0.25\nTr 0.5\nPm 0.75");
    let own = material(&asset);
    assert_eq!(
        (own.color, own.opacity, own.alpha_mode, own.metallic),
        (Some([255, 102, 0]), 0.25, AlphaMode::Blend, 0.75)
    );
    // The fourth root of 2 / (30 + 2).
    assert_about([own.roughness, own.emission[2]], [0.5, 2.0]);
    assert_eq!(material(&mtl("Ns 30\nPr 0.125")).roughness, 0.125);
    assert_eq!(material(&mtl("Ns 0")).roughness, Material::USUAL_ROUGHNESS);
    assert_eq!(material(&mtl("kd 0,4")).color, Some([102; 3]));
    assert_mentions(&report(&mtl("Kd spectral red.rfl")), &["no numbers", "kd"]);

    let blender = "# Blender 4.1 MTL File\nnewmtl m\nNs 640\nKa 0.5 0.5 0.5\nillum 3\n";
    let asset = mesh_in(&images(), &[("a.obj", &format!("mtllib a.mtl\nusemtl m\n{FACE}")), ("a.mtl", blender)]);
    assert_about([material(&asset).roughness, material(&asset).metallic], [0.2, 0.5]);
}

#[test]
fn exporters_defaults_neither_hide_a_surface_nor_blot_it_out() {
    for (statements, opacity) in [
        ("Tr 0.25", 0.75),
        ("Tr 0", 1.0),
        ("Tr 1", 1.0),
        ("d 0", 1.0),
        ("d 1\nTr 1", 1.0),
        ("d 0.25\nnewmtl other\nd 0", 0.75),
        ("d 0\nnewmtl other\nd 1", 0.0),
    ] {
        let asset = mtl(statements);
        assert_eq!(material(&asset).opacity, opacity, "{statements}");
        assert_eq!(material(&asset).alpha_mode == AlphaMode::Opaque, opacity == 1.0, "{statements}");
    }
    for (statements, glow) in
        [("Kd 1 0 0", 0.0), ("Kd 1 1 1\nmap_Kd paint.png", 0.0), ("Kd 1 1 1", 1.0), ("map_Ke absent.png", 0.0)]
    {
        assert_eq!(material(&mtl(&format!("Ke 1 1 1\n{statements}"))).emission, [glow; 3], "{statements}");
    }
}

fn full_mtl() -> Asset {
    mtl("Kd 0.5 0.5 0.5\nKe 0 0 0\nmap_Kd -s 2 0.5 1 -clamp on -o 0.5 0.25 paint.png\nmap_d -o 0.5 0.25 -s 2 0.5 fade.png
        map_Ke -s 3 maps/2 tone.png\nmap_Pr fade.png\nmap_Pm dim.png\nmap_Bump -bm 0.5 normal.png")
}

#[test]
fn mtl_images_are_merged_into_four_maps() {
    let asset = full_mtl();
    let own = material(&asset);
    assert_eq!((own.color, own.alpha_mode, own.emission), (Some([255; 3]), AlphaMode::Blend, [1.0; 3]));
    assert_eq!([own.metallic, own.roughness, own.normal_scale], [1.0, 1.0, 0.5]);
    assert_eq!(pixels(&own.color_map), [FAINT_RED, BLUE]);
    assert_eq!(pixels(&own.emission_map), [BLUE]);
    assert_eq!(pixels(&own.metal_rough_map), [[255, 51, 100, 255], [255, 255, 100, 255]]);
    assert_eq!(pixels(&own.normal_map), [TILTED]);
    assert_eq!(own.color_map.as_ref().unwrap().texture.wrap, [Wrap::Clamp; 2]);
    assert_read_at(&own.color_map, [1.0, 0.0], [2.5, 0.25]);
    assert_read_at(&own.emission_map, [1.0, 0.5], [3.0, 0.5]);
    assert!(!has_warning(&asset), "{}", report(&asset));

    assert_eq!(pixels(&material(&mtl("map_Ns dim.png")).metal_rough_map), [[255, 155, 255, 255]]);
    for (statements, mode) in [
        ("map_Kd paint.png", AlphaMode::Opaque),
        ("map_Kd faint.png", AlphaMode::Blend),
        ("map_Kd paint.png\nmap_d paint.png", AlphaMode::Opaque),
    ] {
        assert_eq!(material(&mtl(statements)).alpha_mode, mode, "{statements}");
    }
}

#[test]
fn heights_and_colours_in_a_bump_slot_are_not_taken_for_normals() {
    for image in ["fade.png", "packed.png", "absent.png"] {
        let mut asset = mtl(&format!("bump {image}"));
        asset.decode_textures();
        assert!(material(&asset).maps().all(|map| map.texture.levels().is_err()), "{image}");
        assert_mentions(&report(&asset), &[image]);
        assert!(!has_warning(&asset), "{}", report(&asset));
        assert_eq!(material(&round_trip(&asset, "a.glb").0).normal_map, None);
    }
}

#[test]
fn an_obj_finds_its_material_in_any_of_its_libraries() {
    for libraries in ["mtllib a.mtl\nmtllib maps/b.mtl", "mtllib a.mtl maps/b.mtl # both"] {
        let files = [
            ("a.obj", &*format!("{libraries}\nusemtl Material #2\n{FACE}")),
            ("a.mtl", "newmtl Material #1\nKd 1 0 0\n"),
            ("maps/b.mtl", "newmtl Material #2\rmap_Kd 2 tone.png\r"),
        ];
        assert_eq!(pixels(&material(&mesh_in(&images(), &files)).color_map), [BLUE]);
    }
    for (name, is_missed) in [("steel", true), ("(null)", false), ("m # shiny", false)] {
        let asset =
            mesh_in(&images(), &[("a.obj", &format!("mtllib a.mtl\nusemtl {name}\n{FACE}")), ("a.mtl", "newmtl m")]);
        assert_eq!(has_warning(&asset), is_missed, "{name}");
    }
}

#[test]
fn vertex_colours_show_unless_they_were_never_painted_or_lie_under_a_texture() {
    let obj = |color: &str, statements: &str| {
        let text = format!("mtllib a.mtl\nusemtl m\nv 0 0 0 {color}\nv 1 0 0 {color}\nv 0 1 0 {color}\nf 1 2 3\n");
        let asset = mesh_in(&images(), &[("a.obj", &text), ("a.mtl", &format!("newmtl m\n{statements}"))]);
        (vertex_colors(&asset)[0], material(&asset).color)
    };
    assert_eq!(obj("1 0.4 0", ""), ([255, 102, 0, 255], Some([255; 3])));
    assert_eq!(obj("255 102 0", "Kd 1 1 0"), ([255, 102, 0, 255], Some([255, 255, 0])));
    assert_eq!(obj("0.752941 0.752941 0.752941", ""), ([255; 4], None));
    assert_eq!(obj("0 0 0", "Kd 1 0 0"), ([255; 4], Some([255, 0, 0])));
    assert_eq!(obj("1 0 0", "map_Kd paint.png"), ([255; 4], Some([255; 3])));
}

#[test]
fn ply_colours_have_alpha_on_vertices_or_on_faces() {
    let ply = |vertex: &str, face: &str| {
        let colors = |own: &str| {
            if own.is_empty() {
                ""
            } else {
                "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
            }
        };
        let text = format!(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{}element face 1
            property list uchar int vertex_indices\n{}end_header\n0 0 0 {vertex}\n1 0 0 {vertex}\n0 1 0 {vertex}\n3 0 1 2 {face}\n",
            colors(vertex),
            colors(face),
        );
        let asset = mesh_in(&Folder::new(), &[("a.ply", &text)]);
        let first = asset.rig.shapes().next().unwrap().mesh().unwrap().mesh.indices()[0];
        (vertex_colors(&asset)[first as usize], material(&asset).alpha_mode)
    };
    assert_eq!(ply("255 0 0 51", ""), (FAINT_RED, AlphaMode::Blend));
    assert_eq!(ply("255 0 0 0", ""), (RED, AlphaMode::Opaque));
    assert_eq!(ply("", "255 0 0 51"), (FAINT_RED, AlphaMode::Blend));
    assert_eq!(ply("", "255 0 0 0"), (RED, AlphaMode::Opaque));
    assert_eq!(ply("0 0 255 255", "255 0 0 255"), (BLUE, AlphaMode::Opaque));
}

// DAE and URDF

/// A triangle with two sets of coordinates, of which its material uses the second.
fn dae(tool: &str, technique: &str, vertex_color: &str) -> Asset {
    let source = |id: &str, stride: usize, numbers: &str| {
        format!(
            r#"<source id="{id}"><float_array>{numbers}</float_array><technique_common><accessor stride="{stride}"/></technique_common></source>"#
        )
    };
    let sources = [
        source("p", 3, "0 0 0 1 0 0 0 1 0"),
        source("t0", 2, "0 0"),
        source("t1", 2, "0.25 0.25"),
        source("c", 4, vertex_color),
    ]
    .concat();
    let text = format!(
        r##"<COLLADA><asset><contributor><authoring_tool>{tool}</authoring_tool></contributor></asset>
        <library_images><image id="paint"><init_from>paint.png</init_from></image><image id="fade"><init_from>fade.png</init_from></image>
        <image id="normal"><init_from>normal.png</init_from></image></library_images>
        <library_effects><effect id="e"><profile_COMMON><newparam sid="half"><float>0.5</float></newparam>
        <newparam sid="sampler"><sampler2D><source>paint</source><wrap_s>CLAMP</wrap_s></sampler2D></newparam>
        <technique>{technique}</technique></profile_COMMON></effect></library_effects>
        <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
        <library_geometries><geometry id="g"><mesh>{sources}<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles material="s"><input semantic="VERTEX" source="#v" offset="0"/><input semantic="COLOR" source="#c" offset="1"/>
        <input semantic="TEXCOORD" source="#t0" offset="1" set="0"/><input semantic="TEXCOORD" source="#t1" offset="1" set="1"/>
        <p>0 0 1 0 2 0</p></triangles></mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene><node><instance_geometry url="#g"><instance_material symbol="s" target="#m">
        <bind_vertex_input semantic="UV" input_set="1"/></instance_material></instance_geometry></node></visual_scene></library_visual_scenes></COLLADA>"##
    );
    mesh_in(&images(), &[("a.dae", &text)])
}

#[test]
fn dae_transparency_follows_its_mode_and_its_exporter() {
    for (tool, mode, color, factor, opacity) in [
        ("", "A_ONE", "0 0 0 0.5", "<float>0.5</float>", 0.25),
        ("", "A_ONE", "1 1 1 1", r#"<param ref="half"/>"#, 0.5),
        ("", "A_ZERO", "1 1 1 0.25", "<float>1</float>", 0.75),
        ("", "RGB_ZERO", "0.4 0.4 0.4 1", "<float>0.5</float>", 0.8),
        ("", "RGB_ZERO", "0 0 0 1", "<float>1</float>", 1.0),
        ("", "RGB_ONE", "0 1 0 1", "<float>1</float>", 0.715),
        ("", "RGB_ZERO", "1 1 1 1", "<float>1</float>", 1.0),
        ("", "A_ONE", "1 1 1 1", "<float>0</float>", 1.0),
        ("Google SketchUp 6.4.112", "A_ONE", "1 1 1 1", "<float>0.25</float>", 0.75),
        ("Google SketchUp 8.0.1", "A_ONE", "1 1 1 1", "<float>0.25</float>", 0.25),
    ] {
        let phong = format!(
            r#"<phong><transparent opaque="{mode}"><color>{color}</color></transparent><transparency>{factor}</transparency></phong>"#
        );
        let asset = dae(tool, &phong, "1 1 1 1");
        assert_about([material(&asset).opacity], [opacity]);
        assert_eq!(material(&asset).alpha_mode == AlphaMode::Opaque, opacity == 1.0, "{phong}");
    }
}

#[test]
fn dae_colours_and_textures_are_read() {
    let phong = "<phong><emission><color>0 1 0 1</color></emission><shininess><float>30</float></shininess></phong>";
    let asset = dae("", phong, "1 0 0 0.2");
    assert_eq!((vertex_colors(&asset)[0], material(&asset).alpha_mode), (FAINT_RED, AlphaMode::Blend));
    assert_eq!((material(&asset).emission, material(&asset).roughness), ([0.0, 1.0, 0.0], 0.5));

    let asset = dae("", "<constant><emission><color>0 1 0 1</color></emission></constant>", "1 1 1 1");
    let own = material(&asset);
    assert_eq!((own.is_unlit, own.color, own.emission), (true, Some([0, 255, 0]), [0.0; 3]));

    let placing =
        "<extra><technique><repeatU>2</repeatU><offsetV>0.25</offsetV><mirrorV>1</mirrorV></technique></extra>";
    let lambert = format!(
        r#"<lambert><diffuse><texture texture="sampler" texcoord="UV">{placing}</texture></diffuse>
        <transparent opaque="RGB_ZERO"><texture texture="fade">{placing}</texture></transparent></lambert>
        <extra><technique><bump><texture texture="normal"/></bump></technique></extra>"#
    );
    let asset = dae("", &lambert, "1 1 1 1");
    let own = material(&asset);
    assert_eq!(pixels(&own.color_map), [[255, 0, 0, 204], [255, 0, 0, 0]]);
    assert_eq!(pixels(&own.normal_map), [TILTED]);
    assert_eq!(own.color_map.as_ref().unwrap().texture.wrap, [Wrap::Clamp, Wrap::Mirror]);
    assert_read_at(&own.color_map, [1.0, 1.0], [2.0, 0.75]);
    assert_eq!(asset.rig.shapes().next().unwrap().mesh().unwrap().mesh.vertices()[0].uv, [0.25, 0.75]);
}

#[test]
fn a_urdf_blends_by_its_alpha_or_by_its_textures() {
    for (paint, opacity, mode) in [
        (r#"<color rgba="1 0 0 1"/>"#, 1.0, AlphaMode::Opaque),
        (r#"<color rgba="1 0 0 0.5"/>"#, 0.5, AlphaMode::Blend),
        (r#"<texture filename="paint.png"/>"#, 1.0, AlphaMode::Opaque),
        (r#"<texture filename="faint.png"/>"#, 1.0, AlphaMode::Blend),
    ] {
        let folder = images();
        folder.write("a.obj", FACE);
        folder.write(
            "r.urdf",
            robot_with_mesh("a.obj").replace("</visual>", &format!("<material>{paint}</material></visual>")),
        );
        let asset = open(&folder, "r.urdf");
        assert_eq!((material(&asset).opacity, material(&asset).alpha_mode), (opacity, mode), "{paint}");
    }
}

// FBX

/// A triangle with a Phong material. A texture is its slot, its file and its own properties.
fn fbx(creator: &str, properties: &[(&str, &str)], textures: &[(&str, &str, &str)], color: &str) -> Asset {
    let mut own = String::new();
    for (name, value) in properties {
        own += &format!(
            "P: \"{name}\", \"{}\", \"\", \"A\",{value}\n",
            if value.contains(',') { "Color" } else { "Number" }
        );
    }
    let (mut objects, mut links) = (String::new(), String::new());
    for ((slot, file, properties), id) in textures.iter().zip(40..) {
        objects += &format!(
            "Texture: {id}, \"Texture::t\", \"\" {{\nRelativeFilename: \"{file}\"\nProperties70: {{\n{properties}\n}}\n}}\n"
        );
        links += &format!("C: \"OP\",{id},30,\"{slot}\"\n");
    }
    let layer = |kind: &str, index: usize, name: &str, array: &str, numbers: &str| {
        let count = numbers.split(',').count();
        format!(
            "LayerElement{kind}: {index} {{\nName: \"{name}\"\nMappingInformationType: \"AllSame\"\nReferenceInformationType: \"Direct\"\n{array}: *{count} {{\na: {numbers}\n}}\n}}\n"
        )
    };
    let layers = [
        layer("Color", 0, "c", "Colors", color),
        layer("UV", 0, "one", "UV", "0,0"),
        layer("UV", 1, "two", "UV", "0.25,0.25"),
    ]
    .concat();
    let text = format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: \"{creator}\"\n}}\nObjects: {{
        Geometry: 10, \"Geometry::g\", \"Mesh\" {{\nVertices: *9 {{\na: 0,0,0,1,0,0,0,1,0\n}}\nPolygonVertexIndex: *3 {{\na: 0,1,-3\n}}\n{layers}}}
        Model: 20, \"Model::a\", \"Mesh\" {{\n}}
        Material: 30, \"Material::m\", \"\" {{\nShadingModel: \"phong\"\nProperties70: {{\n{own}}}\n}}\n{objects}}}
        Connections: {{\nC: \"OO\",20,0\nC: \"OO\",10,20\nC: \"OO\",30,20\n{links}}}\n"
    );
    let folder = images();
    folder.write("a.fbx", text);
    open(&folder, "a.fbx")
}

#[test]
fn fbx_opacity_is_read_however_it_is_split() {
    let cases: [(&[(&str, &str)], f32); 6] = [
        (&[], 1.0),
        (&[("TransparentColor", "0,0,0"), ("TransparencyFactor", "1")], 1.0),
        (&[("TransparentColor", "0.25,0.25,0.25"), ("TransparencyFactor", "1")], 0.75),
        (&[("TransparentColor", "1,1,1"), ("TransparencyFactor", "0.25")], 0.75),
        (&[("TransparentColor", "1,1,1"), ("TransparencyFactor", "1")], 1.0),
        (&[("TransparentColor", "1,0,0"), ("TransparencyFactor", "0.5"), ("Opacity", "0.5")], 0.5),
    ];
    for (properties, opacity) in cases {
        assert_eq!(material(&fbx("", properties, &[], "1,1,1,1")).opacity, opacity, "{properties:?}");
    }
}

#[test]
fn fbx_values_textures_and_vertex_colours_are_read() {
    let values = [
        ("EmissiveColor", "1,0.5,0"),
        ("EmissiveFactor", "0.5"),
        ("ShininessExponent", "30"),
        ("ReflectionFactor", "0.5"),
    ];
    let asset = fbx("", &values, &[], "1,0,0,0.2");
    let own = material(&asset);
    assert_eq!((own.emission, own.roughness, own.metallic), ([0.5, 0.25, 0.0], 0.5, 0.0));
    assert_eq!((vertex_colors(&asset)[0], own.alpha_mode), (FAINT_RED, AlphaMode::Blend));

    let placing = r#"P: "Scaling", "Vector", "", "A",2,0.5,1
        P: "Translation", "Vector", "", "A",0.5,0.25,0
        P: "WrapModeU", "enum", "", "",1
        P: "UVSet", "KString", "", "", "two""#;
    let textures = [
        ("DiffuseColor", "paint.png", placing),
        ("TransparentColor", "fade.png", placing),
        ("NormalMap", "normal.png", ""),
    ];
    let asset = fbx("", &[("Opacity", "0")], &textures, "0,1,0,1");
    let own = material(&asset);
    assert_eq!((own.opacity, own.alpha_mode, vertex_colors(&asset)[0]), (1.0, AlphaMode::Blend, [255; 4]));
    assert_eq!(pixels(&own.color_map), [FAINT_RED, BLUE]);
    assert_eq!(pixels(&own.normal_map), [TILTED]);
    assert_eq!(own.color_map.as_ref().unwrap().texture.wrap, [Wrap::Clamp, Wrap::Repeat]);
    assert_read_at(&own.color_map, [1.0, 0.0], [2.5, 0.25]);
    assert_eq!(asset.rig.shapes().next().unwrap().mesh().unwrap().mesh.vertices()[0].uv, [0.25, 0.75]);
}

#[test]
fn blenders_fbx_gives_back_its_physical_values() {
    const BLENDER: &str = "Blender (stable FBX IO) - 4.1.0 - 5.11.3";
    let values = [
        ("Shininess", "64"),
        ("ReflectionFactor", "0.5"),
        ("TransparencyFactor", "0.25"),
        ("EmissiveColor", "1,0,0"),
        ("EmissiveFactor", "0"),
    ];
    let asset = fbx(BLENDER, &values, &[], "1,1,1,1");
    let own = material(&asset);
    assert_about([own.roughness, own.metallic, own.opacity, own.emission[0]], [0.2, 0.5, 0.75, 0.0]);

    let tiled = r#"P: "Scaling", "Vector", "", "A",0.25,1,1"#;
    let textures = [("ShininessExponent", "packed.png", tiled), ("ReflectionFactor", "packed.png", tiled)];
    let asset = fbx(BLENDER, &values, &textures, "1,1,1,1");
    assert_eq!(pixels(&material(&asset).metal_rough_map), [[255, 20, 30, 255]]);
    assert_read_at(&material(&asset).metal_rough_map, [1.0, 0.5], [4.0, 0.5]);
}

// Export

#[track_caller]
fn assert_kept_by_export(asset: &Asset) {
    let (copy, notes) = round_trip(asset, "a.glb");
    assert_eq!((&*notes, &*report(&copy)), ("", ""));
    assert_eq!(vertex_colors(&copy), vertex_colors(asset));
    let [before, after] = [asset, &copy].map(material);
    let values = |own: &Material| Material {
        color_map: None,
        emission_map: None,
        metal_rough_map: None,
        normal_map: None,
        ..own.clone()
    };
    assert_eq!(values(after), values(before));
    let maps =
        |own: &Material| [&own.color_map, &own.emission_map, &own.metal_rough_map, &own.normal_map].map(Clone::clone);
    for (before, after) in maps(before).into_iter().zip(maps(after)) {
        assert_eq!(after.is_some(), before.is_some());
        let Some(map) = &before else { continue };
        assert_eq!((pixels(&after), after.as_ref().unwrap().texture.wrap), (pixels(&before), map.texture.wrap));
        for uv in [Vec2::ZERO, Vec2::X, Vec2::Y] {
            assert_read_at(&after, uv.into(), map.uv_transform.transform_point2(uv).into());
        }
    }
}

#[test]
fn a_glb_keeps_every_part_of_a_material() {
    assert_kept_by_export(&full_gltf());
    assert_kept_by_export(&full_mtl());
}

#[test]
fn a_glb_declares_its_extensions_and_holds_each_image_once_as_a_png() {
    let folder = images();
    folder.write("deep.tif", encoded(ImageBuffer::from_pixel(1, 1, Rgb([0, u16::MAX, 0])), ImageFormat::Tiff));
    let library = "newmtl a\nmap_Kd -s 2 deep.tif\nKe 3 0 0\nnewmtl b\nmap_Kd -s 3 deep.tif\nd 0.5";
    mesh_in(
        &folder,
        &[("a.obj", &format!("mtllib a.mtl\nusemtl a\n{FACE}usemtl b\nf 1/1 2/2 3/3\n")), ("a.mtl", library)],
    );
    folder.succeeds("export r.urdf -o out.glb");
    let bytes = std::fs::read(folder.path("out.glb")).unwrap();
    let document: Value = serde_json::Deserializer::from_slice(&bytes[20..]).into_iter().next().unwrap().unwrap();
    assert_eq!(document["extensionsUsed"], json!(["KHR_texture_transform", "KHR_materials_emissive_strength"]));
    assert_eq!(document["images"].as_array().unwrap().len(), 1);
    assert_eq!(document["images"][0]["mimeType"], "image/png");
    assert_eq!(pixels(&material(&open(&folder, "out.glb")).color_map), [[0, 255, 0, 255]]);
}

#[test]
fn a_glb_blends_only_what_is_see_through() {
    for (pixel, mode) in [(RED, AlphaMode::Opaque), (FAINT_RED, AlphaMode::Blend)] {
        let folder = Folder::new();
        folder.write("a.png", encoded(RgbaImage::from_pixel(1, 1, pixel.into()), ImageFormat::Png));
        let asset = mesh_in(
            &folder,
            &[("a.obj", &format!("mtllib a.mtl\nusemtl m\n{FACE}")), ("a.mtl", "newmtl m\nmap_Kd a.png")],
        );
        assert_eq!(material(&asset).alpha_mode, AlphaMode::Blend);
        assert_eq!(material(&round_trip(&asset, "a.glb").0).alpha_mode, mode);
    }
    assert_kept_by_export(&gltf(json!({ "alphaMode": "BLEND" })));
}

#[test]
fn every_kind_of_map_is_guarded() {
    for slot in ["map_d", "map_Ke", "map_Pr", "map_Pm", "norm", "bump"] {
        let folder = images();
        folder.write("robot/r.urdf", robot_with_mesh("a.obj"));
        folder.write("robot/a.obj", format!("mtllib a.mtl\nusemtl m\n{FACE}"));
        folder.write("robot/a.mtl", format!("newmtl m\n{slot} -s 2 2 ../normal.png"));
        folder.fails("export robot/r.urdf -o out.glb", 1, &["normal.png", "--allow-outside"]);
        folder.fails("render robot/r.urdf -o normal.png", 1, &["normal.png"]);
    }
}
