//! The lab's GPU tab: the buffer's rows, and one vertex through the shader.

use skelview::editor::Editor;
use skelview::formats::example;
use skelview::glam::{DQuat, DVec3, dvec2, dvec3};
use skelview::lab::{InstanceRows, Topic, VertexTrace};
use skelview::scene::{Background, Layer, Layers, RenderScene};

use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::picture::{extent, snapshots};
use crate::support::{LEG_ROWS, leg_bvh, read, rig};

/// A box of 2 × 1 × 4, moved along x, mirrored, turned a quarter about z and moved to (1, 2, 3).
const BOX: &str = r#"up = "z"
[[node]]
name = "base"
steps = [{ translate = [1, 2, 3] }]
[[node]]
name = "arm"
parent = "base"
steps = [{ hinge = "turn", axis = "z", value = 90 }, { reflect = "y" }]
shapes = [{ box = [2, 1, 4], steps = [{ translate = [5, 0, 0] }] }]"#;

fn on_node(mut editor: Editor, node: &str) -> Editor {
    editor.selection.node = editor.rig().find_node(node);
    editor.open_lab(Topic::Gpu);
    editor.refresh();
    editor
}

fn every_vertex(editor: &mut Editor) -> Vec<VertexTrace> {
    let mut trace = |vertex: usize| {
        editor.lab.vertex.vertex = vertex;
        editor.lab_scene().trace_vertex(&editor.view()).unwrap()
    };
    (0..trace(0).vertices).map(trace).collect()
}

/// Each line must be the one that has its number in the shader's file.
fn assert_quotes(trace: &VertexTrace, parts: &[&str]) {
    assert_eq!(trace.lines.len(), parts.len());
    for (line, part) in trace.lines.iter().zip(parts) {
        let source = std::fs::read_to_string(format!("{}/shaders/{}", env!("CARGO_MANIFEST_DIR"), line.file)).unwrap();
        assert_eq!(source.lines().nth(line.number - 1).unwrap().trim(), line.code);
        assert!(line.code.contains(part), "{} lacks {part}", line.code);
    }
}

#[test]
fn the_traced_corners_of_a_box_are_where_the_gpu_draws_them() {
    let mut editor = on_node(Editor::new(rig(BOX)), "arm");
    editor.viewport.layers = Layers::from_iter([Layer::Shapes]);
    editor.viewport.size = dvec2(300.0, 200.0);
    editor.viewport.camera.distance *= 1.5;
    editor.refresh();
    let traces = every_vertex(&mut editor);
    assert_quotes(
        &traces[0],
        &["first", "world_row(", "item.rows", "compose", "position *", "model *", "clip_from_view"],
    );
    for trace in &traces {
        assert!((trace.world.as_dvec3() - dvec3(1.0, 7.0, 3.0)).abs().distance(dvec3(0.5, 1.0, 2.0)) < 1e-5);
    }

    let view = editor.view();
    let picture = RenderScene { background: Background::Transparent, ..editor.scene().render_scene(&view) };
    let drawn = extent(&snapshots().take(&picture, [300, 200]).unwrap());
    let pixels = traces.iter().map(|trace| view.pixel_from_clip(trace.clip.as_dvec4()).unwrap());
    let (least, most) = (pixels.clone().reduce(|a, b| a.min(b)).unwrap(), pixels.reduce(|a, b| a.max(b)).unwrap());
    for (drawn, traced) in drawn.into_iter().zip([least.x, least.y, most.x, most.y]) {
        assert!((f64::from(drawn) - traced).abs() < 1.5, "{drawn} and {traced}");
    }
}

#[test]
fn a_skinned_vertex_is_traced_through_each_of_its_bones() {
    let mut editor = Editor::new(read("a.glb", Gltf::skinned_strip().glb()));
    editor.set_joint(editor.rig().find_joint("high.z").unwrap(), 75.0);
    let traces = every_vertex(&mut on_node(editor, "high"));
    let bound = (0..18_u8).map(|vertex| dvec3(f64::from(vertex % 2) - 0.5, f64::from(vertex / 2) / 2.0, 0.0));
    let moved: Vec<DVec3> = bound.filter(|point| Gltf::strip_weight(point.y as f32) > 0.0).collect();
    assert_eq!(traces.len(), moved.len());
    for (trace, point) in traces.iter().zip(moved) {
        let by_high = DQuat::from_rotation_z(75_f64.to_radians()) * (point - 2.0 * DVec3::Y) + 2.0 * DVec3::Y;
        let in_file = point.lerp(by_high, Gltf::strip_weight(point.y as f32).into());
        assert!(trace.world.as_dvec3().distance(dvec3(in_file.x, 0.0, in_file.y)) < 1e-3);
    }
    assert_quotes(&traces[0], &["first", "world_row(", "weight", "weight", "skinned.model", "clip_from_view"]);
}

#[test]
fn a_skeleton_with_no_shapes_has_its_joints_ball_traced() {
    let mut editor = Editor::new(read("leg.bvh", leg_bvh(&LEG_ROWS)));
    editor.selection.node = Some(1);
    editor.open_lab(Topic::Gpu);
    let centre = editor.posed().worlds()[1].translation;
    let radii: Vec<f64> =
        every_vertex(&mut editor).iter().map(|trace| trace.world.as_dvec3().distance(centre)).collect();
    assert!(radii[0] > 0.0 && radii.iter().all(|radius| (radius / radii[0] - 1.0).abs() < 1e-3));
}

#[test]
fn a_crowds_rows_are_a_block_apart() {
    let mut editor = Editor::new(rig(BOX));
    editor.edit(|file| file.figure.set_crowd(20)).unwrap();
    let (rows, whole) = (InstanceRows::of(editor.posed()), editor.posed().matrices());
    assert_eq!(rows.indices(1), [48, 64, 80]);
    assert_eq!(rows.rows(1)[..], whole.get(0, 1).unwrap().transpose().to_cols_array_2d()[..3]);
}

#[test]
fn the_tab_lists_the_rows_of_the_node_that_is_clicked() {
    let mut panels = Panels::new(rig(BOX));
    panels.click("Lab");
    panels.click("GPU tab");
    assert_eq!(panels.value("Matrix in the buffer"), "0 1 0 1; 1 0 0 2; 0 0 1 3");
    assert_eq!(panels.value("Shader first"), "3");
    assert_eq!(panels.value("Matrix model"), "0 0.5 0 1; 1 0 0 7; 0 0 2 3");
    panels.click("Rows of base");
    assert_eq!(panels.value("Matrix in the buffer"), "1 0 0 1; 0 1 0 2; 0 0 1 3");
    assert!(panels.shows("Nothing is drawn on this node"));

    panels.open(example("face").unwrap());
    panels.settle();
    assert_eq!(panels.value("Matrix local"), "1 0 0 0; 0 1.3 0 0; 0 0 1 0");
}
