//! The functions that expressions may call. There are no others.

use super::operators::{arithmetic, compare};
use super::value::Value;
use super::{BYTES_PER_WORK, Expander, FILE_WORK, yaml};
use crate::error::bail;
use crate::rig::NoteKind;
use crate::{Result, words};

type Function = fn(f64) -> f64;
type FunctionOfTwo = fn(f64, f64) -> f64;

/// An item of a `range` takes memory too, so it costs several times the work of a term.
const WORK_PER_RANGE_ITEM: usize = 4;

const MATHS: [(&str, Function); 17] = [
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("log", f64::ln),
    ("log10", f64::log10),
    ("log2", f64::log2),
    ("fabs", f64::abs),
    ("radians", f64::to_radians),
    ("degrees", f64::to_degrees),
];
const MATHS_OF_TWO: [(&str, FunctionOfTwo); 7] = [
    ("atan2", f64::atan2),
    ("pow", f64::powf),
    ("hypot", f64::hypot),
    ("copysign", f64::copysign),
    ("log", f64::log),
    ("fmod", |x, y| x % y),
    ("round", round_to_places),
];
const ROUNDINGS: [(&str, Function); 5] = [
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("trunc", f64::trunc),
    ("int", f64::trunc),
    ("round", f64::round_ties_even),
];

/// As Python does, by the number's exact value. Scaling it first would round twice, and make 0.15 into 0.2.
fn round_to_places(x: f64, places: f64) -> f64 {
    const MOST_PLACES: f64 = 400.0;
    if places < 0.0 {
        let step = 10_f64.powf(-places);
        return (x / step).round_ties_even() * step;
    }
    format!("{x:.*}", places.min(MOST_PLACES) as usize).parse().unwrap_or(x)
}

impl Expander<'_> {
    /// Those that need the expansion's files, arguments or report are here, and the others in [`pure_function`].
    pub(super) fn function(&mut self, name: &str, arguments: &[Value], scope: usize) -> Result<Value> {
        match (name, arguments) {
            ("range", &[Value::Int(end)]) => self.range(0, end, 1),
            ("range", &[Value::Int(start), Value::Int(end)]) => self.range(start, end, 1),
            ("range", &[Value::Int(start), Value::Int(end), Value::Int(step)]) => self.range(start, end, step),
            ("load_yaml", [Value::Text(file)]) => self.nested(|this| this.load_yaml(file, scope)),
            ("abs_filename", [Value::Text(file)]) => Ok(self.absolute(&self.path(file))),
            ("arg" | "find" | "env" | "optenv", _) => {
                let value = self.command(&format!("{name} {}", joined(arguments)), scope)?;
                let is_in_eval = self.scopes_from(scope).any(|(_, scope)| scope.is_eval);
                Ok(if is_in_eval { value.into_literal() } else { value })
            }
            ("fatal", _) => bail!("the file stops itself: {}", words::clipped(&joined(arguments))),
            ("message" | "warning" | "error", _) => {
                let kind = if name == "message" { NoteKind::Detail } else { NoteKind::Numbers };
                self.context.note_about(kind, "The file says", &words::clipped(&joined(arguments)));
                Ok(Value::text(""))
            }
            _ => pure_function(name, arguments),
        }
    }

    fn load_yaml(&mut self, file: &str, scope: usize) -> Result<Value> {
        let path = self.path(file);
        let text = self.context.read_text(&path)?;
        self.spend(FILE_WORK + text.len() / BYTES_PER_WORK)?;
        let evaluate = |expression: &str| self.substitute(&format!("${{{expression}}}"), scope)?.number();
        yaml::parse(&text, evaluate).map_err(|error| error.in_file(&path))
    }

    fn range(&mut self, start: i64, end: i64, step: i64) -> Result<Value> {
        if step == 0 {
            bail!("a step cannot be zero");
        }
        let count = ((end as f64 - start as f64) / step as f64).ceil() as usize;
        self.spend(count.saturating_mul(WORK_PER_RANGE_ITEM))?;
        Ok(Value::list(
            (0..count as i64).map(|index| Value::Int(start.wrapping_add(index.wrapping_mul(step)))).collect(),
        ))
    }
}

fn joined(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
}

fn find<F: Copy>(table: &[(&str, F)], name: &str) -> Option<F> {
    table.iter().find(|(own, _)| *own == name).map(|&(_, function)| function)
}

fn pure_function(name: &str, arguments: &[Value]) -> Result<Value> {
    if let ([x], Some(function)) = (arguments, find(&MATHS, name)) {
        return Ok(Value::Float(function(x.number()?)));
    }
    if let ([x], Some(function)) = (arguments, find(&ROUNDINGS, name)) {
        return Ok(Value::Int(function(x.clone().into_literal().number()?) as i64));
    }
    if let ([x, y], Some(function)) = (arguments, find(&MATHS_OF_TWO, name)) {
        return Ok(Value::Float(function(x.number()?, y.number()?)));
    }
    Ok(match (name, arguments) {
        ("abs", [x]) => arithmetic(if x.number()? < 0.0 { "-" } else { "+" }, &Value::Int(0), x)?,
        ("float", [x]) => Value::Float(x.clone().into_literal().number()?),
        ("str", [x]) => Value::text(&x.to_string()),
        ("bool", [x]) => Value::Bool(x.is_true()),
        ("len", [x]) => Value::Int(x.items()?.len() as i64),
        ("list" | "tuple", [x]) => Value::list(x.items()?),
        ("reversed", [x]) => Value::list(x.items()?.into_iter().rev().collect()),
        ("enumerate", [x]) => pairs((0..).map(Value::Int).zip(x.items()?)),
        ("zip", [a, b]) => pairs(a.items()?.into_iter().zip(b.items()?)),
        ("sorted", [x]) => sorted(x.items()?),
        ("sum", [x]) => x.items()?.iter().try_fold(Value::Int(0), |sum, item| arithmetic("+", &sum, item))?,
        ("any", [x]) => Value::Bool(x.items()?.iter().any(Value::is_true)),
        ("all", [x]) => Value::Bool(x.items()?.iter().all(Value::is_true)),
        ("min", [x]) => extreme("<", &x.items()?)?,
        ("max", [x]) => extreme(">", &x.items()?)?,
        ("min", [_, ..]) => extreme("<", arguments)?,
        ("max", [_, ..]) => extreme(">", arguments)?,
        ("dotify", [x]) => x.clone(),
        ("tokenize", [Value::Text(text)]) => {
            Value::list(text.split([',', ';', ' ']).filter(|word| !word.is_empty()).map(Value::text).collect())
        }
        _ => bail!("there is no function `{name}` that takes {}", words::count(arguments.len(), "argument")),
    })
}

/// Numbers by their values, and anything else by its text.
fn sorted(mut items: Vec<Value>) -> Value {
    let number = |item: &Value| item.as_float().unwrap_or(0.0);
    items.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| a.to_string().cmp(&b.to_string())));
    Value::list(items)
}

/// The first item that no other beats by `operator`.
fn extreme(operator: &str, items: &[Value]) -> Result<Value> {
    let Some(mut best) = items.first() else { return Ok(Value::None) };
    for item in items {
        if compare(operator, item, best)? {
            best = item;
        }
    }
    Ok(best.clone())
}

pub fn pairs(items: impl Iterator<Item = (Value, Value)>) -> Value {
    Value::list(items.map(|(a, b)| Value::list(vec![a, b])).collect())
}
