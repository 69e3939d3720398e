//! Euler angles in any of the six orders.

use glam::{DMat3, DQuat, DVec3};

use super::{Axis, nearest_turn};

/// Three different axes, as their rotations multiply from left to right: `zxy` is Rz·Rx·Ry.
/// Angles are always indexed by axis (x, y, z), whatever the order, and are in degrees.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EulerOrder([Axis; 3]);

impl EulerOrder {
    pub const XYZ: Self = Self(Axis::ALL);

    pub const ZYX: Self = Self([Axis::Z, Axis::Y, Axis::X]);

    /// The most usual in captured motion first.
    pub const ALL: [Self; 6] = {
        use Axis::{X, Y, Z};
        [Self([Z, X, Y]), Self::ZYX, Self::XYZ, Self([X, Z, Y]), Self([Y, X, Z]), Self([Y, Z, X])]
    };

    pub fn new(axes: &[Axis]) -> Option<Self> {
        let axes: [Axis; 3] = axes.try_into().ok()?;
        Axis::ALL.iter().all(|axis| axes.contains(axis)).then_some(Self(axes))
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let axes: Option<Vec<Axis>> = name.split_inclusive(|_| true).map(Axis::from_name).collect();
        Self::new(&axes?)
    }

    pub fn axes(self) -> [Axis; 3] {
        self.0
    }

    pub fn name(self) -> String {
        self.0.map(Axis::name).concat()
    }

    pub fn rotation(self, angles: DVec3) -> DQuat {
        let [a, b, c] = self.0.map(|axis| DQuat::from_axis_angle(axis.vector(), angles[axis.index()].to_radians()));
        a * b * c
    }

    /// Of all the angles that give `rotation`, those nearest to `near`.
    pub fn angles_near(self, rotation: DQuat, near: DVec3) -> DVec3 {
        let [i, j, k] = self.0.map(Axis::index);
        let parity = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let matrix = DMat3::from_quat(rotation);
        let last_axis = matrix.col(k);
        let cos_middle = last_axis[j].hypot(last_axis[k]);
        let middle = (parity * last_axis[i]).atan2(cos_middle);
        // In gimbal lock any first angle will do, so it stays where it was.
        let first = if cos_middle < 1e-9 { near[i].to_radians() } else { (-parity * last_axis[j]).atan2(last_axis[k]) };
        // Solving for the last angle from what remains keeps the triple accurate close to the lock too.
        let rest = DMat3::from_axis_angle(DVec3::AXES[i], -first) * matrix;
        let last = (parity * rest.col(i)[j]).atan2(rest.col(j)[j]);

        let branch = |first: f64, middle: f64, last: f64| {
            let mut angles = DVec3::ZERO;
            for (axis, degrees) in [(i, first), (j, middle), (k, last)] {
                angles[axis] = nearest_turn(degrees, near[axis]);
            }
            angles
        };
        let [first, middle, last] = [first, middle, last].map(f64::to_degrees);
        let (direct, flipped) = (branch(first, middle, last), branch(first + 180.0, 180.0 - middle, last + 180.0));
        if flipped.distance_squared(near) < direct.distance_squared(near) { flipped } else { direct }
    }
}
