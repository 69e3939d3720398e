//! Lines of the shaders that are compiled in, quoted with the values that they work on.

use glam::Affine3A;

use crate::render::{FIGURE_SHADER, MESH_SHADER};

const SOURCES: [(&str, &str); 2] = [("figure.wgsl", FIGURE_SHADER), ("mesh.wgsl", MESH_SHADER)];

#[derive(Debug, Clone, PartialEq)]
pub enum ShaderValue {
    Index(usize),
    /// A number or a vector.
    Floats(Vec<f32>),
    /// A `mat4x3f`, which is an affine matrix without its last row.
    Matrix(Affine3A),
}

impl ShaderValue {
    pub(super) fn floats<const N: usize>(vector: impl Into<[f32; N]>) -> Self {
        Self::Floats(vector.into().to_vec())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ShaderLine {
    pub file: &'static str,
    /// From 1.
    pub number: usize,
    pub code: &'static str,
    /// What it is for.
    pub meaning: String,
    /// By their names in the shader: some that it reads, and last the one that it makes.
    pub values: Vec<(&'static str, ShaderValue)>,
}

/// The first line of a function that begins with `start`. The text comes from the shader itself, so it cannot drift.
pub(super) fn quote(
    function: &str,
    start: &str,
    meaning: impl Into<String>,
    values: Vec<(&'static str, ShaderValue)>,
) -> Option<ShaderLine> {
    let signature = format!("fn {function}(");
    for (file, source) in SOURCES {
        let from_signature = source.lines().enumerate().skip_while(|(_, line)| !line.starts_with(&signature));
        let mut body = from_signature.take_while(|&(_, line)| line != "}");
        if let Some((index, line)) = body.find(|(_, line)| line.trim_start().starts_with(start)) {
            return Some(ShaderLine { file, number: index + 1, code: line.trim(), meaning: meaning.into(), values });
        }
    }
    None
}
