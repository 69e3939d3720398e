//! What VRM adds to a material: the toon shader MToon, and in VRM 0 the values of Unity's shaders.

use glam::{Affine2, DVec2};

use super::json::Json;
use super::materials::{Stated, finite_light};
use super::textures::TextureInfo;
use crate::formats::surfaces::{display_color, with_v_down};
use crate::rig::AlphaMode;

/// `json` is material `index` of the file.
pub fn apply<'a>(root: &Json<'a>, index: usize, json: &Json, stated: &mut Stated<'a>) {
    stated.is_toon = json.get("extensions/VRMC_materials_mtoon").is_some();
    if let Some(properties) = root.get("extensions/VRM/materialProperties").and_then(|list| list.item(index)) {
        apply_unity_shader(&properties, stated);
    }
    if stated.is_toon {
        // A toon's texture has its shading painted in, which more light would spoil. With none it would be a flat shape.
        stated.values.is_unlit = stated.color.is_some();
        stated.values.metallic = 0.0;
        stated.values.roughness = 1.0;
    }
}

/// Where these values and glTF's disagree, VRM's own programs follow these.
fn apply_unity_shader<'a>(properties: &Json<'a>, stated: &mut Stated<'a>) {
    let shader = properties.text("shader").unwrap_or_default();
    if shader == "VRM/MToon" {
        stated.is_toon = true;
    } else if shader.contains("Unlit") {
        stated.values.is_unlit = true;
    } else {
        return;
    }
    let number = |name: &str| properties.get("floatProperties")?.get(name)?.number().ok();
    let vector = |name: &str| {
        let vectors = properties.get("vectorProperties")?;
        vectors.get(name)?;
        vectors.numbers_or(name, [0.0; 4]).ok()
    };

    let values = &mut stated.values;
    if let Some([r, g, b, alpha]) = vector("_Color") {
        values.color = Some(display_color([r, g, b]));
        values.opacity = alpha.clamp(0.0, 1.0) as f32;
    }
    if let Some([r, g, b, _]) = vector("_EmissionColor") {
        values.emission = [r, g, b].map(finite_light);
    }
    if let Some(scale) = number("_BumpScale") {
        values.normal_scale = scale as f32;
    }
    let cut_out = AlphaMode::Mask { cutoff: number("_Cutoff").unwrap_or(0.5).max(0.0) as f32 };
    match number("_BlendMode") {
        Some(0.0) => values.alpha_mode = AlphaMode::Opaque,
        Some(1.0) => values.alpha_mode = cut_out,
        Some(_) => values.alpha_mode = AlphaMode::Blend,
        None if shader.contains("Cutout") => values.alpha_mode = cut_out,
        None if shader.contains("Transparent") => values.alpha_mode = AlphaMode::Blend,
        None => {}
    }
    // It counts off, front, back.
    if let Some(culled) = number("_CullMode") {
        values.is_one_sided = culled != 0.0;
        stated.is_inside_out = culled == 1.0;
    }

    let slots =
        [("_MainTex", &mut stated.color), ("_EmissionMap", &mut stated.emission), ("_BumpMap", &mut stated.normal)];
    for (name, slot) in slots {
        if let Some(reference) = properties.get("textureProperties").and_then(|textures| textures.get(name)) {
            *slot = TextureInfo::of(reference);
        }
        // The main texture's offset and scale serve every map.
        if let (Some(info), Some([u, v, u_scale, v_scale])) = (slot, vector("_MainTex")) {
            let [offset, scale] = [DVec2::new(u, v), DVec2::new(u_scale, v_scale)].map(|pair| pair.as_vec2());
            info.uv_transform = with_v_down(Affine2::from_scale_angle_translation(scale, 0.0, offset));
        }
    }
}
