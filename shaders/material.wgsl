// The surface of a mesh. `Material` matches `MaterialUniform` in src/render/materials.rs.

// Each is two rows of an affine matrix, from the mesh's texture coordinates to the map's.
struct UvTransform {
    u: vec4f,
    v: vec4f,
}

struct Material {
    color_uv: UvTransform,
    emission_uv: UvTransform,
    metal_rough_uv: UvTransform,
    normal_uv: UvTransform,
    emission: vec3f,
    opacity: f32,
    metallic: f32,
    roughness: f32,
    // 0 where there is no normal map.
    normal_scale: f32,
    // Where alpha is below this, the surface has a hole.
    cutoff: f32,
    blends: u32,
    is_unlit: u32,
    is_one_sided: u32,
    padding: u32,
}

// It matches the constant of this name in src/scene/draw_list.rs.
const MOST_OPAQUE_GLASS = 0.98;
// A blended material casts a shadow where it has this much alpha.
const LEAST_CASTING_ALPHA = 0.5;

// A pipeline leaves out what its material has no use for, which counts on a software driver.
override has_color_map: bool = true;
override has_other_maps: bool = true;
override has_holes: bool = true;

// A map that the material lacks is white.
@group(3) @binding(0) var<uniform> material: Material;
@group(3) @binding(1) var color_map: texture_2d<f32>;
@group(3) @binding(2) var color_sampler: sampler;
@group(3) @binding(3) var emission_map: texture_2d<f32>;
@group(3) @binding(4) var emission_sampler: sampler;
@group(3) @binding(5) var metal_rough_map: texture_2d<f32>;
@group(3) @binding(6) var metal_rough_sampler: sampler;
@group(3) @binding(7) var normal_map: texture_2d<f32>;
@group(3) @binding(8) var normal_sampler: sampler;

fn map_uv(transform: UvTransform, uv: vec2f) -> vec2f {
    return vec2f(dot(transform.u.xyz, vec3f(uv, 1.0)), dot(transform.v.xyz, vec3f(uv, 1.0)));
}

fn base_color(of_vertex: vec4f, uv: vec2f) -> vec4f {
    var color = vec4f(of_vertex.rgb, of_vertex.a * material.opacity);
    if has_color_map {
        color *= textureSample(color_map, color_sampler, map_uv(material.color_uv, uv));
    }
    return color;
}

fn casts_shadow(vertex_alpha: f32, uv: vec2f) -> bool {
    let alpha = base_color(vec4f(vertex_alpha), uv).a;
    return !has_holes || alpha >= select(material.cutoff, LEAST_CASTING_ALPHA, material.blends != 0u);
}

fn finish_at(color: vec3f, uv: vec2f) -> Finish {
    var finish = Finish(color, material.metallic, material.roughness, material.emission);
    if has_other_maps {
        let metal_rough = textureSample(metal_rough_map, metal_rough_sampler, map_uv(material.metal_rough_uv, uv));
        finish.metallic *= metal_rough.b;
        finish.roughness *= metal_rough.g;
        finish.emission *= textureSample(emission_map, emission_sampler, map_uv(material.emission_uv, uv)).rgb;
    }
    return finish;
}

// The tangents come from how the position and the texture coordinates change from pixel to pixel.
fn mapped_normal(normal: vec3f, position: vec3f, mesh_uv: vec2f, is_back_face: bool) -> vec3f {
    if !has_other_maps {
        return normal;
    }
    let uv = map_uv(material.normal_uv, mesh_uv);
    let texel = 2.0 * textureSample(normal_map, normal_sampler, uv).xyz - 1.0;
    let uv_x = dpdx(uv);
    let uv_y = dpdy(uv);
    let winding = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    let along_u = unit(dpdx(position) * uv_y.y - dpdy(position) * uv_x.y) * winding;
    let along_v = unit(dpdy(position) * uv_x.x - dpdx(position) * uv_y.x) * winding;

    let right = unit(along_u - normal * dot(normal, along_u));
    // The map's y points up the image, against v.
    let up = cross(normal, right) * -sign(dot(cross(normal, right), along_v));
    // A bump is a dent from behind.
    let slope = texel.xy * material.normal_scale * select(1.0, -1.0, is_back_face);
    return unit(right * slope.x + up * slope.y + normal * max(texel.z, 1e-3));
}
