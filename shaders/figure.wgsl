// Shapes and bones. One instance is one item on one figure.

// One shape or bone of a `DrawList`.
struct DrawItem {
    // The top three rows of node_from_item.
    rows: mat3x4f,
    color: u32,
    node: u32,
    tip: u32,
    mode: u32,
    size: vec2f,
    first_bone: u32,
    alpha_cutoff: f32,
    is_one_sided: u32,
}

// An item's mode. It follows its node; follows it but keeps its size; runs from its node to its tip; or stays put.
const ON_NODE = 0u;
const UNSCALED = 1u;
const BONE = 2u;
const IN_WORLD = 3u;

// A bone that is thickened to cover a pixel stays within this share of its length.
const THICKEST_BONE = 0.3;

// How much of the selection's colour a part takes.
const SELECTED_TINT = 0.85;
const DESCENDANT_TINT = 0.25;
const HOVER_TINT = 0.5;

// The lights, in linear colour. The ambient light runs from the first below to the second above.
const AMBIENT_BELOW = vec3f(0.10, 0.095, 0.09);
const AMBIENT_ABOVE = vec3f(0.20, 0.215, 0.25);
const KEY_LIGHT = vec3f(0.70, 0.67, 0.62);
const FILL_LIGHT = vec3f(0.34, 0.35, 0.38);
const RIM_STRENGTH = 0.45;
const GLOSS_STRENGTH = 0.09;
const GLOSS_EXPONENT = 36.0;
// How far the rim and the gloss are from the surface's colour toward white.
const HIGHLIGHT_WHITENESS = 0.35;
// Nothing real is pure black, and a black part would lose its form.
const DARKEST_COLOR = 0.02;

// The share of the key light that is left in a shadow.
const LIGHT_IN_SHADOW = 0.25;
// In widths of the shadow map, and in its depth.
const SHADOW_BLUR = 0.005;
const SHADOW_BIAS = 0.002;
// In half widths. Stepping off a surface by more than the blur keeps it from shading itself.
const SHADOW_NORMAL_OFFSET = 0.014;

// How far what has sunk through the floor fades toward the background.
const VEIL_STRENGTH = 0.5;

// What differs between objects, and between the levels of detail of a crowd. It matches `DrawUniform`.
struct Draw {
    // sRGB, and its strength.
    tint: vec4f,
    // The selected node, and the end of its subtree.
    selection: vec2u,
    hover: u32,
    opacity: f32,
    nodes: u32,
    lanes: u32,
    // The run of `seen` that is drawn.
    first_seen: u32,
    figures: u32,
    // Makes up for the items that are too small to draw.
    swell: f32,
    // Among many figures a bone is at least this thick where w is 1, so that it does not fall between the pixels.
    least_radius: f32,
    // How many times its own size the layout draws the figure. Bones and axes are sized in its own metres.
    scale: f32,
}

// The rows of the world matrices, laid out as `WorldMatrices` describes.
@group(0) @binding(1) var<storage, read> world_rows: array<vec4f>;
@group(0) @binding(2) var<uniform> draw: Draw;
// The figures that culling has left.
@group(0) @binding(3) var<storage, read> seen: array<u32>;
@group(1) @binding(0) var<storage, read> items: array<DrawItem>;

fn item_of(instance: u32) -> DrawItem {
    return items[instance / draw.figures];
}

fn figure_of(instance: u32) -> u32 {
    return seen[draw.first_seen + instance % draw.figures];
}

fn world_from_node(figure: u32, node: u32) -> mat4x3f {
    let first = (figure / draw.lanes * draw.nodes + node) * 3u * draw.lanes + figure % draw.lanes;
    return transpose(mat3x4f(world_rows[first], world_rows[first + draw.lanes], world_rows[first + 2u * draw.lanes]));
}

fn compose(a: mat4x3f, b: mat4x3f) -> mat4x3f {
    return mat4x3f(a * vec4f(b[0], 0.0), a * vec4f(b[1], 0.0), a * vec4f(b[2], 0.0), a * vec4f(b[3], 1.0));
}

// Safe for zero, and for vectors whose squares would leave the range of f32.
fn unit(v: vec3f) -> vec3f {
    let scaled = v / max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-35));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-12));
}

fn world_from_item(item: DrawItem, figure: u32) -> mat4x3f {
    let local = transpose(item.rows);
    if item.mode == IN_WORLD {
        return local;
    }
    var node = world_from_node(figure, item.node);
    if item.mode == BONE {
        let along = world_from_node(figure, item.tip)[3] - node[3];
        let front = unit(cross(unit(node * vec4f(local[3], 0.0)), along));
        let w = (frame.clip_from_view * (frame.view_from_world * vec4f(node[3], 1.0))).w;
        let least_radius = min(draw.least_radius * w, THICKEST_BONE * length(along));
        let radius = max(item.size.x * draw.swell * draw.scale, least_radius);
        return mat4x3f(cross(unit(along), front) * radius, along, front * radius, node[3]);
    }
    if item.mode == UNSCALED {
        node = mat4x3f(unit(node[0]) * draw.scale, unit(node[1]) * draw.scale, unit(node[2]) * draw.scale, node[3]);
    }
    return compose(node, local);
}

