// A studio: three soft lights, a room that is brighter above, and a tone curve. Colours are linear.

const ROOM_BELOW = vec3f(0.075, 0.07, 0.065);
const ROOM_ABOVE = vec3f(0.20, 0.215, 0.245);
// A light floor and light walls throw this much more back.
const LIGHT_ROOM = 0.06;
const KEY_LIGHT = vec3f(0.84, 0.80, 0.74);
const FILL_LIGHT = vec3f(0.31, 0.32, 0.35);
const RIM_LIGHT = vec3f(0.50, 0.53, 0.58);
// A mirror sees the lit ceiling and walls, without which metal would be black between its highlights.
const MIRRORED_BELOW = vec3f(0.17, 0.16, 0.15);
const MIRRORED_ABOVE = vec3f(0.62, 0.64, 0.68);
// The lights are wide. They reach this far past a right angle, in the cosine, and their images are this broad.
const LIGHT_WRAP = 0.1;
const LIGHT_WIDTH = 0.035;
// The share of the key light that is left in a shadow.
const LIGHT_IN_SHADOW = 0.22;

// What paint and plastic mirror, seen square on.
const DIELECTRIC_REFLECTANCE = 0.04;
// Paint mirrors this share of the room. With all of it, strong colours would look chalky.
const ROOM_IN_PAINT = 0.2;
// Nothing real is pure black, and a black part would lose its form. On a dark background it must stay darker than that.
const DARKEST_ON_LIGHT = 0.02;
const DARKEST_ON_DARK = 0.003;
// A figure's edge stands out: lighter on a dark background, and if it is pale, darker on a light one.
const EDGE_GLOW = 0.4;
const EDGE_WHITENESS = 0.15;
// Colours that are darker than the second of these get a sheen too.
const SHEEN = 0.2;
const SHEEN_BELOW = 0.15;
const EDGE_SHADE = 0.55;

// The tone curve is straight up to the knee, and then bends toward a top that stays below a white background.
const TONE_KNEE = 0.62;
const TONE_TOP_ON_DARK = 1.0;
const TONE_TOP_ON_LIGHT = 0.88;
// How fast light that is past the top turns white.
const BLEACHING = 0.02;

// How far what has sunk through the floor fades toward the background.
const VEIL_STRENGTH = 0.5;

override has_shadow_map: bool = true;

@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;

// A point of a surface, in glTF's terms.
struct Finish {
    color: vec3f,
    metallic: f32,
    roughness: f32,
    emission: vec3f,
}

// How much of the key light reaches a point of a figure.
fn key_share(position: vec3f, normal: vec3f) -> f32 {
    let projected = frame.shadow_from_world * vec4f(position + normal * frame.shadow_offset, 1.0);
    if !has_shadow_map || max(abs(projected.x), abs(projected.y)) > 1.0 {
        return 1.0;
    }
    let centre = projected.xy * vec2f(0.5, -0.5) + 0.5;
    // Steps of the golden angle cover a disc evenly with any number of taps.
    let turn = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    var direction = vec2f(1.0, 0.0);
    var lit = 0.0;
    for (var tap = 0u; tap < frame.shadow_taps; tap++) {
        let offset = direction * frame.shadow_blur * sqrt(f32(tap) / f32(frame.shadow_taps));
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, centre + offset, projected.z + frame.shadow_bias);
        direction = turn * direction;
    }
    return mix(LIGHT_IN_SHADOW, 1.0, lit / f32(frame.shadow_taps));
}

fn facing(normal: vec3f, light: vec3f) -> f32 {
    let wrapped = saturate((dot(normal, light) + LIGHT_WRAP) / (1.0 + LIGHT_WRAP));
    // The light sets gradually, as a wide one does.
    return wrapped * min(1.0, 0.5 + 2.0 * wrapped);
}

// A light's image in a rough mirror. Its sum over all directions is the same for any `width`.
fn highlight_of(mirrored: vec3f, light: vec3f, width: f32) -> f32 {
    let away = 1.0 - dot(mirrored, light) + width;
    return width * (2.0 + width) / (4.0 * away * away);
}

// Keeps hues, so that a strong colour is not shifted where it is brightest.
fn tone_curve(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    let room = mix(TONE_TOP_ON_LIGHT, TONE_TOP_ON_DARK, frame.darkness) - TONE_KNEE;
    let past = max(peak - TONE_KNEE, 0.0);
    let toned = peak - past + room * past / (room + past);
    let lost = BLEACHING * (peak - toned);
    return mix(light * (toned / peak), vec3f(toned), lost / (1.0 + lost));
}

