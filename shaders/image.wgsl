// Passes from one image to another: the blur of the floor's shadows, and the figures laid over the floor.

// It matches `BlurUniform` in src/render/images.rs. Each channel has a Gaussian of its own width.
struct Blur {
    // The weight of the middle tap, and that of the next as a share of it.
    middle: vec4f,
    falloff: vec4f,
    // One texel of the result, in shares of its sides.
    texel: vec2f,
    // To each side.
    taps: u32,
    padding: u32,
}

// How dark the sharp, the half soft and the soft shadow are, and the floor where it is touched.
const SHADOW_DARKNESS = vec3f(0.68, 0.64, 0.56);
const CONTACT_DARKNESS = 1.5;

@group(0) @binding(0) var<uniform> blur: Blur;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var image_sampler: sampler;

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// The corners of a strip of two triangles that fills the viewport.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = vec2f(vec2u(index % 2u, index / 2u));
    return Pixel(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

fn blurred(uv: vec2f, step: vec2f) -> vec4f {
    var sum = textureSampleLevel(image, image_sampler, uv, 0.0) * blur.middle;
    // The ratio of a Gaussian's neighbouring values shrinks by a constant factor, so this needs no `exp`.
    var weight = blur.middle;
    var ratio = blur.falloff;
    for (var tap = 1u; tap <= blur.taps; tap++) {
        weight *= ratio;
        ratio *= blur.falloff * blur.falloff;
        let before = textureSampleLevel(image, image_sampler, uv - step * f32(tap), 0.0);
        let after = textureSampleLevel(image, image_sampler, uv + step * f32(tap), 0.0);
        sum += (before + after) * weight;
    }
    return sum;
}

// The image is twice the size of the result, so each tap is the mean of four texels.
@fragment
fn blur_across(pixel: Pixel) -> @location(0) vec4f {
    return blurred(pixel.uv, vec2f(blur.texel.x, 0.0));
}

@fragment
fn blur_down(pixel: Pixel) -> @location(0) vec4f {
    let shares = blurred(pixel.uv, vec2f(0.0, blur.texel.y));
    // Where shadows of two heights overlap, the light is still only blocked once.
    let shadow = dot(shares.rgb, SHADOW_DARKNESS) / max(shares.r + shares.g + shares.b, 1.0);
    let contact = min(CONTACT_DARKNESS * shares.a, 1.0);
    return vec4f(1.0 - (1.0 - shadow) * (1.0 - contact));
}

@fragment
fn copy(pixel: Pixel) -> @location(0) vec4f {
    return textureLoad(image, vec2u(pixel.uv * vec2f(textureDimensions(image))), 0);
}
