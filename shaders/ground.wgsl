// The floor: a grid that fades with distance, and the figure's shadow. It is a backdrop, and hides nothing.

// The opacity of a grid line.
const LINE_STRENGTH = 0.085;
// Lines fade out between these sizes of a pixel, as shares of their spacing, before they can shimmer.
const FADE_START = 0.03;
const FADE_END = 0.3;
// The floor fades from this share of its radius to its edge.
const SOLID_RADIUS = 0.05;

struct Floor {
    @builtin(position) clip: vec4f,
    // From the middle of the floor, which keeps the numbers small far from the origin.
    @location(0) offset: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Floor {
    var corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
    let offset = corners[index] * frame.ground_radius;
    var clip = frame.clip_from_view * (frame.view_from_world * vec4f(frame.ground_centre + vec3f(offset, 0.0), 1.0));
    // The near and far planes fit the figure, so the floor has a depth of its own that only the camera's back clips.
    clip.z = select(0.5, 1e-3 * frame.ground_radius, frame.eye.w > 0.0);
    return Floor(clip, offset);
}

// How much of a pixel is covered by lines one pixel wide.
fn grid(point: vec2f, pixel: vec2f, spacing: f32) -> f32 {
    let distance = abs(fract(point / spacing + 0.5) - 0.5) * spacing;
    let fade = 1.0 - smoothstep(vec2f(FADE_START), vec2f(FADE_END), pixel / spacing);
    let cover = saturate(1.0 - distance / pixel) * fade;
    return max(cover.x, cover.y);
}

@fragment
fn fragment(floor: Floor) -> @location(0) vec4f {
    let pixel = max(sqrt(dpdx(floor.offset) * dpdx(floor.offset) + dpdy(floor.offset) * dpdy(floor.offset)), vec2f(1e-20));
    let point = frame.ground_centre + vec3f(floor.offset, 0.0);
    let near = 1.0 - smoothstep(SOLID_RADIUS, 1.0, length(floor.offset) / frame.ground_radius);
    let fine = grid(point.xy, pixel, frame.grid_spacing) * frame.grid_detail;
    let coarse = grid(point.xy, pixel, 10.0 * frame.grid_spacing) * (1.0 + frame.grid_detail);
    let coarsest = grid(point.xy, pixel, 100.0 * frame.grid_spacing) * 2.0;
    let tint = frame.shows_grid * near * (frame.grid_color.a + LINE_STRENGTH * max(fine, max(coarse, coarsest)));

    let blur = frame.shadow_blur + frame.shadow_spread * max(dot(frame.shadow_foot.xy - point.xy, frame.key.xy), 0.0);
    let shadow = frame.shadow_foot.w * (1.0 - sunlight(point, blur, 0.0, frame.shadow_taps));
    return vec4f(frame.grid_color.rgb * tint * (1.0 - shadow), tint + shadow * (1.0 - tint));
}
