// Meshes from files, rigid or skinned. It follows figure.wgsl, whose items it uses, and material.wgsl.

// A bone takes four entries of the item table: the rows of its inverse bind matrix, and its node.
const ENTRIES_PER_BONE = 4u;
const NO_BONES = 0xffffffffu;
const BONES_PER_VERTEX = 8u;
// A selected mesh keeps a little more of its own colour than a shape does, so that its texture still shows.
const MESH_TINT = 0.8;

override is_skinned: bool = true;
// Whether this pass blends what it draws.
override is_blended: bool = false;

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) bones: vec4u,
    @location(5) more_bones: vec4u,
    @location(6) weights: vec4f,
    @location(7) more_weights: vec4f,
    @location(8) instance: vec3u,
}

struct Skinned {
    model: mat4x3f,
    highlight: f32,
    // The selected node's weight.
    weight: f32,
}

fn skin(vertex: MeshVertex, item: DrawItem, figure: Figure) -> Skinned {
    if !is_skinned || item.first_bone == NO_BONES || vertex.weights.x == 0.0 {
        return Skinned(world_from_item(item, figure), highlight(item.node, figure), -1.0);
    }
    let total = dot(vertex.weights + vertex.more_weights, vec4f(1.0));
    var sum = Skinned(mat4x3f(), 0.0, 0.0);
    for (var slot = 0u; slot < BONES_PER_VERTEX; slot++) {
        let weight = select(vertex.weights, vertex.more_weights, slot >= 4u)[slot % 4u] / total;
        if weight == 0.0 {
            break;
        }
        let bone = item.first_bone + ENTRIES_PER_BONE * select(vertex.bones, vertex.more_bones, slot >= 4u)[slot % 4u];
        let node = item_entry(bone + 3u).x;
        sum.model += compose(world_from_node(figure, node), transpose(item_rows(bone))) * weight;
        sum.highlight += highlight(node, figure) * weight;
        sum.weight += select(0.0, weight, node == figure.selection.x && figure.selection.y > 0u);
    }
    return sum;
}

struct MeshSurface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // The item's colour times the vertex's, and the vertex's alpha.
    @location(3) color: vec4f,
    // The highlight, and the selected node's weight.
    @location(4) marks: vec2f,
    @location(5) @interpolate(flat, either) tint: vec4f,
    // Of the whole item, whatever its material.
    @location(6) @interpolate(flat, either) opacity: f32,
    // Negative where a mirror has turned the faces round.
    @location(7) @interpolate(flat, either) front_sign: f32,
}

@vertex
fn mesh_vertex(vertex: MeshVertex) -> MeshSurface {
    let item = item_of(vertex.instance);
    let figure = figure_of(vertex.instance);
    let skinned = skin(vertex, item, figure);
    let position = skinned.model * vec4f(vertex.position, 1.0);
    return MeshSurface(
        frame.clip_from_view * (frame.view_from_world * vec4f(position, 1.0)),
        position,
        unit(cofactors(skinned.model) * vertex.normal),
        vertex.uv,
        vec4f(linear_from_srgb(item.color.rgb) * linear_from_srgb(vertex.color.rgb), vertex.color.a),
        vec2f(skinned.highlight, skinned.weight),
        vec4f(linear_from_srgb(figure.tint.rgb), figure.tint.a),
        item.color.a * figure.opacity,
        mirror_sign(skinned.model) * frame.handedness,
    );
}

// From dark blue through red to yellow, which also runs from dark to light.
fn heat(weight: f32) -> vec3f {
    let low = mix(vec3f(0.03, 0.04, 0.16), vec3f(0.65, 0.05, 0.12), saturate(2.0 * weight));
    return mix(low, vec3f(1.0, 0.85, 0.15), saturate(2.0 * weight - 1.0));
}

// The figure's tint, the selection and the weights go over a material as paint does.
fn marked(own: Finish, surface: MeshSurface) -> Finish {
    let selected = MESH_TINT * surface.marks.x;
    var color = mix(mix(own.color, surface.tint.rgb, surface.tint.a), linear_from_srgb(frame.selection_color), selected);
    var bare = (1.0 - surface.tint.a) * (1.0 - selected);
    if frame.shows_weights > 0.0 && surface.marks.y >= 0.0 {
        color = heat(surface.marks.y);
        bare = 0.0;
    }
    return Finish(color, own.metallic * bare, mix(USUAL_ROUGHNESS, own.roughness, bare), own.emission * bare);
}

@fragment
fn mesh_fragment(surface: MeshSurface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    // Real meshes have flipped and missing normals, so the side that is seen is the one that is lit.
    let plane = unit(cross(unit(dpdx(surface.position)), unit(dpdy(surface.position))));
    let seen = faceForward(plane, surface.position * frame.eye.w - frame.eye.xyz, plane);
    let is_back_face = is_front != (surface.front_sign > 0.0);
    let given = unit(surface.normal);
    let smooth_normal = select(seen, faceForward(given, -seen, given), dot(given, given) > 0.5);
    let normal = mapped_normal(smooth_normal, surface.position, surface.uv, is_back_face);

    let base = base_color(surface.color, surface.uv);
    let finish = marked(finish_at(base.rgb, surface.uv), surface);
    let alpha = surface.opacity * select(1.0, base.a, material.blends != 0u);
    // What a blended material has of solid is drawn with the solids, so that it hides what is behind it.
    let is_for_other_pass = material.blends != 0u && is_blended == (alpha > MOST_OPAQUE_GLASS);
    if has_holes && (base.a < material.cutoff || is_for_other_pass || (material.is_one_sided != 0u && is_back_face)) {
        discard;
    }

    var color = lit(surface.position, normal, finish, key_share(surface.position, seen));
    if material.is_unlit != 0u {
        // Under one colour it would have no form, so a tint brings the light with it.
        color = mix(finish.color + finish.emission, color, surface.tint.a);
    }
    return veiled_if_sunk(surface.position, encoded(color, select(1.0, alpha, is_blended)));
}

struct MeshCaster {
    @builtin(position) clip: vec4f,
    @location(0) height: f32,
    @location(1) uv: vec2f,
    @location(2) alpha: f32,
}

@vertex
fn mesh_caster_vertex(vertex: MeshVertex) -> MeshCaster {
    let item = item_of(vertex.instance);
    let position = skin(vertex, item, figure_of(vertex.instance)).model * vec4f(vertex.position, 1.0);
    return MeshCaster(caster_clip(item, position), position.z, vertex.uv, vertex.color.a);
}

@fragment
fn mesh_on_floor(caster: MeshCaster) -> @location(0) vec4f {
    return shadow_shares(caster.height) * f32(casts_shadow(caster.alpha, caster.uv));
}

@fragment
fn mesh_cut_out(caster: MeshCaster) {
    if !casts_shadow(caster.alpha, caster.uv) {
        discard;
    }
}
