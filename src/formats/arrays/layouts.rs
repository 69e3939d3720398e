//! The table of joint layouts: which joint is at each index of an array.

use glam::DVec3;

use super::landmarks;
use crate::formats::tracking::{Skeleton, SkeletonJoint};
use crate::math::SignedAxis;
use crate::rig::{Node, Side};

pub struct Layout {
    /// As `--skeleton` takes it.
    pub name: &'static str,
    pub title: &'static str,
    /// In the order of the array, each as `name<parent`. A root has no parent. `@landmark` says where on the body it
    /// is, if its name does not. `=a+b` adds a joint halfway between two others, where a layout has no trunk.
    /// `{}` stands for `left` and then `right`, all through one text.
    joints: &'static [&'static str],
    /// What most files with this layout have.
    pub rate: f64,
    pub up: Option<SignedAxis>,
    /// Metres in a unit that is peculiar to it.
    pub unit: Option<f64>,
    /// Whether its files have zeros for a joint that was not seen.
    pub has_zero_gaps: bool,
}

/// The rate of most video.
pub const USUAL_RATE: f64 = 30.0;

const fn layout(name: &'static str, title: &'static str, joints: &'static [&'static str]) -> Layout {
    Layout { name, title, joints, rate: USUAL_RATE, up: None, unit: None, has_zero_gaps: false }
}

const fn from_video(name: &'static str, title: &'static str, joints: &'static [&'static str]) -> Layout {
    Layout { has_zero_gaps: true, ..layout(name, title, joints) }
}

const SMPL_BODY: &str = "pelvis left_hip<pelvis right_hip<pelvis spine1<pelvis left_knee<left_hip right_knee<right_hip
    spine2<spine1 left_ankle<left_knee right_ankle<right_knee spine3<spine2 left_foot<left_ankle right_foot<right_ankle
    neck<spine3 left_collar<spine3 right_collar<spine3 head<neck left_shoulder<left_collar right_shoulder<right_collar
    left_elbow<left_shoulder right_elbow<right_shoulder left_wrist<left_elbow right_wrist<right_elbow";

const SMPL_FINGERS: &str = "{}_index1<{}_wrist {}_index2<{}_index1 {}_index3<{}_index2
    {}_middle1<{}_wrist {}_middle2<{}_middle1 {}_middle3<{}_middle2 {}_pinky1<{}_wrist {}_pinky2<{}_pinky1 {}_pinky3<{}_pinky2
    {}_ring1<{}_wrist {}_ring2<{}_ring1 {}_ring3<{}_ring2 {}_thumb1<{}_wrist {}_thumb2<{}_thumb1 {}_thumb3<{}_thumb2";

/// The arms and legs of COCO and MediaPipe, which go across the body and not along each limb.
const ARMS_ACROSS: [&str; 3] = ["{}_shoulder<chest", "{}_elbow<{}_shoulder", "{}_wrist<{}_elbow"];
const LEGS_ACROSS: [&str; 3] = ["{}_hip<pelvis", "{}_knee<{}_hip", "{}_ankle<{}_knee"];
const ADDED_TRUNK: &str = "pelvis@mid_hip=left_hip+right_hip chest<pelvis@mid_shoulder=left_shoulder+right_shoulder
    head<chest@skull=left_ear+right_ear";

