//! The renderer's geometry, which must hold on any adapter.

use skelview::glam::{DVec3, dvec2, dvec3};
use skelview::math::Camera;
use skelview::render::{Gpu, Overlay, OverlayPainter, Snapshots};
use skelview::scene::{Background, RenderScene};

use crate::support::picture::{
    centroid, differing, draw, extent, flat_front, scene_at_rest, seen_by, shapes, snapshots,
};
use crate::support::rig;

#[test]
fn a_marker_lands_within_a_pixel_of_where_similar_triangles_put_it() {
    let (marker, target) = (dvec3(0.7, -0.4, 0.5), dvec3(0.1, 0.2, -0.3));
    let scene = scene_at_rest(&rig(
        "up = \"z\"\n[[node]]\nname = \"n\"\nsteps = [{ translate = [0.7, -0.4, 0.5] }]\nshapes = [{ sphere = 0.06 }]",
    ));
    let views: [(f64, f64); 5] = [(30.0, 60.0), (-135.0, 100.0), (20.0, 0.0), (200.0, 180.0), (0.0, 90.0)];
    for ((theta, phi), size) in views.into_iter().zip([[320, 240], [333, 217], [129, 255], [401, 203], [2051, 97]]) {
        for orthographic in [false, true] {
            let (t, p) = (theta.to_radians(), phi.to_radians());
            let outward = dvec3(t.cos() * p.sin(), t.sin() * p.sin(), p.cos());
            let (right, up) = (dvec3(-t.sin(), t.cos(), 0.0), dvec3(-t.cos() * p.cos(), -t.sin() * p.cos(), p.sin()));
            let offset: DVec3 = marker - (target + 6.0 * outward);
            let depth = if orthographic { 6.0 } else { -offset.dot(outward) };
            let focal = f64::from(size[1]) / 2.0 / 25_f64.to_radians().tan();
            let expected =
                dvec2(size[0].into(), size[1].into()) / 2.0 + dvec2(offset.dot(right), -offset.dot(up)) * focal / depth;

            let camera = Camera { target, theta, phi, distance: 6.0, fov: 50.0, orthographic, near: None, far: None };
            let found = centroid(&draw(&scene, camera, size));
            assert!(found.distance(expected) < 0.5, "at {found}, not {expected}, for {camera:?} and {size:?}");
        }
    }
}

#[test]
fn each_primitive_has_its_documented_outline() {
    let pi = std::f64::consts::PI;
    for (shape, size, area) in [
        ("box = [1, 2, 3]", [50, 100], 2.0),
        ("sphere = 1", [100, 100], pi),
        ("cylinder = [0.6, 2]", [60, 100], 2.4),
        ("capsule = [0.6, 2]", [60, 160], 2.4 + pi * 0.36),
        ("cone = [1, 1]", [100, 50], 1.0),
        ("torus = [1, 0.4]", [140, 40], 1.6 + pi * 0.16),
    ] {
        let image = draw(
            &shapes(&format!("{{ {shape}, steps = [{{ rotate = 90, axis = \"x\" }}] }}")),
            flat_front(),
            [200, 200],
        );
        let [left, top, right, bottom] = extent(&image);
        assert!(
            (right - left).abs_diff(size[0]) <= 2 && (bottom - top).abs_diff(size[1]) <= 2,
            "{shape}: {:?}",
            extent(&image)
        );
        let covered: f64 = image.pixels().map(|pixel| f64::from(pixel[3]) / 255.0 / 2500.0).sum();
        assert!((covered / area - 1.0).abs() < 0.01, "{shape} covers {covered}, not {area}");
        assert_eq!(centroid(&image).y > 105.0, shape.starts_with("cone"), "only the cone is heavier below");
    }
}

#[test]
fn a_near_shape_hides_a_far_one_at_any_scale() {
    for size in [0.02, 1.0, 100.0] {
        let slab = |y: f64, color| {
            format!(
                "{{ box = [1, 0.001, 1], color = \"{color}\", steps = [{{ scale = {size} }}, {{ translate = [0, {y}, 0] }}] }}"
            )
        };
        let (near, far) = (slab(0.0, "#ff0000"), slab(0.002, "#0000ff"));
        for list in [format!("{near}, {far}"), format!("{far}, {near}")] {
            let image = draw(&shapes(&list), Camera { distance: 3.0 * size, ..Camera::default() }, [64, 64]);
            assert!(
                (24..40).all(|x| image.get_pixel(x, 32)[0] > 100 && image.get_pixel(x, 32)[2] < 80),
                "at size {size}"
            );
        }
    }
}

