//! The OpenGL convention, against `gluLookAt`, `gluPerspective` and `glOrtho` as their manual pages define them.

use serde_json::Value;
use skelview::glam::{DMat4, DVec3, dvec3};
use skelview::math::from_rows;

use crate::support::command::Folder;
use crate::support::{assert_mentions, assert_same_matrix};

fn glu_look_at(eye: DVec3, centre: DVec3, up: DVec3) -> DMat4 {
    let f = (centre - eye).normalize();
    let s = f.cross(up).normalize();
    let u = s.cross(f);
    from_rows([
        [s.x, s.y, s.z, -s.dot(eye)],
        [u.x, u.y, u.z, -u.dot(eye)],
        [-f.x, -f.y, -f.z, f.dot(eye)],
        [0.0, 0.0, 0.0, 1.0],
    ])
}

fn glu_perspective(fovy: f64, aspect: f64, near: f64, far: f64) -> DMat4 {
    let f = 1.0 / (fovy.to_radians() / 2.0).tan();
    from_rows([
        [f / aspect, 0.0, 0.0, 0.0],
        [0.0, f, 0.0, 0.0],
        [0.0, 0.0, (far + near) / (near - far), 2.0 * far * near / (near - far)],
        [0.0, 0.0, -1.0, 0.0],
    ])
}

/// For a box that is centred on the line of sight.
fn gl_ortho(right: f64, top: f64, near: f64, far: f64) -> DMat4 {
    from_rows([
        [1.0 / right, 0.0, 0.0, 0.0],
        [0.0, 1.0 / top, 0.0, 0.0],
        [0.0, 0.0, -2.0 / (far - near), -(far + near) / (far - near)],
        [0.0, 0.0, 0.0, 1.0],
    ])
}

fn matrix(value: &Value) -> DMat4 {
    from_rows(serde_json::from_value(value.clone()).unwrap())
}

fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

const EXPLAIN: &str = "explain --example crane --node hook --point 0.1,0.2,0.3 --target 1,-2,3 --distance 12 \
                       --fov 50 --size 640x400 --json";

#[test]
fn explain_gives_the_matrices_of_glu_and_the_same_pixel() {
    let folder = Folder::with(&[("unused", "")]);
    let top = 12.0 * 25_f64.to_radians().tan();
    for (theta, phi, lens, projection) in [
        (30.0_f64, 60.0_f64, "", glu_perspective(50.0, 1.6, 2.0, 40.0)),
        (-140.0, 115.0, "", glu_perspective(50.0, 1.6, 2.0, 40.0)),
        (75.0, 20.0, "--ortho", gl_ortho(1.6 * top, top, 2.0, 40.0)),
    ] {
        let command = format!("{EXPLAIN} --near 2 --far 40 --theta {theta} --phi {phi} {lens}");
        let (own, opengl) = (folder.json(&command), folder.json(&format!("{command} --convention opengl")));
        let (theta, phi, target) = (theta.to_radians(), phi.to_radians(), dvec3(1.0, -2.0, 3.0));
        let eye = target + 12.0 * dvec3(theta.cos() * phi.sin(), theta.sin() * phi.sin(), phi.cos());
        let view = glu_look_at(eye, target, DVec3::Z);
        for (name, expected) in [("view", view), ("projection", projection)] {
            assert_same_matrix(matrix(&opengl[name]), expected, 1e-12);
            let factors = opengl[format!("{name}_factors")].as_array().unwrap();
            assert_same_matrix(factors.iter().map(|factor| matrix(&factor["matrix"])).product(), expected, 1e-12);
        }

        let world = DVec3::from_slice(&numbers(&opengl["world"]));
        let ndc = (projection * view).project_point3(world);
        assert!(DVec3::from_slice(&numbers(&opengl["ndc"])).distance(ndc) < 1e-9);
        assert!(numbers(&opengl["camera"])[2] < 0.0);
        for (own, opengl) in numbers(&own["pixel"]).into_iter().zip(numbers(&opengl["pixel"])) {
            assert!((own - opengl).abs() < 1e-9);
        }
        assert_eq!(own, folder.json(&format!("{command} --convention skelview")));
    }
}

#[test]
fn the_planes_cut_the_same_points_in_both_conventions() {
    let folder = Folder::with(&[("unused", "")]);
    for convention in ["skelview", "opengl"] {
        let warning = |planes: &str| folder.succeeds(&format!("{EXPLAIN} --convention {convention} {planes}")).err;
        assert_mentions(&warning("--near 30 --far 40"), &["nearer than the near plane"]);
        assert_mentions(&warning("--near 1 --far 2"), &["beyond the far plane"]);
        // OpenGL's depth is negative here.
        assert_eq!(warning("--near 7 --far 400"), "");
    }
    folder.fails(&format!("{EXPLAIN} --convention vulkan"), 1, &["skelview or opengl"]);
}
