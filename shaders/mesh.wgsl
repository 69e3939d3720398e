// Meshes from files, rigid or skinned. It follows figure.wgsl, whose items and lighting it uses.

struct Bone {
    rows: mat3x4f,
    node: u32,
}

const NO_BONES = 0xffffffffu;
const BONES_PER_VERTEX = 8u;
// A selected mesh keeps a little more of its own colour than a shape does, so that its texture still shows.
const MESH_TINT = 0.8;

@group(1) @binding(1) var<storage, read> bones: array<Bone>;
@group(3) @binding(0) var base_color: texture_2d<f32>;
@group(3) @binding(1) var base_sampler: sampler;

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) bones: vec4u,
    @location(5) more_bones: vec4u,
    @location(6) weights: vec4f,
    @location(7) more_weights: vec4f,
}

struct Skinned {
    model: mat4x3f,
    highlight: f32,
    // The selected node's weight.
    weight: f32,
}

fn skin(vertex: MeshVertex, item: DrawItem, figure: u32) -> Skinned {
    if item.first_bone == NO_BONES || vertex.weights.x == 0.0 {
        return Skinned(world_from_item(item, figure), highlight(item.node, figure), -1.0);
    }
    let total = dot(vertex.weights + vertex.more_weights, vec4f(1.0));
    var sum = Skinned(mat4x3f(), 0.0, 0.0);
    for (var slot = 0u; slot < BONES_PER_VERTEX; slot++) {
        let weight = select(vertex.weights, vertex.more_weights, slot >= 4u)[slot % 4u] / total;
        if weight == 0.0 {
            break;
        }
        let bone = bones[item.first_bone + select(vertex.bones, vertex.more_bones, slot >= 4u)[slot % 4u]];
        sum.model += compose(world_from_node(figure, bone.node), transpose(bone.rows)) * weight;
        sum.highlight += highlight(bone.node, figure) * weight;
        sum.weight += select(0.0, weight, bone.node == draw.selection.x && draw.selection.y > 0u);
    }
    return sum;
}

struct MeshSurface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // The highlight, and the selected node's weight.
    @location(4) marks: vec2f,
    @location(5) @interpolate(flat, either) alpha_cutoff: f32,
    @location(6) @interpolate(flat, either) is_one_sided: u32,
    // Negative where a mirror has turned the faces round.
    @location(7) @interpolate(flat, either) front_sign: f32,
}

@vertex
fn mesh_vertex(vertex: MeshVertex, @builtin(instance_index) instance: u32) -> MeshSurface {
    let item = item_of(instance);
    let skinned = skin(vertex, item, figure_of(instance));
    let position = skinned.model * vec4f(vertex.position, 1.0);
    let color = unpack4x8unorm(item.color);
    return MeshSurface(
        frame.clip_from_view * (frame.view_from_world * vec4f(position, 1.0)),
        position,
        unit(cofactors(skinned.model) * vertex.normal),
        vertex.uv,
        vec4f(linear_from_srgb(color.rgb) * linear_from_srgb(vertex.color.rgb), color.a * draw.opacity),
        vec2f(skinned.highlight, skinned.weight),
        item.alpha_cutoff,
        item.is_one_sided,
        mirror_sign(skinned.model) * frame.handedness,
    );
}

@vertex
fn mesh_shadow_vertex(vertex: MeshVertex, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    let model = skin(vertex, item_of(instance), figure_of(instance)).model;
    return frame.shadow_from_world * vec4f(model * vec4f(vertex.position, 1.0), 1.0);
}

// From dark blue through red to yellow, which also runs from dark to light.
fn heat(weight: f32) -> vec3f {
    let low = mix(vec3f(0.03, 0.04, 0.16), vec3f(0.65, 0.05, 0.12), saturate(2.0 * weight));
    return mix(low, vec3f(1.0, 0.85, 0.15), saturate(2.0 * weight - 1.0));
}

@fragment
fn mesh_fragment(surface: MeshSurface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(base_color, base_sampler, surface.uv);
    let plane = unit(cross(unit(dpdx(surface.position)), unit(dpdy(surface.position))));
    let is_back_face = is_front != (surface.front_sign > 0.0);
    if texel.a < surface.alpha_cutoff || (surface.is_one_sided != 0u && is_back_face) {
        discard;
    }
    // Real meshes have flipped and missing normals, so the side that is seen is the one that is lit.
    let seen = faceForward(plane, surface.position * frame.eye.w - frame.eye.xyz, plane);
    let given = unit(surface.normal);
    let normal = select(seen, faceForward(given, -seen, given), dot(given, given) > 0.5);

    let own = mix(surface.color.rgb * texel.rgb, linear_from_srgb(draw.tint.rgb), draw.tint.a);
    var color = mix(own, linear_from_srgb(frame.selection_color), MESH_TINT * surface.marks.x);
    if frame.shows_weights > 0.0 && surface.marks.y >= 0.0 {
        color = heat(surface.marks.y);
    }
    let shaded = lit(surface.position, normal, vec4f(color, surface.color.a), key_share(surface.position, seen));
    return veiled_if_sunk(surface.position, shaded);
}
