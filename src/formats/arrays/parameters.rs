//! The parameters of the SMPL family: a rotation for each joint, a translation, and the body's shape.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use crate::Result;
use crate::error::bail;
use crate::formats::python::{Array, Data};
use crate::limits::MAX_FILES;
use crate::math::nearest_rotation;

/// The joints of the body, which every model has, and of SMPL, SMPL-H and SMPL-X.
pub const JOINT_COUNTS: [usize; 4] = [BODY_JOINTS, 24, SMPLH_JOINTS, SMPLX_JOINTS];
pub const BODY_JOINTS: usize = 22;
pub const SMPLH_JOINTS: usize = 52;
pub const SMPLX_JOINTS: usize = 55;
/// Of one hand.
pub const FINGER_JOINTS: usize = 15;
pub const MOTION_X_WIDTH: usize = 322;

/// The keys of all the rotations in one array. Those of the world come before those of a camera.
const POSE_KEYS: [&str; 7] = ["pose_world", "smpl_poses", "poses", "fullpose", "pose_aa", "pose", "thetas"];
const ROOT_KEYS: [&str; 2] = ["global_orient", "root_orient"];
const BODY_KEYS: [&str; 2] = ["body_pose", "pose_body"];
const TRANSLATION_KEYS: [&str; 10] = [
    "trans_world",
    "smpl_trans",
    "trans",
    "transl",
    "translation",
    "root_translation",
    "root_trans",
    "root_trans_offset",
    "tran",
    "Th",
];
/// EasyMocap keeps the root's rotation here, and zeros in its place among the others.
const OUTER_ROOT_KEY: &str = "Rh";
const KNEES: [usize; 2] = [4, 5];

pub fn is_known_key(key: &str) -> bool {
    POSE_KEYS.contains(&key) || BODY_KEYS.contains(&key)
}

/// A dict for each take, if the arrays of this one have an axis of takes before that of frames.
pub fn split_batch<'a>(dict: &Data<'a>) -> Option<Vec<Data<'a>>> {
    let Data::Dict(entries) = dict else { return None };
    let poses = dict.array_at(&POSE_KEYS).or_else(|| dict.array_at(&BODY_KEYS))?;
    let &[takes, frames, ref of_frame @ ..] = poses.shape() else { return None };
    let numbers: usize = of_frame.iter().product();
    if !(2..=MAX_FILES).contains(&takes) || frames < 2 || numbers < 3 * (BODY_JOINTS - 1) {
        return None;
    }
    let part = |value: &Data<'a>, take: usize| match value {
        Data::Array(array) if array.shape().len() > 1 && array.shape()[0] == takes => Data::Array(array.row(take)),
        Data::Array(array) => Data::Array(array.clone()),
        _ => value.text().map_or(Data::Other, |text| Data::Text(text.into())),
    };
    let of_take = |take: usize| entries.iter().map(|(key, value)| (key.clone(), part(value, take))).collect();
    Some((0..takes).map(|take| Data::Dict(of_take(take))).collect())
}

#[derive(Default)]
pub struct Parameters {
    pub name: String,
    /// One of [`JOINT_COUNTS`].
    pub joints: usize,
    /// Frame after frame, each in its parent's frame. One that is not finite is missing.
    pub rotations: Vec<Quat>,
    /// For each frame. It is empty if the file has none.
    pub translations: Vec<Vec3>,
    pub betas: Vec<f32>,
    pub gender: Option<String>,
    /// Whether the fingers' rotations count from a flat hand, and not from the model's relaxed one.
    pub has_flat_hands: bool,
}

impl Parameters {
    pub fn frames(&self) -> usize {
        self.rotations.len() / self.joints
    }