pub static LAYOUTS: [Layout; 13] = [
    Layout { rate: 20.0, up: Some(SignedAxis::Y), ..layout("smpl22", "SMPL's 22 joints", &[SMPL_BODY]) },
    layout("smpl", "SMPL's 24 joints", &[SMPL_BODY, "{}_hand<{}_wrist"]),
    layout("smplh", "SMPL-H's 52 joints", &[SMPL_BODY, SMPL_FINGERS]),
    layout("smplx", "SMPL-X's 55 joints", &[SMPL_BODY, "jaw<head", "{}_eye<head@{}_smpl_eye", SMPL_FINGERS]),
    Layout {
        rate: 12.5,
        up: Some(SignedAxis::Y),
        unit: Some(1.0 / 640.0),
        ..layout("kit", "KIT's 21 joints", &["root@pelvis bp<root@spine1 bt<bp@spine2 bln<bt@neck_base bun<bln@head
            ls<bln@left_shoulder le<ls@left_elbow lw<le@left_wrist rs<bln@right_shoulder re<rs@right_elbow rw<re@right_wrist
            lh<root@left_hip lk<lh@left_knee la<lk@left_ankle lmrot<la@left_foot lf<lmrot@left_toe
            rh<root@right_hip rk<rh@right_knee ra<rk@right_ankle rmrot<ra@right_foot rf<rmrot@right_toe"])
    },
    layout("h36m", "Human3.6M's 17 joints", &["pelvis@mid_hip right_hip<pelvis right_knee<right_hip right_ankle<right_knee
        left_hip<pelvis left_knee<left_hip left_ankle<left_knee spine<pelvis@spine_mid thorax<spine@neck_base
        neck<thorax@chin head<neck@crown", "{}_shoulder<thorax {}_elbow<{}_shoulder {}_wrist<{}_elbow"]),
    Layout {
        rate: 50.0,
        up: Some(SignedAxis::Z),
        ..layout("h36m32", "Human3.6M's 32 joints", &["pelvis@mid_hip right_hip<pelvis right_knee<right_hip
            right_ankle<right_knee right_foot<right_ankle right_toe<right_foot left_hip<pelvis left_knee<left_hip
            left_ankle<left_knee left_foot<left_ankle left_toe<left_foot waist<pelvis@waist spine<waist@spine_mid
            thorax<spine@neck neck<thorax@chin head<neck@crown",
            "{}_collar<spine@{}_collar_base {}_shoulder<{}_collar {}_elbow<{}_shoulder {}_wrist<{}_elbow
            {}_thumb<{}_wrist@{}_in_wrist {}_thumb_end<{}_thumb@{}_thumb_side {}_hand<{}_wrist {}_hand_end<{}_hand@{}_in_hand"])
    },
    from_video("coco", "COCO's 17 keypoints", &[
        "nose<head", "{}_eye<nose", "{}_ear<head", ARMS_ACROSS[0], ARMS_ACROSS[1], ARMS_ACROSS[2],
        LEGS_ACROSS[0], LEGS_ACROSS[1], LEGS_ACROSS[2], ADDED_TRUNK,
    ]),
    from_video("openpose", "OpenPose's 25 keypoints", &["nose<neck@face neck<mid_hip@mid_shoulder right_shoulder<neck
        right_elbow<right_shoulder right_wrist<right_elbow left_shoulder<neck left_elbow<left_shoulder left_wrist<left_elbow
        mid_hip right_hip<mid_hip right_knee<right_hip right_ankle<right_knee left_hip<mid_hip left_knee<left_hip
        left_ankle<left_knee right_eye<nose left_eye<nose right_ear<right_eye left_ear<left_eye",
        "{}_big_toe<{}_ankle {}_small_toe<{}_big_toe {}_heel<{}_ankle"]),
    from_video("openpose18", "OpenPose's 18 keypoints", &["nose<neck@face neck<mid_hip@mid_shoulder right_shoulder<neck
        right_elbow<right_shoulder right_wrist<right_elbow left_shoulder<neck left_elbow<left_shoulder left_wrist<left_elbow
        right_hip<mid_hip right_knee<right_hip right_ankle<right_knee left_hip<mid_hip left_knee<left_hip
        left_ankle<left_knee right_eye<nose left_eye<nose right_ear<right_eye left_ear<left_eye mid_hip=left_hip+right_hip"]),
    from_video("mediapipe", "MediaPipe's 33 landmarks", &[
        "nose<head", "{}_eye_inner<nose {}_eye<{}_eye_inner {}_eye_outer<{}_eye", "{}_ear<head", "mouth_{}<nose@{}_mouth",
        ARMS_ACROSS[0], ARMS_ACROSS[1], ARMS_ACROSS[2], "{}_pinky<{}_wrist@{}_pinky1", "{}_index<{}_wrist@{}_index1",
        "{}_thumb<{}_wrist@{}_thumb_side", LEGS_ACROSS[0], LEGS_ACROSS[1], LEGS_ACROSS[2], "{}_heel<{}_ankle",
        "{}_foot_index<{}_ankle@{}_big_toe", ADDED_TRUNK,
    ]),
    Layout {
        up: Some(SignedAxis::Y),
        ..from_video("ntu", "the 25 joints of Kinect and NTU RGB+D", &[
            "spine_base@mid_hip spine_mid<spine_base neck<spine_shoulder head<neck@skull",
            "{}_shoulder<spine_shoulder {}_elbow<{}_shoulder {}_wrist<{}_elbow {}_hand<{}_wrist",
            "{}_hip<spine_base {}_knee<{}_hip {}_ankle<{}_knee {}_foot<{}_ankle",
            "spine_shoulder<spine_mid@mid_shoulder",
            "{}_hand_tip<{}_hand {}_thumb<{}_hand@{}_thumb_side",
        ])
    },
    from_video("hand", "the 21 points of a hand", &["wrist@palm0 thumb_cmc<wrist@palm_thumb0 thumb_mcp<thumb_cmc@palm_thumb1
        thumb_ip<thumb_mcp@palm_thumb2 thumb_tip<thumb_ip@palm_thumb3 index_finger_mcp<wrist@palm_index0
        index_finger_pip<index_finger_mcp@palm_index1 index_finger_dip<index_finger_pip@palm_index2
        index_finger_tip<index_finger_dip@palm_index3 middle_finger_mcp<wrist@palm_middle0
        middle_finger_pip<middle_finger_mcp@palm_middle1 middle_finger_dip<middle_finger_pip@palm_middle2
        middle_finger_tip<middle_finger_dip@palm_middle3 ring_finger_mcp<wrist@palm_ring0
        ring_finger_pip<ring_finger_mcp@palm_ring1 ring_finger_dip<ring_finger_pip@palm_ring2
        ring_finger_tip<ring_finger_dip@palm_ring3 pinky_mcp<wrist@palm_pinky0 pinky_pip<pinky_mcp@palm_pinky1
        pinky_dip<pinky_pip@palm_pinky2 pinky_tip<pinky_dip@palm_pinky3"]),
];

/// The joints of a layout, standing with Y up and facing +z, in metres.
#[derive(Clone)]
pub struct LayoutJoints {
    /// Those of the array, and then those that are added.
    pub skeleton: Skeleton,
    /// The two joints that each added one lies between.
    pub added: Vec<[usize; 2]>,
}

impl LayoutJoints {
    /// How many the array has.
    pub fn stored(&self) -> usize {
        self.skeleton.joints.len() - self.added.len()
    }

    /// Reads texts such as those of the table. Every name in them must exist.
    pub fn parse(texts: &[&str]) -> Self {
        let mut words = Vec::new();
        for text in texts {
            let sides: &[&str] = if text.contains("{}") { &["left", "right"] } else { &[""] };
            for side in sides {
                words.extend(text.split_whitespace().map(|word| word.replace("{}", side)));
            }
        }
        let field = |text: &str| text.split(['<', '@', '=']).next().unwrap_or_default().to_owned();
        let names: Vec<String> = words.iter().map(|word| field(word)).collect();
        let index_of = |name: &str| names.iter().position(|own| own == name).expect("a layout names its own joints");

        let mut joints = Self { skeleton: Skeleton::default(), added: Vec::new() };
        for (word, name) in words.iter().zip(&names) {
            let after = |mark: char| word.split_once(mark).map(|(_, rest)| field(rest));
            let (rest, part) = landmark(&after('@').unwrap_or(name.clone()));
            let parent = after('<').map(|parent| index_of(&parent));
            joints.skeleton.joints.push(SkeletonJoint { part, ..SkeletonJoint::new(name.clone(), parent, rest) });
            if let Some((a, b)) = after('=').as_deref().and_then(|pair| pair.split_once('+')) {
                joints.added.push([index_of(a), index_of(b)]);
            }
        }
        joints
    }
}

/// The place and the body part of a landmark, whose name may start with a side.
fn landmark(name: &str) -> (DVec3, Option<String>) {
    for (side, word) in Side::BOTH.into_iter().zip(["left", "right"]) {
        if let Some(name) = name.strip_prefix(word).and_then(|rest| rest.strip_prefix('_')) {
            let (place, part) = landmarks::find(name);
            let x = if side == Side::Left { place.x } else { -place.x };
            return (place.with_x(x), part.map(|part| format!("{word}{part}")));
        }
    }
    let (place, part) = landmarks::find(name);
    (place, part.map(String::from))
}

impl Layout {
    pub fn named(name: &str) -> Option<&'static Self> {
        let plain: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        LAYOUTS.iter().find(|layout| layout.name.eq_ignore_ascii_case(&plain))
    }

    /// Those whose parameters have so many rotations.
    pub fn of_smpl_family(joints: usize) -> Option<&'static Self> {
        LAYOUTS.iter().find(|layout| layout.name.starts_with("smpl") && layout.joints().stored() == joints)
    }

    pub fn joints(&self) -> &LayoutJoints {
        static PARSED: std::sync::LazyLock<Vec<LayoutJoints>> =
            std::sync::LazyLock::new(|| LAYOUTS.iter().map(|layout| LayoutJoints::parse(layout.joints)).collect());
        &PARSED[LAYOUTS.iter().position(|layout| layout.name == self.name).expect("every layout is in the table")]
    }
}

/// Gives nodes that have all of KIT's names its body parts too. Those names are initials, which say nothing alone.
pub fn name_kit_parts(nodes: &mut [Node]) {
    let Some(layout) = Layout::named("kit") else { return };
    let joints = &layout.joints().skeleton.joints;
    if joints.iter().all(|joint| nodes.iter().any(|node| node.name == joint.name)) {
        for node in nodes {
            node.body_part = joints.iter().find(|joint| joint.name == node.name).and_then(|joint| joint.part.clone());
        }
    }
}

/// The names that `--skeleton` takes, each with its title and the number of joints in its arrays.
pub fn layout_choices() -> impl Iterator<Item = (&'static str, &'static str, usize)> {
    LAYOUTS.iter().map(|layout| (layout.name, layout.title, layout.joints().stored()))
}
