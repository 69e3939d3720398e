//! Finds the motion in a file's dicts and lists, by the keys that each project uses and then by trying the rest.

use super::layouts::Layout;
use super::parameters::{self, Parameters};
use super::shapes::{Expectation, interpret, interpret_takes};
use super::{Found, Takes};
use crate::error::bail;
use crate::formats::python::{Array, Data};
use crate::limits::MAX_FILES;
use crate::math::SignedAxis;
use crate::words::{clipped, list};
use crate::{Error, ErrorKind, Result};

/// The keys under which positions are kept, the best first. What is under one of them may have any layout.
const POSITION_KEYS: [&str; 14] = [
    "motion",
    "positions",
    "positions_3d",
    "joint_positions",
    "joints",
    "joints3d",
    "joints_3d",
    "keypoints3d_optim",
    "keypoints3d",
    "keypoints_3d",
    "reconstruction",
    "keypoints",
    "positions_2d",
    "arr_0",
];
const RATE_KEYS: [&str; 6] = ["mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate", "frequency"];
const LENGTH_KEYS: [&str; 4] = ["lengths", "length", "m_lengths", "m_length"];
const TEXT_KEYS: [&str; 4] = ["text", "texts", "caption", "captions"];
/// Keys that show whose file it is, with its up axis and its rate.
const SOURCES: [(&str, &str, SignedAxis, Option<f64>); 5] = [
    ("smpl_params_global", "GVHMR", SignedAxis::Y, None),
    ("pose_world", "WHAM", SignedAxis::Y, None),
    ("smpl_poses", "AIST++", SignedAxis::Y, Some(60.0)),
    ("keypoints3d_optim", "AIST++", SignedAxis::Y, Some(60.0)),
    ("skel_body0", "NTU RGB+D", SignedAxis::Y, None),
];

pub fn is_known_key(key: &str) -> bool {
    parameters::is_known_key(key) || POSITION_KEYS[..POSITION_KEYS.len() - 1].contains(&key)
}

/// `joints` is the number that the user's skeleton has, if they gave one.
pub fn find_motion(data: &Data, joints: Option<usize>) -> Result<Found> {
    let mut search = Search { joints, refusal: None };
    let found = search.in_data(data, "", true)?;
    match (found, search.refusal, data) {
        (Some(found), ..) => Ok(found),
        (None, Some((_, refusal)), _) => Err(refusal),
        (None, None, Data::Dict(entries)) if !entries.is_empty() => {
            let keys: Vec<&str> = entries.iter().map(|(key, _)| key.as_str()).collect();
            bail!(kind: NotMotion, "it holds no array of motion; its keys are {}", list(&keys))
        }
        _ => bail!(kind: NotMotion, "it holds no array of numbers"),
    }
}

struct Search {
    joints: Option<usize>,
    /// Why the largest array so far is no motion, with its size.
    refusal: Option<(usize, Error)>,
}

fn inner_name(outer: &str, key: &str) -> String {
    if outer.is_empty() { key.to_owned() } else { format!("{outer}/{key}") }
}

impl Search {
    /// `name` is the way to `data` through the file. If it `is_expected`, nothing else is likelier to be the motion.
    fn in_data(&mut self, data: &Data, name: &str, is_expected: bool) -> Result<Option<Found>> {
        if let Some(array) = data.array() {
            return self.in_array(&array, name, is_expected, &[]);
        }
        match data {
            Data::Dict(entries) => self.in_dict(data, entries, name, is_expected),
            Data::List(items) => {
                let named: Vec<(String, &Data)> =
                    items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect();
                self.in_each(&named, name, is_expected)
            }
            _ => Ok(None),
        }
    }