#[test]
fn lighting_depends_on_the_solid_and_not_on_how_it_was_transformed() {
    let look = |shape: &str| draw(&shapes(shape), Camera { distance: 9.0, ..Camera::default() }, [160, 160]);
    let stretched = "{ scale = [2, 1, 0.5] }";
    // A shear is a rotation, a stretch and a rotation. The last does nothing to a sphere.
    let golden = 0.5 + 1.25_f64.sqrt();
    let unsheared = format!(
        "{{ rotate = {}, axis = \"z\" }}, {{ scale = [{golden}, {}, 1] }}",
        golden.recip().atan().to_degrees(),
        golden.recip()
    );
    for (a, b) in [
        (stretched.to_owned(), format!("{stretched}, {{ rotate = 70, axis = [1, 2, 3] }}")),
        (stretched.to_owned(), format!("{{ reflect = \"y\" }}, {stretched}")),
        ("{ shear = { xy = 1 } }".to_owned(), unsheared),
    ] {
        let [a, b] = [a, b].map(|steps| look(&format!("{{ sphere = 1, steps = [{steps}] }}")));
        let solid = |image: &image::RgbaImage, x, y| image.get_pixel(x, y)[3] == 255;
        let inside = a.enumerate_pixels().filter(|&(x, y, _)| solid(&a, x, y) && solid(&b, x, y));
        let errors: Vec<u8> = inside.map(|(x, y, pixel)| pixel[1].abs_diff(b.get_pixel(x, y)[1])).collect();
        assert!(errors.len() > 1000 && errors.iter().filter(|&&error| error > 6).count() < errors.len() / 50);
    }
    let mirrored = look("{ box = [2, 3, 1], steps = [{ scale = -1 }] }");
    assert!(differing(&look("{ box = [2, 3, 1] }"), &mirrored, 3) < 10, "a mirrored box is lit from outside");
}

#[test]
fn the_top_of_a_ball_is_lighter_than_its_underside_and_its_edge_is_smooth() {
    let image = draw(&shapes("{ sphere = 1 }"), flat_front(), [200, 200]);
    assert!(image.get_pixel(100, 65)[1] > image.get_pixel(100, 140)[1] + 40);
    assert!(image.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count() > 100);
}

#[test]
fn a_shape_casts_a_shadow_on_the_ground() {
    let scene = shapes("{ box = [1, 1, 0.02], steps = [{ translate = [0, 0, 0.5] }] }");
    let from_above = seen_by(&scene, Camera { phi: 0.0, ..flat_front() }, [200, 200]);
    let shot = RenderScene { ground: true, background: Background::WHITE, ..from_above };
    let image = snapshots().take(&shot, [200, 200]).unwrap();
    // The light is in front, so the shadow falls behind, toward +Y.
    assert!(image.get_pixel(107, 68)[0] + 40 < image.get_pixel(107, 132)[0]);
}

#[test]
fn a_lost_device_is_an_error_and_a_new_one_draws_again() {
    let scene = shapes("{ sphere = 1 }");
    let shot = seen_by(&scene, flat_front(), [32, 32]);
    let fresh = || Snapshots::new(&Gpu::headless().unwrap());
    let mut doomed = fresh();
    let before = doomed.take(&shot, [32, 32]).unwrap();
    doomed.renderer.gpu().device.destroy();
    let other = shapes("{ sphere = 1 }");
    for shot in [&seen_by(&other, flat_front(), [32, 32]), &shot] {
        assert!(doomed.take(shot, [32, 32]).unwrap_err().message.contains("graphics driver failed"));
    }
    assert_eq!(fresh().take(&shot, [32, 32]).unwrap(), before);
}

#[test]
fn a_device_that_is_lost_just_before_the_panels_are_painted_is_an_error_too() {
    let (gpu, context, format) = (Gpu::headless().unwrap(), egui::Context::default(), wgpu::TextureFormat::Rgba8Unorm);
    let output = context.run_ui(Default::default(), |ui| _ = ui.label("panel"));
    let mut overlay = Overlay::new(&context, output.shapes, output.textures_delta);
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: Default::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let (mut painter, view) = (OverlayPainter::new(&gpu, format), texture.create_view(&Default::default()));
    gpu.device.destroy();
    assert!(painter.paint(&mut overlay, &view).unwrap_err().message.contains("device was lost"));
}
