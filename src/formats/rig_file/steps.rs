//! A list of steps, and the joints that it declares.

use glam::{DAffine3, DMat3, DVec3};

use crate::Result;
use crate::formats::toml_files::fields::Field;
use crate::math::{self, Axis, EulerOrder, Transform};
use crate::rig::{Drive, Joint, JointKind, Step};

const KINDS: [&str; 9] = ["translate", "rotate", "scale", "shear", "reflect", "matrix", "hinge", "slide", "ball"];
const OPTIONS: [&str; 7] = ["axis", "about", "order", "min", "max", "value", "follows"];

pub struct DeclaredJoint<'a> {
    pub joint: Joint,
    pub place: Field<'a>,
    pub follows: Option<DeclaredFollows<'a>>,
}

pub struct DeclaredFollows<'a> {
    pub leader: Field<'a>,
    pub times: f64,
    pub plus: f64,
}

/// Steps refer to joints by their position in `joints`.
#[derive(Default)]
pub struct Steps<'a> {
    pub steps: Vec<Step>,
    pub joints: Vec<DeclaredJoint<'a>>,
}

impl<'a> Steps<'a> {
    /// Reads the `steps` of a node or a shape.
    pub fn read(owner: Field<'a>) -> Result<Self> {
        let mut steps = Self::default();
        for table in owner.list("steps")? {
            let step = steps.read_step(table)?;
            match table.optional("about", Field::vector)? {
                Some(pivot) => {
                    let [there, back] = [pivot, -pivot].map(|offset| Step::Fixed(Transform::Translate(offset)));
                    steps.steps.extend([there, step, back]);
                }
                None => steps.steps.push(step),
            }
        }
        // A rig may hold a million of these at once.
        steps.steps.shrink_to_fit();
        steps.joints.shrink_to_fit();
        Ok(steps)
    }

    fn read_step(&mut self, table: Field<'a>) -> Result<Step> {
        let kind = table.kind("step", &KINDS, &OPTIONS)?;
        let options = options_of(kind.key);
        if let Some(extra) = table.entries()?.find(|entry| entry.key != kind.key && !options.contains(&entry.key)) {
            return Err(extra.key_error(format!("a `{}` step takes no key `{}`", kind.key, extra.key)));
        }
        let axis = || direction(&table.need("axis")?);
        Ok(match kind.key {
            "translate" => Step::Fixed(Transform::Translate(kind.vector()?)),
            "rotate" => Step::Fixed(Transform::Rotate { axis: axis()?, degrees: kind.number()? }),
            "scale" => Step::Fixed(Transform::Scale(kind.number_or_vector()?)),
            "shear" => Step::Fixed(Transform::Shear(shear(kind)?)),
            "reflect" => Step::Fixed(Transform::Reflect(direction(&kind)?)),
            "matrix" => Step::Fixed(Transform::Matrix(matrix(kind)?)),
            "hinge" => Step::Driven(Drive::Hinge { joint: self.single(table, kind, JointKind::Hinge)?, axis: axis()? }),
            "slide" => Step::Driven(Drive::Slide { joint: self.single(table, kind, JointKind::Slide)?, axis: axis()? }),
            _ => Step::Driven(self.ball(table, kind)?),
        })
    }

    fn single(&mut self, table: Field<'a>, name: Field<'a>, kind: JointKind) -> Result<usize> {
        let joint = Joint {
            min: table.optional("min", Field::number)?,
            max: table.optional("max", Field::number)?,
            rest: table.optional("value", Field::number)?.unwrap_or(0.0),
            ..Joint::new(name.name()?, kind)
        };
        let follows = table.optional("follows", |follows| {
            Ok(DeclaredFollows {
                leader: follows.only(&["joint", "times", "plus"])?.need("joint")?,
                times: follows.optional("times", Field::moderate)?.unwrap_or(1.0),
                plus: follows.optional("plus", Field::moderate)?.unwrap_or(0.0),
            })
        })?;
        self.joints.push(DeclaredJoint { joint, place: name, follows });
        Ok(self.joints.len() - 1)
    }

    fn ball(&mut self, table: Field<'a>, name: Field<'a>) -> Result<Drive> {
        let order = table.optional("order", |order| {
            EulerOrder::from_name(order.text()?).ok_or_else(|| order.expected("the letters x, y and z, once each"))
        })?;
        let triple = |key| table.optional(key, Field::number_or_vector);
        let min = triple("min")?;
        let max = triple("max")?;
        let rest = triple("value")?;
        for axis in Axis::ALL {
            let of = |triple: Option<DVec3>| triple.map(|triple| triple[axis.index()]);
            let plain = Joint::new(format!("{}.{}", name.name()?, axis.name()), JointKind::Ball);
            let joint = Joint { min: of(min), max: of(max), rest: of(rest).unwrap_or(0.0), ..plain };
            self.joints.push(DeclaredJoint { joint, place: name, follows: None });
        }
        Ok(Drive::Ball { first: self.joints.len() - 3, order: order.unwrap_or(EulerOrder::XYZ) })
    }
}

/// The keys that a kind of step may have besides its own.
pub fn options_of(kind: &str) -> &'static [&'static str] {
    match kind {
        "rotate" => &["axis", "about"],
        "scale" => &["about"],
        "hinge" => &["axis", "about", "min", "max", "value", "follows"],
        "slide" => &["axis", "min", "max", "value", "follows"],
        "ball" => &["order", "min", "max", "value"],
        _ => &[],
    }
}

fn direction(field: &Field) -> Result<DVec3> {
    let unit = if field.is_list() {
        let vector = field.vector()?;
        // Dividing first keeps the squares of very small and very large vectors in range.
        (vector / vector.abs().max_element()).try_normalize()
    } else {
        field.text().ok().and_then(Axis::from_name).map(Axis::vector)
    };
    unit.ok_or_else(|| field.expected("\"x\", \"y\", \"z\" or a vector of any length but 0"))
}

fn shear(table: Field) -> Result<DMat3> {
    let mut matrix = DMat3::IDENTITY;
    for entry in table.only(&["xy", "xz", "yx", "yz", "zx", "zy"])?.entries()? {
        let [row, column] = [0, 1].map(|letter| usize::from(entry.key.as_bytes()[letter] - b'x'));
        matrix.col_mut(column)[row] = entry.number()?;
    }
    Ok(matrix)
}

fn matrix(field: Field) -> Result<DAffine3> {
    const FORM: &str = "three rows of four numbers, or four rows whose last is [0, 0, 0, 1]";
    let rows: Vec<[f64; 4]> = field.items()?.iter().map(|row| row.numbers(FORM)).collect::<Result<_>>()?;
    match rows[..] {
        [a, b, c] | [a, b, c, [0.0, 0.0, 0.0, 1.0]] => {
            Ok(DAffine3::from_mat4(math::from_rows([a, b, c, [0.0, 0.0, 0.0, 1.0]])))
        }
        _ => Err(field.expected(FORM)),
    }
}