    fn in_array(&mut self, array: &Array, name: &str, is_expected: bool, lengths: &[f32]) -> Result<Option<Found>> {
        match interpret(array, Expectation { joints: self.joints, may_be_sketched: is_expected, lengths }) {
            Ok(found) => Ok(Some(found.named(name))),
            Err(error) if error.kind == ErrorKind::NotMotion => {
                if self.refusal.as_ref().is_none_or(|(size, _)| array.len() > *size) {
                    let subject =
                        if name.is_empty() { "the array".into() } else { format!("the array `{}`", clipped(name)) };
                    let message =
                        format!("{subject} has the shape {}, and is not motion: {}", array.shape_text(), error.message);
                    self.refusal = Some((array.len(), Error { message, ..error }));
                }
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn in_dict(
        &mut self,
        dict: &Data,
        entries: &[(String, Data)],
        name: &str,
        is_expected: bool,
    ) -> Result<Option<Found>> {
        if dict.get("v_template").is_some() {
            bail!(kind: NotMotion, "this is a body model, with no motion; open a file of its parameters, and give this one with --body");
        }
        let mut found = self.by_known_keys(dict, name)?;
        let is_by_key = found.is_some();
        if !is_by_key {
            let named: Vec<(String, &Data)> = entries.iter().map(|(key, value)| (key.clone(), value)).collect();
            found = self.in_each(&named, name, is_expected)?;
        }
        let Some(mut found) = found else { return Ok(None) };
        if let Some((key, rate)) = RATE_KEYS.iter().find_map(|&key| Some((key, dict.get(key)?.number()?))) {
            // A rate of 0 is a program's way to say that it does not know.
            found.stated_rate = found.stated_rate.or(Some(rate).filter(|rate| super::RATES.contains(rate)));
            if key.starts_with("mocap_") {
                found.custom_up = Some(SignedAxis::Z);
            }
        }
        if let Some(&(_, source, up, rate)) = SOURCES.iter().find(|(key, ..)| dict.get(key).is_some()) {
            found = Found { source: Some(source), stated_up: Some(up), custom_rate: rate, ..found };
        }
        if let Some(texts) = TEXT_KEYS.iter().find_map(|key| dict.get(key)) {
            found.takes.rename(texts.texts());
        }
        if is_by_key && matches!(found.takes, Takes::Positions { .. }) {
            self.add_namesakes(&mut found, dict, entries, name)?;
        }
        let numbers = dict.array_at(&["frame_ids"]).map_or(Vec::new(), |numbers| numbers.values());
        found.skips_frames |= numbers.windows(2).any(|pair| pair[1] - pair[0] != numbers[1] - numbers[0]);
        Ok(Some(found))
    }

    /// Adds `gt_motion` to `motion`, and the like.
    fn add_namesakes(&mut self, found: &mut Found, dict: &Data, entries: &[(String, Data)], name: &str) -> Result<()> {
        let Some(own_key) = POSITION_KEYS.into_iter().find(|key| dict.get(key).is_some()) else { return Ok(()) };
        let lengths = dict.array_at(&LENGTH_KEYS).map_or(Vec::new(), |lengths| lengths.values());
        for (key, value) in entries {
            let name = inner_name(name, key);
            if key.contains(own_key)
                && !POSITION_KEYS.contains(&key.as_str())
                && let Some(array) = value.array()
                && let Some(mut other) = self.in_array(&array, &name, false, &lengths)?
            {
                for own in found.takes.names().into_iter().filter(|own| own.is_empty()) {
                    *own = own_key.into();
                }
                other.stated_rate = found.stated_rate;
                found.add(other, name);
            }
        }
        Ok(())
    }

    fn by_known_keys(&mut self, dict: &Data, name: &str) -> Result<Option<Found>> {
        let of_parameters = dict.get("smpl_params_global").unwrap_or(dict);
        if let Some(batch) = parameters::split_batch(of_parameters) {
            let takes: Option<Vec<Parameters>> =
                batch.iter().map(|take| Parameters::of_dict(name, take)).collect::<Result<_>>()?;
            if let Some(takes) = takes {
                return Ok(Some(Found::new(Takes::Parameters(takes)).named(name)));
            }
        }
        if let Some(parameters) = Parameters::of_dict(name, of_parameters)? {
            return Ok(Some(Found::new(Takes::Parameters(vec![parameters]))));
        }
        let bodies: Vec<Array> = (0..).map_while(|index| dict.array_at(&[&format!("skel_body{index}")])).collect();
        if bodies
            .first()
            .is_some_and(|first| first.len() > 0 && bodies.iter().all(|body| body.shape() == first.shape()))
        {
            let found = interpret_takes(&bodies, Expectation { joints: Some(25), ..Expectation::default() })?;
            return Ok(Some(Found { layout: Layout::named("ntu"), ..found.named(name) }));
        }
        let lengths = dict.array_at(&LENGTH_KEYS).map_or(Vec::new(), |lengths| lengths.values());
        for key in POSITION_KEYS {
            let Some(value) = dict.get(key) else { continue };
            let found = match value.array() {
                Some(array) => {
                    self.in_array(&array, &inner_name(name, key), true, &lengths)?.map(|found| found.named(name))
                }
                None => self.in_data(value, name, true)?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The takes of all the items that are like the first that has any.
    fn in_each(&mut self, items: &[(String, &Data)], name: &str, is_expected: bool) -> Result<Option<Found>> {
        // Known layouts come first, so that velocities and the like are not sketched in their place.
        for may_be_sketched in [false, true] {
            let mut all: Option<Found> = None;
            for (key, item) in items.iter().filter(|_| is_expected || !may_be_sketched) {
                let name = inner_name(name, key);
                let Some(found) = self.in_data(item, &name, may_be_sketched)? else { continue };
                match &mut all {
                    Some(all) => all.add(found, name),
                    None => all = Some(found),
                }
                if all.as_ref().is_some_and(|all| all.takes.len() > MAX_FILES) {
                    bail!(kind: PastLimit, "the file is past the limit of 10,000 clips");
                }
            }
            if all.is_some() {
                return Ok(all);
            }
        }
        Ok(None)
    }
}
