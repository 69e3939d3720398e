use skelview::glam::{DVec3, dvec2, dvec3};
use skelview::math::{Bounds, Camera, EulerOrder, View};

use crate::support::random::{ORDERS, between};
use crate::support::{assert_close, assert_near, assert_rows};

#[test]
fn the_view_matrix_has_the_documented_values() {
    let camera = Camera { theta: 30.0, phi: 60.0, distance: 10.0, ..Camera::default() };
    let rows = [[-0.5, 0.866025, 0.0, 0.0], [-0.433013, -0.25, 0.866025, 0.0], [-0.75, -0.433013, -0.5, 10.0]];
    assert_rows(camera.view_from_world(), rows);
}

#[test]
fn the_view_is_defined_at_both_poles() {
    let at = |phi| Camera { theta: -90.0, phi, distance: 5.0, ..Camera::default() }.view_from_world();
    assert_rows(at(0.0), [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 5.0]]);
    assert_rows(at(180.0), [[1.0, 0.0, 0.0, 0.0], [0.0, -1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 5.0]]);
}

#[test]
fn the_projection_keeps_the_near_plane_and_the_far_planes_z() {
    let camera = Camera { fov: 90.0, distance: 4.0, ..Camera::default() };
    let view = View { camera, size: dvec2(200.0, 100.0), near: 2.0, far: 10.0 };
    assert_near(view.box_from_frustum().project_point3(dvec3(1.0, -1.5, 2.0)), [1.0, -1.5, 2.0]);
    assert_near(view.box_from_frustum().project_point3(dvec3(5.0, 10.0, 10.0)), [1.0, 2.0, 10.0]);
    assert_near(view.clip_from_view().project_point3(dvec3(4.0, 2.0, 2.0)), [1.0, 1.0, 1.0]);
    assert_near(view.clip_from_view().project_point3(dvec3(-20.0, 5.0, 10.0)), [-1.0, 0.5, 0.0]);
    let flat = View { camera: Camera { orthographic: true, ..camera }, ..view };
    assert_near(flat.clip_from_view().project_point3(dvec3(8.0, 2.0, 6.0)), [1.0, 0.5, 0.5]);
    assert_eq!(view.pixel_from_ndc(dvec3(-1.0, 1.0, 0.0)), dvec2(0.0, 0.0));
}

#[test]
fn the_clipping_planes_hold_scenes_of_any_size() {
    for size in [0.02, 100.0] {
        let scene = Bounds::around(DVec3::ZERO, DVec3::splat(size));
        let view = Camera { distance: 6.0 * size, ..Camera::default() }.view(dvec2(4.0, 3.0), scene);
        let depths = scene.corners().map(|corner| view.clip_from_world().project_point3(corner).z);
        assert!(depths.iter().all(|depth| (0.0..1.0).contains(depth)) && view.far / view.near < 3.0, "{view:?}");
    }
}

#[test]
fn euler_angles_come_back_on_their_own_branch_in_every_order() {
    let mut rng = fastrand::Rng::with_seed(1);
    for order in ORDERS.map(|name| EulerOrder::from_name(name).unwrap()) {
        for round in 0..200 {
            let mut angles = DVec3::from([(); 3].map(|()| between(&mut rng, -500.0, 500.0)));
            let is_locked = round % 10 == 0;
            if is_locked {
                angles[order.axes()[1].index()] = if round % 20 == 0 { 90.0 } else { -90.0 };
            }
            let found = order.angles_near(order.rotation(angles), angles + if is_locked { 0.0 } else { 5.0 });
            assert_near(found, angles.into());
            assert_close(
                order
                    .rotation(order.angles_near(order.rotation(angles), DVec3::ZERO))
                    .dot(order.rotation(angles))
                    .abs(),
                1.0,
            );
        }
    }
}
