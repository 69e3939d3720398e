//! Euler angles in any of the six orders.

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::{Axis, nearest_turn};

/// Where the cosine of the middle angle is below this, the first and the last axis coincide.
const GIMBAL_LOCK: f64 = 1e-9;

/// Three different axes, as their rotations multiply from left to right: `zxy` is Rz·Rx·Ry.
/// Angles are always indexed by axis (x, y, z), whatever the order, and are in degrees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct EulerOrder([Axis; 3]);

impl EulerOrder {
    /// Rx·Ry·Rz, which turns a point about z first.
    pub const XYZ: Self = Self(Axis::ALL);

    /// Rz·Ry·Rx, which is roll, pitch and yaw about fixed axes.
    pub const ZYX: Self = Self([Axis::Z, Axis::Y, Axis::X]);

    /// All six, with the most usual in captured motion first.
    pub const ALL: [Self; 6] = {
        use Axis::{X, Y, Z};
        [Self([Z, X, Y]), Self::ZYX, Self::XYZ, Self([X, Z, Y]), Self([Y, X, Z]), Self([Y, Z, X])]
    };

    /// `None` unless `axes` has each axis exactly once.
    pub fn new(axes: &[Axis]) -> Option<Self> {
        let axes: [Axis; 3] = axes.try_into().ok()?;
        if Axis::ALL.iter().all(|axis| axes.contains(axis)) { Some(Self(axes)) } else { None }
    }

    /// Reads three letters such as `zxy`, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        let axes: Option<Vec<Axis>> = name.chars().map(|letter| Axis::from_name(&letter.to_string())).collect();
        Self::new(&axes?)
    }

    /// From the leftmost rotation of the product to the rightmost.
    pub fn axes(self) -> [Axis; 3] {
        self.0
    }

    /// Three lower-case letters, as [`from_name`](Self::from_name) reads them.
    pub fn name(self) -> String {
        self.0.map(Axis::name).concat()
    }

    /// The unit quaternion of `angles`, which are the degrees about x, y and z.
    pub fn rotation(self, angles: DVec3) -> DQuat {
        // The product of the three quaternions, written out. Most of its terms are 0.
        let (i, j, k) = (self.0[0].index(), self.0[1].index(), self.0[2].index());
        let half = angles.to_array().map(|degrees| degrees.to_radians() / 2.0);
        let ((s1, c1), (s2, c2), (s3, c3)) = (half[i].sin_cos(), half[j].sin_cos(), half[k].sin_cos());
        let parity = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let mut parts = [0.0, 0.0, 0.0, c1 * c2 * c3 - parity * s1 * s2 * s3];
        parts[i] = s1 * c2 * c3 + parity * c1 * s2 * s3;
        parts[j] = c1 * s2 * c3 - parity * s1 * c2 * s3;
        parts[k] = c1 * c2 * s3 + parity * s1 * s2 * c3;
        DQuat::from_array(parts)
    }

    /// Of all the angles that give the unit quaternion `rotation`, those nearest to `near`.
    pub fn angles_near(self, rotation: DQuat, near: DVec3) -> DVec3 {
        let [first, middle, last] = self.principal_angles(rotation, near[self.0[0].index()]);
        // Each rotation has two sets of angles, apart from whole turns.
        let direct = self.by_axis_near([first, middle, last], near);
        let flipped = self.by_axis_near([first + 180.0, 180.0 - middle, last + 180.0], near);
        if flipped.distance_squared(near) < direct.distance_squared(near) { flipped } else { direct }
    }

    /// The degrees in the order of the product, with the middle one within ±90. In gimbal lock any first angle will
    /// do, so it is `first_if_locked`.
    fn principal_angles(self, rotation: DQuat, first_if_locked: f64) -> [f64; 3] {
        let [i, j, k] = self.0.map(Axis::index);
        let parity = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let matrix = DMat3::from_quat(rotation);
        let last_axis = matrix.col(k);
        let cos_middle = last_axis[j].hypot(last_axis[k]);
        let middle = (parity * last_axis[i]).atan2(cos_middle);
        let first = if cos_middle < GIMBAL_LOCK {
            first_if_locked.to_radians()
        } else {
            (-parity * last_axis[j]).atan2(last_axis[k])
        };
        // Solving for the last angle from what remains keeps the triple accurate close to the lock too.
        let remaining = DMat3::from_axis_angle(DVec3::AXES[i], -first) * matrix;
        let last = (parity * remaining.col(i)[j]).atan2(remaining.col(j)[j]);
        [first, middle, last].map(f64::to_degrees)
    }

    /// Degrees in the order of the product, put in the order of the axes and moved by whole turns toward `near`.
    fn by_axis_near(self, in_order: [f64; 3], near: DVec3) -> DVec3 {
        let mut angles = DVec3::ZERO;
        for (axis, degrees) in self.0.into_iter().zip(in_order) {
            angles[axis.index()] = nearest_turn(degrees, near[axis.index()]);
        }
        angles
    }
}
