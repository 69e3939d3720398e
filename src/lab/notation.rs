//! How matrices are written, on screen and in other languages.

use glam::{DMat4, DVec3};

use crate::math::{Axis, Factor, Transform, rows};
use crate::words::number;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Notation {
    /// `p' = p M`: each matrix is transposed, and each product reversed.
    pub row_vectors: bool,
    pub radians: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Glam,
    Glm,
    NumPy,
    Latex,
}

impl Dialect {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Glam, "glam"), (Self::Glm, "GLM"), (Self::NumPy, "NumPy"), (Self::Latex, "LaTeX")];
}

impl Notation {
    pub fn rows(self, matrix: DMat4) -> [[f64; 4]; 4] {
        rows(if self.row_vectors { matrix.transpose() } else { matrix })
    }

    /// The factors of a product, given for column vectors, in the order in which they are written.
    pub fn in_order<T>(self, factors: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut factors: Vec<T> = factors.into_iter().collect();
        if self.row_vectors {
            factors.reverse();
        }
        factors
    }

    pub fn product(self, names: &[&str]) -> String {
        self.in_order(names.iter().copied()).join(" · ")
    }

    /// Such as `Rz(45°)`. A turn about −y reads better as a negative one about y.
    pub fn label(self, transform: &Transform) -> String {
        match *transform {
            Transform::Rotate { axis, degrees } if Axis::of(-axis).is_some() => {
                Transform::Rotate { axis: -axis, degrees: -degrees }.label(self.radians)
            }
            _ => transform.label(self.radians),
        }
    }

    /// The labels of a product's factors. If they all keep to the xy plane, z is left out, as in `T(1, 1)`.
    pub fn terms(self, transforms: &[Transform]) -> Vec<String> {
        let keeps_to_plane = |transform: &Transform| {
            let matrix = transform.matrix();
            matrix.col(2) == DVec3::Z.extend(0.0) && matrix.row(2) == DVec3::Z.extend(0.0)
        };
        let is_flat = transforms.iter().all(keeps_to_plane);
        let term = |transform: &Transform| match transform {
            Transform::Translate(by) if is_flat => format!("T({}, {})", number(by.x, 3), number(by.y, 3)),
            Transform::Scale(by) if is_flat => format!("S({}, {})", number(by.x, 3), number(by.y, 3)),
            _ => self.label(transform),
        };
        transforms.iter().map(term).collect()
    }

    pub fn angle(self, degrees: f64) -> String {
        if self.radians { number(degrees.to_radians(), 3) } else { number(degrees, 1) + "°" }
    }

    /// An expression for the product of `factors`. glam and GLM multiply columns, whatever the notation on screen.
    pub fn code(self, factors: &[Factor], dialect: Dialect) -> String {
        let notation = if matches!(dialect, Dialect::Glam | Dialect::Glm) { Self::default() } else { self };
        let terms = notation.in_order(factors).into_iter().map(|factor| notation.term(factor, dialect));
        let terms: Vec<String> = terms.collect();
        match dialect {
            Dialect::Glam | Dialect::Glm => terms.join("\n*\n"),
            Dialect::NumPy => format!("(\n{}\n)", terms.join("\n@\n")),
            Dialect::Latex => terms.join("\n"),
        }
    }

    fn term(self, factor: &Factor, dialect: Dialect) -> String {
        // A name from a file must stay inside its comment. In C++ a backslash would carry the comment on.
        let label: String = factor.label.chars().map(|c| if c.is_control() || c == '\\' { ' ' } else { c }).collect();
        let (columns, rows) = (factor.matrix.to_cols_array_2d(), self.rows(factor.matrix));
        match dialect {
            Dialect::Glam => {
                let lines =
                    written(columns, ", ", |value| format!("{:?}", value as f32)).map(|line| format!("    [{line}],"));
                format!("// {label}\nglam::Mat4::from_cols_array_2d(&[\n{}\n])", lines.join("\n"))
            }
            Dialect::Glm => {
                let lines = written(columns, ", ", |value| format!("{:?}f", value as f32));
                format!("// {label}\nglm::mat4(\n    {})", lines.join(",\n    "))
            }
            Dialect::NumPy => {
                let lines = written(rows, ", ", |value| format!("{value:?}")).map(|line| format!("    [{line}],"));
                format!("# {label}\nnp.array([\n{}\n])", lines.join("\n"))
            }
            Dialect::Latex => {
                let lines = written(rows, " & ", |value| number(value, 4));
                format!("% {label}\n\\begin{{bmatrix}}\n  {}\n\\end{{bmatrix}}", lines.join(" \\\\\n  "))
            }
        }
    }
}

/// Each row or column as a line of text. Adding 0 takes the sign off a negative zero.
fn written(lines: [[f64; 4]; 4], separator: &str, entry: impl Fn(f64) -> String) -> [String; 4] {
    lines.map(|line| line.map(|value| entry(value + 0.0)).join(separator))
}
