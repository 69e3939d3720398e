// What every pass over the figures shares. `Frame` matches `FrameUniform` in src/render/uniform.rs.

struct Frame {
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    // x and y say where a point's shadow falls on the floor, and z rises with the point.
    shadow_from_world: mat4x4f,
    // The camera's position with w = 1 or, in orthographic, the direction toward it with w = 0.
    eye: vec4f,
    // The shaders count the world from here. It is 0, unless the camera is so far out that floats would be coarse.
    origin: vec3f,
    // −1 if the view mirrors the picture, and otherwise 1.
    handedness: f32,
    // The direction toward each light comes first.
    key: vec3f,
    // Among many figures a bone is at least this thick where w is 1, so that it does not fall between the pixels.
    least_radius: f32,
    fill: vec3f,
    shows_weights: f32,
    rim: vec3f,
    // 1 on a dark background, and 0 on a light one.
    darkness: f32,
    selection_color: vec3f,
    shadow_taps: u32,
    // What is below this height has sunk through the floor, and is veiled with this sRGB colour.
    veil_color: vec3f,
    veil_height: f32,
    // The radius of a shadow's edge on a figure, in shares of the map's sides.
    shadow_blur: vec2f,
    // A surface would shade itself, so it is moved out by these metres, and up by this much of the map's depth.
    shadow_offset: f32,
    shadow_bias: f32,
    // The floor's height, and the longest side of one figure.
    floor: f32,
    figure_size: f32,
    padding: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// GLES 3.0 has no storage buffers, so lists of numbers are textures, filled row by row. See src/render/tables.rs.
const TABLE_WIDTH = 2048u;

fn table_place(index: u32) -> vec2u {
    return vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH);
}

// Safe for zero, and for vectors whose squares would leave the range of f32.
fn unit(v: vec3f) -> vec3f {
    let scaled = v / max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-35));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-12));
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}
