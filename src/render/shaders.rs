//! The WGSL files, and which of them make up each shader.

const FRAME: &str = include_str!("../../shaders/frame.wgsl");
const LIGHT: &str = include_str!("../../shaders/light.wgsl");
pub(crate) const FIGURE: &str = include_str!("../../shaders/figure.wgsl");
const MATERIAL: &str = include_str!("../../shaders/material.wgsl");
pub(crate) const MESH: &str = include_str!("../../shaders/mesh.wgsl");
const GROUND: &str = include_str!("../../shaders/ground.wgsl");
const IMAGE: &str = include_str!("../../shaders/image.wgsl");

/// One shader module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shader {
    /// Shapes and bones.
    Primitives,
    /// Meshes and their materials.
    Meshes,
    /// The grid, and the shadows on it.
    Ground,
    /// Blurring and copying.
    Image,
}

impl Shader {
    /// Every one that the renderer has.
    pub const ALL: [Self; 4] = [Self::Primitives, Self::Meshes, Self::Ground, Self::Image];

    /// Its whole text.
    pub fn source(self) -> String {
        match self {
            Self::Primitives => [FRAME, LIGHT, FIGURE].concat(),
            Self::Meshes => [FRAME, LIGHT, FIGURE, MATERIAL, MESH].concat(),
            Self::Ground => GROUND.into(),
            Self::Image => IMAGE.into(),
        }
    }
}