    /// Nothing if the dict has no rotations under the usual keys.
    pub fn of_dict(name: &str, dict: &Data) -> Result<Option<Self>> {
        let translation = TRANSLATION_KEYS.iter().find_map(|&key| Some((key, dict.array_at(&[key])?)));
        // With no translation beside it, an array of three numbers a joint may as well hold positions.
        let is_unclear = |array: &Array| translation.is_none() && array.shape().len() > 2 && array.shape()[2..] == [3];
        let whole = dict.array_at(&POSE_KEYS).filter(|array| !is_unclear(array));
        let whole = whole.and_then(|array| rotations(&array, &JOINT_COUNTS));
        let Some((joints, rotations)) = whole.or_else(|| joined_rotations(dict)) else { return Ok(None) };

        let mut parameters = Self { name: name.into(), joints, rotations, ..Self::default() };
        if let Some((key, array)) = translation {
            if array.len() != 3 * parameters.frames() {
                bail!(
                    "`{key}` has the shape {}, but there are {} frames of rotations",
                    array.shape_text(),
                    parameters.frames()
                );
            }
            let scale =
                dict.get("smpl_scaling").and_then(Data::number).filter(|scale| scale.is_normal()).unwrap_or(1.0);
            parameters.translations =
                array.values().chunks_exact(3).map(|row| Vec3::from_slice(row) / scale as f32).collect();
        }
        let outer_roots = dict.array_at(&[OUTER_ROOT_KEY]).map_or(Vec::new(), |roots| roots.values());
        for (frame, root) in parameters.rotations.chunks_exact_mut(joints).zip(outer_roots.chunks_exact(3)) {
            frame[0] = rotation(root) * frame[0];
        }
        if let Some(betas) = dict.array_at(&["betas", "beta", "shape", "shapes"]) {
            parameters.betas = mean_row(&betas.values(), betas.shape().last().copied().unwrap_or(1));
        }
        parameters.gender = dict.get("gender").and_then(Data::text).map(str::to_lowercase);
        // AMASS is posed by code that adds no mean to the fingers. The `smplx` package adds one, unless told not to.
        let is_amass = ["mocap_framerate", "pose_hand", "surface_model_type"].iter().any(|key| dict.get(key).is_some());
        parameters.has_flat_hands =
            dict.get("flat_hand_mean").and_then(Data::number).map_or(is_amass, |flag| flag != 0.0);
        Ok(Some(parameters))
    }

    /// Rotations alone.
    pub fn of_array(name: &str, array: &Array) -> Option<Self> {
        let (joints, rotations) = rotations(array, &JOINT_COUNTS)?;
        Some(Self { name: name.into(), joints, rotations, has_flat_hands: true, ..Self::default() })
    }

    /// Rows of the body, the hands, the jaw, the face, the translation and the betas.
    pub fn of_motion_x(name: &str, values: &[f32]) -> Self {
        const HANDS: usize = 66;
        const JAW: usize = 156;
        const TRANSLATION: usize = 309;
        const BETAS: usize = 312;
        let mut parameters = Self { name: name.into(), joints: SMPLX_JOINTS, ..Self::default() };
        for row in values.chunks_exact(MOTION_X_WIDTH) {
            let in_order = [&row[..HANDS], &row[JAW..JAW + 3], &[0.0; 6], &row[HANDS..JAW]].concat();
            parameters.rotations.extend(in_order.chunks_exact(3).map(rotation));
            parameters.translations.push(Vec3::from_slice(&row[TRANSLATION..]));
        }
        parameters.betas = mean_row(values, MOTION_X_WIDTH).split_off(BETAS);
        parameters
    }

    /// MDM's fit: on each frame, 24 rotations of six numbers, and then the translation in six more.
    pub fn of_mdm_fit(name: &str, values: &[f32]) -> Self {
        const JOINTS: usize = 24;
        let mut parameters = Self { name: name.into(), joints: JOINTS, ..Self::default() };
        for frame in values.chunks_exact(6 * (JOINTS + 1)) {
            parameters.rotations.extend(frame.chunks_exact(6).take(JOINTS).map(rotation));
            parameters.translations.push(Vec3::from_slice(&frame[6 * JOINTS..]));
        }
        parameters
    }
}

/// Estimators give a shape on every frame, and a body has only one.
fn mean_row(values: &[f32], width: usize) -> Vec<f32> {
    let mut sums = vec![0.0_f64; width];
    let mut count = 0.0_f64;
    for row in values.chunks_exact(width.max(1)).filter(|row| row.iter().all(|number| number.is_finite())) {
        for (sum, &number) in sums.iter_mut().zip(row) {
            *sum += f64::from(number);
        }
        count += 1.0;
    }
    sums.into_iter().map(|sum| (sum / count.max(1.0)) as f32).collect()
}

