// Shapes and bones. One instance is one item on one figure.

// One shape or bone of a `DrawList`.
struct DrawItem {
    // The top three rows of node_from_item.
    rows: mat3x4f,
    color: vec4f,
    node: u32,
    tip: u32,
    mode: u32,
    size: vec2f,
    first_bone: u32,
}

// An item's mode. It follows its node; follows it but keeps its size; runs from its node to its tip; or stays put.
const ON_NODE = 0u;
const UNSCALED = 1u;
const BONE = 2u;
const IN_WORLD = 3u;

// A bone that is thickened to cover a pixel stays within this share of its length.
const THICKEST_BONE = 0.3;
// Of bones and shapes. It matches `Material::USUAL_ROUGHNESS`.
const USUAL_ROUGHNESS = 0.55;

// The opacity up to which a shape lets the light through.
const CLEAR_GLASS = 0.55;

// How much of the selection's colour a part takes.
const SELECTED_TINT = 0.85;
const DESCENDANT_TINT = 0.25;
const HOVER_TINT = 0.5;

// The figure that an instance is on. All but `start` is a `Look` of src/render/draws.rs.
struct Figure {
    // Where its matrices begin in their table, and how far apart their rows are, as `WorldMatrices` describes.
    start: u32,
    lanes: u32,
    // sRGB, and its strength.
    tint: vec4f,
    opacity: f32,
    // Makes up for the items that are too small to draw.
    swell: f32,
    // How many times its own size the layout draws it. Bones and axes are sized in its own metres.
    scale: f32,
    // The selected node, and the end of its subtree.
    selection: vec2u,
    hover: u32,
}

@group(0) @binding(1) var look_table: texture_2d<u32>;
@group(1) @binding(0) var matrix_table: texture_2d<u32>;
@group(2) @binding(0) var item_table: texture_2d<u32>;

// An instance is three places in the tables: of its item, of its figure's matrices, and of its figure's look.
fn item_of(instance: vec3u) -> DrawItem {
    let first = item_entry(instance.x + 3u);
    let second = item_entry(instance.x + 4u);
    let size = bitcast<vec2f>(second.xy);
    return DrawItem(item_rows(instance.x), unpack4x8unorm(first.x), first.y, first.z, first.w, size, second.z);
}

fn figure_of(instance: vec3u) -> Figure {
    let first = textureLoad(look_table, table_place(instance.z), 0);
    let second = textureLoad(look_table, table_place(instance.z + 1u), 0);
    let floats = bitcast<vec3f>(first.yzw);
    return Figure(instance.y, second.w, unpack4x8unorm(first.x), floats.x, floats.y, floats.z, second.xy, second.z);
}

fn item_entry(index: u32) -> vec4u {
    return textureLoad(item_table, table_place(index), 0);
}

fn item_rows(index: u32) -> mat3x4f {
    let x = bitcast<vec4f>(item_entry(index));
    return mat3x4f(x, bitcast<vec4f>(item_entry(index + 1u)), bitcast<vec4f>(item_entry(index + 2u)));
}

fn world_row(figure: Figure, index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(matrix_table, table_place(figure.start + index), 0));
}

fn from_origin(matrix: mat4x3f) -> mat4x3f {
    return mat4x3f(matrix[0], matrix[1], matrix[2], matrix[3] - frame.origin);
}

fn world_from_node(figure: Figure, node: u32) -> mat4x3f {
    let lanes = figure.lanes;
    let first = 3u * node * lanes;
    let rows = mat3x4f(world_row(figure, first), world_row(figure, first + lanes), world_row(figure, first + 2u * lanes));
    return from_origin(transpose(rows));
}

fn compose(a: mat4x3f, b: mat4x3f) -> mat4x3f {
    return mat4x3f(a * vec4f(b[0], 0.0), a * vec4f(b[1], 0.0), a * vec4f(b[2], 0.0), a * vec4f(b[3], 1.0));
}

// Whether any item of the draw may be a bone. A software driver runs both sides of a branch that is left in.
override has_bones: bool = true;

