//! Sentences that several readers put in the load report. The same words make one note.

pub const TOO_MANY_WEIGHTS: &str =
    "Some vertices follow more than eight bones, and their lightest weights are left out.";
pub const SECOND_UV_SET: &str = "Maps that use a second set of texture coordinates are left out.";
