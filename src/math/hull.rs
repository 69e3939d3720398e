//! Convex hulls.

use glam::{DVec2, DVec3, Vec3};

/// Neighbours are about 14° apart.
const DIRECTIONS: usize = 200;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The points that are farthest in each of many directions.
pub fn outermost(points: impl Iterator<Item = Vec3> + Clone) -> Vec<DVec3> {
    let size = points.clone().fold(Vec3::MIN, Vec3::max) - points.clone().fold(Vec3::MAX, Vec3::min);
    // A Fibonacci spiral, stretched so that a long shape gets as many corners on its sides as a round one.
    let spiral = (0..DIRECTIONS).map(|index| {
        let z = 1.0 - (2 * index + 1) as f32 / DIRECTIONS as f32;
        let direction = (glam::Vec2::from_angle(GOLDEN_ANGLE * index as f32) * (1.0 - z * z).sqrt()).extend(z);
        direction / size.max(Vec3::splat(1e-3 * size.max_element()))
    });
    let directions: Vec<Vec3> = spiral.chain(Vec3::AXES).chain(Vec3::AXES.map(|axis| -axis)).collect();
    let [xs, ys, zs]: [Vec<f32>; 3] = [0, 1, 2].map(|axis| directions.iter().map(|way| way[axis]).collect());
    let (mut reaches, mut winners) = (vec![f32::MIN; directions.len()], vec![0_u32; directions.len()]);
    let points: Vec<Vec3> = points.collect();
    for (index, point) in (0..).zip(&points) {
        for ((reach, winner), ((x, y), z)) in reaches.iter_mut().zip(&mut winners).zip(xs.iter().zip(&ys).zip(&zs)) {
            let own = point.x * x + point.y * y + point.z * z;
            // With no branch, this runs on SIMD.
            (*reach, *winner) = if own > *reach { (own, index) } else { (*reach, *winner) };
        }
    }
    winners.sort_unstable();
    winners.dedup();
    winners.into_iter().filter_map(|index| points.get(index as usize)).map(|point| point.as_dvec3()).collect()
}

/// The corners of the hull of some points, anticlockwise.
pub fn polygon_around(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    // The lower half from left to right, and then the upper one back.
    let mut polygon = Vec::new();
    for _ in 0..2 {
        let mut half: Vec<DVec2> = Vec::new();
        for &point in &points {
            while let [.., a, b] = half[..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                half.pop();
            }
            half.push(point);
        }
        half.pop();
        polygon.append(&mut half);
        points.reverse();
    }
    polygon
}

/// From a point to such a polygon, or 0 inside it.
pub fn distance_outside(polygon: &[DVec2], point: DVec2) -> f64 {
    let (mut nearest, mut is_inside) = (f64::INFINITY, polygon.len() > 2);
    for (index, &start) in polygon.iter().enumerate() {
        let edge = polygon[(index + 1) % polygon.len()] - start;
        let share = ((point - start).dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        nearest = nearest.min(point.distance(start + share * edge));
        is_inside &= edge.perp_dot(point - start) >= 0.0;
    }
    if is_inside { 0.0 } else { nearest }
}
