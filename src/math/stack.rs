//! The matrix stack of classic graphics programs.

use glam::DMat4;

/// A current matrix, and copies of it saved by [`push`](Self::push).
///
/// ```
/// use skelview::glam::{DMat4, DVec3};
/// use skelview::math::MatrixStack;
///
/// let mut stack = MatrixStack::new();
/// stack.multiply(DMat4::from_translation(DVec3::X));
/// stack.push();
/// stack.multiply(DMat4::from_scale(DVec3::splat(2.0)));
/// assert_eq!(stack.current().transform_point3(DVec3::Y), DVec3::new(1.0, 2.0, 0.0));
/// stack.pop();
/// assert_eq!(stack.current(), DMat4::from_translation(DVec3::X));
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MatrixStack {
    current: DMat4,
    saved: Vec<DMat4>,
}

impl MatrixStack {
    /// An empty stack whose current matrix is the identity.
    pub fn new() -> Self {
        Self::default()
    }

    /// The product of all that has been multiplied in and not popped.
    pub fn current(&self) -> DMat4 {
        self.current
    }

    /// The saved matrices, oldest first.
    pub fn saved(&self) -> &[DMat4] {
        &self.saved
    }

    /// Saves a copy of the current matrix, which stays as it is.
    pub fn push(&mut self) {
        self.saved.push(self.current);
    }

    /// Restores the last saved matrix and returns it. With nothing saved, nothing changes.
    pub fn pop(&mut self) -> Option<DMat4> {
        self.current = self.saved.pop()?;
        Some(self.current)
    }

    /// Replaces the current matrix with the identity. The saved ones stay.
    pub fn load_identity(&mut self) {
        self.load(DMat4::IDENTITY);
    }

    /// Replaces the current matrix. The saved ones stay.
    pub fn load(&mut self, matrix: DMat4) {
        self.current = matrix;
    }

    /// Multiplies on the right: `current = current · matrix`.
    pub fn multiply(&mut self, matrix: DMat4) {
        self.current *= matrix;
    }
}