// `sun` is the share of the key light that reaches the point.
fn lit(position: vec3f, normal: vec3f, finish: Finish, sun: f32) -> vec3f {
    let toward_eye = unit(frame.eye.xyz - position * frame.eye.w);
    let edge = 1.0 - saturate(dot(normal, toward_eye));
    let key = facing(normal, frame.key) * sun;
    let fill = facing(normal, frame.fill);
    let rim = facing(normal, frame.rim);
    let ambient = mix(ROOM_BELOW, ROOM_ABOVE, 0.5 + 0.5 * normal.z) + LIGHT_ROOM * (1.0 - frame.darkness);
    let diffuse = ambient + KEY_LIGHT * key + FILL_LIGHT * fill;

    let mirrored = reflect(-toward_eye, normal);
    let spread = finish.roughness * finish.roughness;
    let width = LIGHT_WIDTH + 2.0 * spread * spread;
    let horizon = saturate(0.5 + mirrored.z / (0.25 + 3.0 * spread));
    let room = mix(MIRRORED_BELOW, MIRRORED_ABOVE, horizon);
    let highlights = KEY_LIGHT * (highlight_of(mirrored, frame.key, width) * sqrt(key) * sun)
        + FILL_LIGHT * (highlight_of(mirrored, frame.fill, 2.0 * width) * fill)
        + RIM_LIGHT * (highlight_of(mirrored, frame.rim, 2.0 * width) * rim);

    // The lift fades out slowly, so that dark greys stay apart.
    let darkest = mix(DARKEST_ON_LIGHT, DARKEST_ON_DARK, frame.darkness);
    let blackness = 1.0 - saturate(max(max(finish.color.r, finish.color.g), finish.color.b) / SHEEN_BELOW);
    let color = finish.color + darkest * blackness;
    // Schlick's rule: all things mirror more at a grazing angle.
    let grazing = edge * edge * edge;
    let reflectance = mix(DIELECTRIC_REFLECTANCE, 1.0 - finish.roughness, grazing * edge * edge * frame.darkness);
    let paint = color * diffuse + (highlights + ROOM_IN_PAINT * room) * (reflectance * (1.0 - spread));
    // The roughest metal scatters light as paint does.
    let metal = color * mix(highlights + room, diffuse, spread);

    var light = mix(paint, metal, finish.metallic);
    light += mix(color, vec3f(1.0), EDGE_WHITENESS) * (EDGE_GLOW * frame.darkness * grazing * (0.08 + rim));
    light += SHEEN * frame.darkness * blackness * grazing * (0.65 + 0.35 * horizon);
    light *= 1.0 - EDGE_SHADE * (1.0 - frame.darkness) * edge * edge * min(min(color.r, color.g), color.b);
    return tone_curve(light + finish.emission);
}

// What is written: sRGB, times its alpha.
fn encoded(color: vec3f, alpha: f32) -> vec4f {
    return vec4f(srgb_from_linear(saturate(color)) * alpha, alpha);
}

// The floor hides nothing, so this shows where a figure goes through it. `color` is premultiplied.
fn veiled_if_sunk(position: vec3f, color: vec4f) -> vec4f {
    let strength = select(0.0, VEIL_STRENGTH, position.z < frame.veil_height);
    return vec4f(mix(color.rgb, frame.veil_color * color.a, strength), color.a);
}

// In figures' sizes: the heights at which a shadow is half soft and wholly soft, and up to which the floor is darkened.
const HALF_SOFT_HEIGHT = 0.3;
const SOFT_HEIGHT = 0.9;
const CONTACT_HEIGHT = 0.09;
// A foot that is a little under the floor still stands on it.
const DEEPEST_CONTACT = 0.03;

// A point's share in the sharp, the half soft and the soft shadow on the floor, and in the darkness of contact.
// shaders/image.wgsl blurs each by its own amount.
fn shadow_shares(height_in_metres: f32) -> vec4f {
    let height = (height_in_metres - frame.floor) / frame.figure_size;
    let sharp = 1.0 - saturate(height / HALF_SOFT_HEIGHT);
    let soft = saturate((height - HALF_SOFT_HEIGHT) / (SOFT_HEIGHT - HALF_SOFT_HEIGHT));
    let contact = 1.0 - saturate(height / CONTACT_HEIGHT);
    return vec4f(sharp, 1.0 - sharp - soft, soft, contact * contact) * step(-DEEPEST_CONTACT, height);
}