// The cofactors keep normals square to the surface under any scale or shear, and need no inverse.
fn cofactors(model: mat4x3f) -> mat3x3f {
    return mat3x3f(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));
}

fn mirror_sign(model: mat4x3f) -> f32 {
    return select(1.0, -1.0, dot(unit(model[0]), unit(cross(model[1], model[2]))) < 0.0);
}

struct Placed {
    position: vec3f,
    normal: vec3f,
}

// `handedness` is that of the picture, so that triangles face the right way in it.
fn place(item: DrawItem, figure: u32, position: vec3f, normal: vec3f, handedness: f32) -> Placed {
    let model = world_from_item(item, figure);
    let mirror = mirror_sign(model);
    let flip = vec3f(mirror * handedness, 1.0, 1.0);
    let size = select(item.size * draw.swell, vec2f(1.0, 0.0), item.mode == BONE);
    let point = (position * size.x + normal * size.y) * flip;
    return Placed(model * vec4f(point, 1.0), unit(cofactors(model) * (normal * flip)) * mirror);
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat, either) color: vec4f,
}

// How strongly the selection tints what hangs from `node`.
fn highlight(node: u32, figure: u32) -> f32 {
    // Only the first figure of a crowd can be selected.
    if figure != 0u {
        return 0.0;
    }
    var tint = 0.0;
    if node >= draw.selection.x && node < draw.selection.y {
        tint = select(DESCENDANT_TINT, SELECTED_TINT, node == draw.selection.x);
    }
    if node == draw.hover {
        tint = max(tint, HOVER_TINT);
    }
    return tint;
}

fn tinted(item: DrawItem, figure: u32) -> vec4f {
    let color = unpack4x8unorm(item.color);
    let own = mix(color.rgb, draw.tint.rgb, draw.tint.a);
    return vec4f(linear_from_srgb(mix(own, frame.selection_color, highlight(item.node, figure))), color.a * draw.opacity);
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @builtin(instance_index) instance: u32) -> Surface {
    let item = item_of(instance);
    let figure = figure_of(instance);
    let placed = place(item, figure, position, normal, frame.handedness);
    let clip = frame.clip_from_view * (frame.view_from_world * vec4f(placed.position, 1.0));
    return Surface(clip, placed.position, placed.normal, tinted(item, figure));
}

@vertex
fn shadow_vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @builtin(instance_index) instance: u32,
) -> @builtin(position) vec4f {
    let placed = place(item_of(instance), figure_of(instance), position, normal, 1.0);
    return frame.shadow_from_world * vec4f(placed.position, 1.0);
}

fn lit(position: vec3f, normal: vec3f, color: vec4f, sun: f32) -> vec4f {
    let toward_eye = unit(frame.eye.xyz - position * frame.eye.w);
    let key = max(dot(normal, frame.key.xyz), 0.0) * sun;
    let fill = max(dot(normal, frame.fill.xyz), 0.0);
    let ambient = mix(AMBIENT_BELOW, AMBIENT_ABOVE, 0.5 + 0.5 * normal.z);
    let diffuse = ambient + KEY_LIGHT * key + FILL_LIGHT * fill;
    let edge = 1.0 - clamp(dot(normal, toward_eye), 0.0, 1.0);
    let rim = RIM_STRENGTH * edge * edge * edge * max(dot(normal, frame.rim.xyz), 0.0);
    let halfway = unit(frame.key.xyz + toward_eye);
    let gloss = GLOSS_STRENGTH * key * pow(max(dot(normal, halfway), 1e-4), GLOSS_EXPONENT);
    let highlight_color = mix(color.rgb, vec3f(1.0), HIGHLIGHT_WHITENESS);
    let shade = max(color.rgb, vec3f(DARKEST_COLOR)) * diffuse + highlight_color * (rim + gloss);
    return vec4f(srgb_from_linear(min(shade, vec3f(1.0))) * color.a, color.a);
}

// The floor hides nothing, so this shows where a figure goes through it. `color` is premultiplied.
fn veiled_if_sunk(position: vec3f, color: vec4f) -> vec4f {
    let strength = select(0.0, VEIL_STRENGTH, position.z < frame.veil_height);
    return vec4f(mix(color.rgb, frame.veil_color * color.a, strength), color.a);
}

// How much of the key light reaches a point of a figure.
fn key_share(position: vec3f, normal: vec3f) -> f32 {
    let off_surface = position + normal * SHADOW_NORMAL_OFFSET * frame.shadow_radius;
    // A figure's shadows are sharper than the floor's, so a third of the taps will do.
    return mix(LIGHT_IN_SHADOW, 1.0, sunlight(off_surface, SHADOW_BLUR, SHADOW_BIAS, frame.shadow_taps / 3u));
}

@fragment
fn solid(surface: Surface) -> @location(0) vec4f {
    let normal = unit(surface.normal);
    let color = lit(surface.position, normal, surface.color, key_share(surface.position, normal));
    return veiled_if_sunk(surface.position, color);
}

@fragment
fn unshadowed(surface: Surface) -> @location(0) vec4f {
    return lit(surface.position, unit(surface.normal), surface.color, 1.0);
}
