//! The attributes of an element, with the defaults that it inherits.

use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::model::Model;
use crate::formats::text::scanner::Scanner;
use crate::formats::text::xml::Element;
use crate::math::{Axis, nearest_rotation};
use crate::{Error, Result, words};

const ROTATIONS: [&str; 5] = ["axisangle", "euler", "xyaxes", "zaxis", "quat"];

pub struct Attributes<'a> {
    pub model: &'a Model,
    /// The element, and then its defaults from the nearest class to the farthest.
    pub layers: Vec<&'a Element>,
}

impl<'a> Attributes<'a> {
    /// For an element that has no defaults.
    pub fn plain(model: &'a Model, element: &'a Element) -> Self {
        Self { model, layers: vec![element] }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.layers[0].error(message)
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.layers.iter().find_map(|layer| layer.get(name).filter(|text| !text.trim().is_empty()))
    }

    /// Each layer may give only the first few, and the rest stay as the one before it has them.
    pub fn numbers<const N: usize>(&self, name: &str, mut values: [f64; N]) -> Result<[f64; N]> {
        for layer in self.layers.iter().rev() {
            let own = list(layer, name)?;
            if own.len() > N {
                return Err(layer.error(format!("`{name}` takes {}, not {}", words::count(N, "number"), own.len())));
            }
            values[..own.len()].copy_from_slice(&own);
        }
        Ok(values)
    }

    /// All `N` from the nearest layer that has any.
    pub fn exactly<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>> {
        for layer in &self.layers {
            let own = list(layer, name)?;
            if !own.is_empty() {
                let message = format!("`{name}` takes {}, not {}", words::count(N, "number"), own.len());
                return own.try_into().map(Some).map_err(|_| layer.error(message));
            }
        }
        Ok(None)
    }

    pub fn number(&self, name: &str, usual: f64) -> Result<f64> {
        Ok(self.numbers(name, [usual])?[0])
    }

    pub fn vector(&self, name: &str, usual: DVec3) -> Result<DVec3> {
        Ok(self.exactly(name)?.map_or(usual, DVec3::from))
    }

    /// From `pos`, and any of the ways to write a rotation.
    pub fn placement(&self) -> Result<DAffine3> {
        Ok(DAffine3::from_rotation_translation(self.rotation()?, self.vector("pos", DVec3::ZERO)?))
    }

    fn rotation(&self) -> Result<DQuat> {
        let written = self.layers.iter().find_map(|layer| ROTATIONS.into_iter().find(|name| layer.get(name).is_some()));
        let Some(name) = written.filter(|name| self.get(name).is_some()) else { return Ok(DQuat::IDENTITY) };
        let unit = |vector: DVec3| vector.try_normalize().ok_or_else(|| self.error(format!("`{name}` cannot be zero")));
        Ok(match name {
            "axisangle" => {
                let [x, y, z, angle] = self.exactly(name)?.unwrap_or_default();
                DQuat::from_axis_angle(unit(DVec3::new(x, y, z))?, self.model.radians(angle))
            }
            "euler" => self.euler(self.vector(name, DVec3::ZERO)?)?,
            "xyaxes" => {
                let axes: [f64; 6] = self.exactly(name)?.unwrap_or_default();
                let [x, y] = [0, 3].map(|first| DVec3::from_slice(&axes[first..]));
                nearest_rotation(glam::DMat3::from_cols(x, y, unit(x.cross(y))?))
            }
            "zaxis" => turn_from_z(unit(self.vector(name, DVec3::Z)?)?),
            _ => self.quaternion(name)?,
        })
    }

    pub fn quaternion(&self, name: &str) -> Result<DQuat> {
        let [w, x, y, z] = self.exactly(name)?.unwrap_or([1.0, 0.0, 0.0, 0.0]);
        let unit = DVec4::new(x, y, z, w).try_normalize();
        unit.map(DQuat::from_vec4).ok_or_else(|| self.error(format!("`{name}` cannot be zero")))
    }

    /// In the compiler's sequence, lower-case letters are axes that move, and capitals are fixed ones.
    pub fn euler(&self, angles: DVec3) -> Result<DQuat> {
        let sequence = self.model.setting("eulerseq").unwrap_or("xyz");
        let axes: Vec<Axis> =
            sequence.chars().filter_map(|letter| Axis::from_name(&letter.to_ascii_lowercase().to_string())).collect();
        if axes.len() != 3 || sequence.len() != 3 {
            return Err(
                self.error(format!("`eulerseq` must be three of x, y and z, not `{}`", words::clipped(sequence)))
            );
        }
        let mut rotation = DQuat::IDENTITY;
        for ((letter, axis), angle) in sequence.chars().zip(axes).zip(angles.to_array()) {
            let turn = DQuat::from_axis_angle(axis.vector(), self.model.radians(angle));
            rotation = if letter.is_ascii_lowercase() { rotation * turn } else { turn * rotation };
        }
        Ok(rotation)
    }
}

/// The shortest turn that takes z to a unit vector. For −z, MuJoCo's is about x.
pub fn turn_from_z(direction: DVec3) -> DQuat {
    const LEAST_SINE: f64 = 1e-10;
    let across = DVec3::Z.cross(direction);
    let axis = if across.length() < LEAST_SINE { DVec3::X } else { across.normalize() };
    DQuat::from_axis_angle(axis, across.length().atan2(direction.z))
}

/// However many numbers an attribute has.
pub fn list(element: &Element, name: &str) -> Result<Vec<f64>> {
    let text = element.get(name).unwrap_or_default();
    let mut scanner = Scanner::new(text);
    let numbers = std::iter::from_fn(|| scanner.number()).collect();
    if !scanner.at_end() {
        return Err(element.error(format!("`{name}` must be finite numbers, not `{}`", words::clipped(text))));
    }
    Ok(numbers)
}
