//! Sentences that several readers put in the load report. The same words make one note.

pub const TOO_MANY_WEIGHTS: &str =
    "Some vertices follow more than eight bones, and their lightest weights are left out.";
pub const NO_VERTEX_COLORS: &str = "Vertex colours are left out.";
pub const ONLY_BASE_COLORS: &str = "Materials show only their base colours. Glow and other maps are left out.";