fn world_from_item(item: DrawItem, figure: Figure) -> mat4x3f {
    let local = transpose(item.rows);
    if item.mode == IN_WORLD {
        return from_origin(local);
    }
    var node = world_from_node(figure, item.node);
    if has_bones && item.mode == BONE {
        let along = world_from_node(figure, item.tip)[3] - node[3];
        let front = unit(cross(unit(node * vec4f(local[3], 0.0)), along));
        let w = (frame.clip_from_view * (frame.view_from_world * vec4f(node[3], 1.0))).w;
        let least_radius = min(frame.least_radius * w, THICKEST_BONE * length(along));
        let radius = max(item.size.x * figure.swell * figure.scale, least_radius);
        return mat4x3f(cross(unit(along), front) * radius, along, front * radius, node[3]);
    }
    if item.mode == UNSCALED {
        node = mat4x3f(unit(node[0]) * figure.scale, unit(node[1]) * figure.scale, unit(node[2]) * figure.scale, node[3]);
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
fn place(item: DrawItem, figure: Figure, position: vec3f, normal: vec3f, handedness: f32) -> Placed {
    let model = world_from_item(item, figure);
    let mirror = mirror_sign(model);
    let flip = vec3f(mirror * handedness, 1.0, 1.0);
    let size = select(item.size * figure.swell, vec2f(1.0, 0.0), item.mode == BONE);
    let point = (position * size.x + normal * size.y) * flip;
    return Placed(model * vec4f(point, 1.0), unit(cofactors(model) * (normal * flip)) * mirror);
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(8) instance: vec3u,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat, either) color: vec4f,
}

// How strongly the selection tints what hangs from `node`.
fn highlight(node: u32, figure: Figure) -> f32 {
    var tint = 0.0;
    if node >= figure.selection.x && node < figure.selection.y {
        tint = select(DESCENDANT_TINT, SELECTED_TINT, node == figure.selection.x);
    }
    if node == figure.hover {
        tint = max(tint, HOVER_TINT);
    }
    return tint;
}

fn tinted(item: DrawItem, figure: Figure) -> vec4f {
    let own = mix(item.color.rgb, figure.tint.rgb, figure.tint.a);
    let color = mix(own, frame.selection_color, highlight(item.node, figure));
    return vec4f(linear_from_srgb(color), item.color.a * figure.opacity);
}

@vertex
fn vertex(in: Vertex) -> Surface {
    let item = item_of(in.instance);
    let figure = figure_of(in.instance);
    let placed = place(item, figure, in.position, in.normal, frame.handedness);
    let clip = frame.clip_from_view * (frame.view_from_world * vec4f(placed.position, 1.0));
    return Surface(clip, placed.position, placed.normal, tinted(item, figure));
}

fn painted(color: vec3f) -> Finish {
    return Finish(color, 0.0, USUAL_ROUGHNESS, vec3f(0.0));
}

@fragment
fn solid(surface: Surface) -> @location(0) vec4f {
    let normal = unit(surface.normal);
    let color = lit(surface.position, normal, painted(surface.color.rgb), key_share(surface.position, normal));
    return veiled_if_sunk(surface.position, encoded(color, 1.0));
}

@fragment
fn unshadowed(surface: Surface) -> @location(0) vec4f {
    return encoded(lit(surface.position, unit(surface.normal), painted(surface.color.rgb), 1.0), surface.color.a);
}

// A point of a figure, as the key light sees it.
struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) height: f32,
}

// Clear glass casts no shadow, so all its points go to one place.
fn caster_clip(item: DrawItem, position: vec3f) -> vec4f {
    return select(vec4f(0.0, 0.0, 0.0, 1.0), frame.shadow_from_world * vec4f(position, 1.0), item.color.a > CLEAR_GLASS);
}

@vertex
fn caster_vertex(in: Vertex) -> Caster {
    let item = item_of(in.instance);
    let placed = place(item, figure_of(in.instance), in.position, in.normal, 1.0);
    return Caster(caster_clip(item, placed.position), placed.position.z);
}

@fragment
fn on_floor(caster: Caster) -> @location(0) vec4f {
    return shadow_shares(caster.height);
}
