//! The functions that expressions may call. There are no others.

use super::evaluate::{arithmetic, compare};
use super::value::Value;
use super::{BYTES_PER_WORK, FILE_WORK};
use super::{Expander, yaml};
use crate::Result;
use crate::error::bail;
use crate::rig::NoteKind;

type Function = fn(f64) -> f64;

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
    pub(super) fn function(&mut self, name: &str, arguments: &[Value], scope: usize) -> Result<Value> {
        let find = |table: &[(&str, Function)]| table.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
        let pair =
            |function: fn(f64, f64) -> f64| Ok(Value::Float(function(arguments[0].number()?, arguments[1].number()?)));
        match (find(&MATHS), find(&ROUNDINGS), arguments) {
            (Some(function), _, [x]) => return Ok(Value::Float(function(x.number()?))),
            (_, Some(function), [x]) => return Ok(Value::Int(function(x.clone().into_literal().number()?) as i64)),
            _ => {}
        }
        Ok(match (name, arguments) {
            ("atan2", [_, _]) => return pair(f64::atan2),
            ("pow", [_, _]) => return pair(f64::powf),
            ("hypot", [_, _]) => return pair(f64::hypot),
            ("copysign", [_, _]) => return pair(f64::copysign),
            ("log", [_, _]) => return pair(f64::log),
            ("fmod", [_, _]) => return pair(|x, y| x % y),
            ("round", [_, _]) => return pair(round_to_places),
            ("abs", [x]) => arithmetic(if x.number()? < 0.0 { "-" } else { "+" }, &Value::Int(0), x)?,
            ("float", [x]) => Value::Float(x.clone().into_literal().number()?),
            ("str", [x]) => Value::text(&x.to_string()),
            ("bool", [x]) => Value::Bool(x.is_true()),
            ("len", [x]) => Value::Int(x.items()?.len() as i64),
            ("list" | "tuple", [x]) => Value::list(x.items()?),
            ("reversed", [x]) => Value::list(x.items()?.into_iter().rev().collect()),
            ("enumerate", [x]) => pairs((0..).map(Value::Int).zip(x.items()?)),
            ("zip", [a, b]) => pairs(a.items()?.into_iter().zip(b.items()?)),
            ("sorted", [x]) => {
                let mut items = x.items()?;
                let number = |item: &Value| item.as_float().unwrap_or(0.0);
                items.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| a.to_string().cmp(&b.to_string())));
                Value::list(items)
            }
            ("sum", [x]) => x.items()?.iter().try_fold(Value::Int(0), |sum, item| arithmetic("+", &sum, item))?,
            ("any", [x]) => Value::Bool(x.items()?.iter().any(Value::is_true)),
            ("all", [x]) => Value::Bool(x.items()?.iter().all(Value::is_true)),
            ("min" | "max", [first, rest @ ..]) => {
                let items = if rest.is_empty() { first.items()? } else { arguments.to_vec() };
                let better = |best: Value, item: &Value| {
                    Ok::<_, crate::Error>(if compare(if name == "min" { "<" } else { ">" }, item, &best)? {
                        item.clone()
                    } else {
                        best
                    })
                };
                items.iter().try_fold(items.first().cloned().unwrap_or(Value::None), better)?
            }
            ("range", &[Value::Int(end)]) => return self.range(0, end, 1),
            ("range", &[Value::Int(start), Value::Int(end)]) => return self.range(start, end, 1),
            ("range", &[Value::Int(start), Value::Int(end), Value::Int(step)]) => return self.range(start, end, step),
            ("load_yaml", [Value::Text(file)]) => {
                let path = self.path(file);
                let text = self.context.read_text(&path)?;
                self.spend(FILE_WORK + text.len() / BYTES_PER_WORK)?;
                yaml::parse(&text, |expression| self.substitute(&format!("${{{expression}}}"), scope)?.number())
                    .map_err(|error| error.in_file(&path))?
            }
            ("abs_filename", [Value::Text(file)]) => self.absolute(&self.path(file)),
            ("dotify", [x]) => x.clone(),
            ("tokenize", [Value::Text(text)]) => {
                Value::list(text.split([',', ';', ' ']).filter(|word| !word.is_empty()).map(Value::text).collect())
            }
            ("arg" | "find" | "env" | "optenv", _) => {
                let line: Vec<String> = arguments.iter().map(Value::to_string).collect();
                let value = self.command(&format!("{name} {}", line.join(" ")), scope)?;
                if self.scopes_from(scope).any(|(_, scope)| scope.is_eval) { value.into_literal() } else { value }
            }
            ("message" | "warning" | "error" | "fatal", _) => {
                let said = crate::words::clipped(&arguments.iter().map(Value::to_string).collect::<Vec<_>>().join(" "));
                if name == "fatal" {
                    bail!("the file stops itself: {said}");
                }
                let kind = if name == "message" { NoteKind::Detail } else { NoteKind::Numbers };
                self.context.note_about(kind, "The file says", &said);
                Value::text("")
            }
            _ => bail!("there is no function `{name}` that takes {}", crate::words::count(arguments.len(), "argument")),
        })
    }

    fn range(&mut self, start: i64, end: i64, step: i64) -> Result<Value> {
        if step == 0 {
            bail!("a step cannot be zero");
        }
        let count = ((end as f64 - start as f64) / step as f64).ceil() as usize;
        self.spend(count.saturating_mul(4))?;
        Ok(Value::list(
            (0..count as i64).map(|index| Value::Int(start.wrapping_add(index.wrapping_mul(step)))).collect(),
        ))
    }
}

pub fn pairs(items: impl Iterator<Item = (Value, Value)>) -> Value {
    Value::list(items.map(|(a, b)| Value::list(vec![a, b])).collect())
}
