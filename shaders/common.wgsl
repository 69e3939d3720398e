// Shared by every pass. `Frame` matches `FrameUniform` in src/render/uniform.rs.

struct Frame {
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    shadow_from_world: mat4x4f,
    // The camera's position with w = 1 or, in orthographic, the direction toward it with w = 0.
    eye: vec4f,
    // Directions toward the lights.
    key: vec4f,
    fill: vec4f,
    rim: vec4f,
    ground_centre: vec3f,
    ground_radius: f32,
    // sRGB, and the strength of the floor's tint.
    grid_color: vec4f,
    selection_color: vec3f,
    shows_grid: f32,
    grid_spacing: f32,
    // How much of the finest grid shows.
    grid_detail: f32,
    // The shadow map's half width, in metres.
    shadow_radius: f32,
    shadow_taps: u32,
    // −1 if the view mirrors the picture, and otherwise 1.
    handedness: f32,
    // The blur of the floor's shadow in map widths, at the figure's feet and its growth a metre from there.
    shadow_blur: f32,
    shadow_spread: f32,
    shows_weights: f32,
    // Where the figure stands, and the darkness of its shadow.
    shadow_foot: vec4f,
    // What is below this height has sunk through the floor, and is veiled with this sRGB colour.
    veil_color: vec3f,
    veil_height: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

// The share of the key light that reaches `point`, averaged over a disc of `blur` map widths.
fn sunlight(point: vec3f, blur: f32, bias: f32, taps: u32) -> f32 {
    let projected = frame.shadow_from_world * vec4f(point, 1.0);
    if taps == 0u || max(abs(projected.x), abs(projected.y)) > 1.0 {
        return 1.0;
    }
    let centre = projected.xy * vec2f(0.5, -0.5) + 0.5;
    let depth = max(projected.z, 1e-4) + bias;
    // Steps of the golden angle cover a disc evenly with any number of taps.
    let turn = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    var direction = vec2f(1.0, 0.0);
    var lit = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        let offset = direction * blur * sqrt(f32(tap) / f32(taps));
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, centre + offset, depth);
        direction = turn * direction;
    }
    return lit / f32(taps);
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}