/// The root's, the body's and any others, where each has a key of its own.
fn joined_rotations(dict: &Data) -> Option<(usize, Vec<Quat>)> {
    let part = |keys: &[&str], counts: &[usize]| rotations(&dict.array_at(keys)?, counts);
    let root = part(&ROOT_KEYS, &[1])?;
    let frames = root.1.len();
    let of_all_frames =
        |keys: &[&str], counts: &[usize]| part(keys, counts).filter(|(joints, all)| all.len() == frames * joints);
    let body = of_all_frames(&BODY_KEYS, &[BODY_JOINTS - 1, BODY_JOINTS + 1])?;
    let each_hand = || {
        Some(vec![
            of_all_frames(&["left_hand_pose"], &[FINGER_JOINTS])?,
            of_all_frames(&["right_hand_pose"], &[FINGER_JOINTS])?,
        ])
    };
    let hands = of_all_frames(&["pose_hand"], &[2 * FINGER_JOINTS]).map(|hands| vec![hands]).or_else(each_hand);

    let mut parts = vec![root, body];
    if let Some(hands) = hands.filter(|_| parts[1].0 < BODY_JOINTS) {
        if let Some(jaw) = of_all_frames(&["jaw_pose", "pose_jaw"], &[1]) {
            parts.extend([jaw, (2, vec![Quat::IDENTITY; 2 * frames])]);
        }
        parts.extend(hands);
    }
    let mut all = Vec::new();
    for frame in 0..frames {
        for (joints, rotations) in &parts {
            all.extend(&rotations[frame * joints..][..*joints]);
        }
    }
    Some((parts.iter().map(|(joints, _)| joints).sum(), all))
}

/// The number of joints, which is one of `counts`, and their rotations frame after frame. A rotation may be an
/// axis times an angle, two rows of a matrix, or all three.
fn rotations(array: &Array, counts: &[usize]) -> Option<(usize, Vec<Quat>)> {
    let shape = array.shape();
    // The frames are the first axis, or the second after a batch of one. One pose alone has no such axis.
    for leading in [1, 2, 0] {
        if leading > shape.len() || (leading == 2 && shape[0] != 1) || array.len() == 0 {
            continue;
        }
        let numbers: usize = shape[leading..].iter().product();
        for (&joints, width) in counts.iter().flat_map(|joints| [3, 6, 9].map(|width| (joints, width))) {
            let last = shape.last().copied().unwrap_or(0);
            if joints * width == numbers && [numbers, width, 3].contains(&last) {
                if width == 6 && joints >= BODY_JOINTS {
                    return Some((joints, from_six_numbers(&array.values(), joints)));
                }
                return Some((joints, array.values().chunks_exact(width).map(rotation).collect()));
            }
        }
    }
    None
}

/// They are two rows of each matrix, two columns one after the other, or two columns side by side. Most joints turn
/// little, which shows where the diagonal is, and knees bend one way, which tells a matrix from its transpose.
fn from_six_numbers(values: &[f32], joints: usize) -> Vec<Quat> {
    let sixes = values.as_chunks::<6>().0;
    let total = |index: usize| sixes.iter().map(|six| six[index]).filter(|number| number.is_finite()).sum::<f32>();
    if total(3) > total(4) {
        return sixes.iter().map(|&[a, b, c, d, e, f]| rotation(&[a, c, e, b, d, f]).conjugate()).collect();
    }
    let by_rows: Vec<Quat> = sixes.iter().map(|six| rotation(six)).collect();
    let knees = by_rows.chunks_exact(joints).flat_map(|frame| KNEES.map(|knee| frame[knee].x * frame[knee].w));
    if knees.filter(|bend| bend.is_finite()).sum::<f32>() < 0.0 {
        return by_rows.into_iter().map(Quat::conjugate).collect();
    }
    by_rows
}

fn rotation(numbers: &[f32]) -> Quat {
    if !numbers.iter().all(|number| number.is_finite()) {
        return Quat::NAN;
    }
    let rotation = if numbers.len() == 3 {
        DQuat::from_scaled_axis(Vec3::from_slice(numbers).as_dvec3())
    } else {
        from_two_rows(numbers)
    };
    rotation.as_quat()
}

/// The first six numbers of a matrix, row by row, which need not be quite orthonormal.
pub fn from_two_rows(numbers: &[f32]) -> DQuat {
    let [first, second] = [0, 3].map(|start| Vec3::from_slice(&numbers[start..]).as_dvec3());
    nearest_rotation(DMat3::from_cols(first, second, DVec3::ZERO)).inverse()
}
