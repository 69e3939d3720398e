// The floor: a grid that fades with distance, and the shadows on it. It is a backdrop, and hides nothing.

// It matches `GroundUniform` in src/render/ground.rs. Lengths are in metres.
struct Ground {
    // From the square between −1 and 1.
    clip_from_square: mat4x4f,
    // The square's middle, less a whole number of the coarsest cells, which keeps it small far from the origin.
    centre: vec2f,
    radius: f32,
    spacing: f32,
    // How much of the finest grid shows.
    detail: f32,
    // From 0 for black lines to 1 for white ones.
    brightness: f32,
    // The opacity of the floor between its lines, or of its darkest shadow.
    opacity: f32,
    padding: f32,
}

// The opacity of a grid line.
const LINE_STRENGTH = 0.085;
// Lines fade out between these sizes of a pixel, as shares of their spacing, before they can shimmer.
const FADE_START = 0.03;
const FADE_END = 0.3;
// The floor fades from this share of its radius to its edge.
const SOLID_RADIUS = 0.05;

@group(0) @binding(0) var<uniform> ground: Ground;
@group(0) @binding(1) var shadows: texture_2d<f32>;
@group(0) @binding(2) var shadow_sampler: sampler;

struct Floor {
    @builtin(position) clip: vec4f,
    @location(0) in_square: vec2f,
}

// The corners of a strip of two triangles.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Floor {
    let corner = 2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0;
    return Floor(ground.clip_from_square * vec4f(corner, 0.0, 1.0), corner);
}

// How much of a pixel is covered by lines one pixel wide. The first two are in cells, and the last is pixels in a cell.
fn lines(point: vec2f, pixel: vec2f, cell: vec2f) -> f32 {
    let distance = abs(point - round(point));
    let fade = 1.0 - smoothstep(vec2f(FADE_START), vec2f(FADE_END), pixel);
    let cover = saturate(1.0 - distance * cell) * fade;
    return max(cover.x, cover.y);
}

@fragment
fn grid(floor: Floor) -> @location(0) vec4f {
    let point = (ground.centre + floor.in_square * ground.radius) / ground.spacing;
    let across = dpdx(floor.in_square);
    let down = dpdy(floor.in_square);
    let pixel = max(sqrt(across * across + down * down) * (ground.radius / ground.spacing), vec2f(1e-20));
    let cell = 1.0 / pixel;
    let fine = lines(point, pixel, cell) * ground.detail;
    let coarse = lines(0.1 * point, 0.1 * pixel, 10.0 * cell) * (1.0 + ground.detail);
    let coarsest = lines(0.01 * point, 0.01 * pixel, 100.0 * cell) * 2.0;
    let near = 1.0 - smoothstep(SOLID_RADIUS, 1.0, length(floor.in_square));
    let alpha = near * (ground.opacity + LINE_STRENGTH * max(fine, max(coarse, coarsest)));
    return vec4f(vec3f(ground.brightness * alpha), alpha);
}

@fragment
fn shadow(floor: Floor) -> @location(0) vec4f {
    let darkness = textureSampleLevel(shadows, shadow_sampler, floor.in_square * vec2f(0.5, -0.5) + 0.5, 0.0).r;
    return vec4f(0.0, 0.0, 0.0, ground.opacity * darkness);
}
