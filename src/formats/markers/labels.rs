//! Where on the body a marker is, by the words of the usual sets: Plug-in Gait, Helen Hayes, OpenSim, OpenCap,
//! Pose2Sim, and clusters that are named after their segments.

use crate::rig::Side;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Region {
    Head,
    Neck,
    Chest,
    Pelvis,
    Shoulder,
    UpperArm,
    Elbow,
    Forearm,
    Wrist,
    Hand,
    Hip,
    Thigh,
    Knee,
    Shank,
    Ankle,
    Foot,
}

/// A region with the parts of words that show it, and the short words that do so only alone. The first match wins.
type Words = (Region, &'static [&'static str], &'static [&'static str]);

const OF_LIMBS: [Words; 12] = [
    (Region::Shoulder, &["sho", "acrom"], &["ac", "acr"]),
    (Region::UpperArm, &["upa", "upperarm", "uarm", "bicep", "humer"], &["ar", "arm", "ua"]),
    (Region::Elbow, &["elb"], &["lel", "mel"]),
    (Region::Forearm, &["frm", "forearm", "larm"], &["fa", "fra"]),
    (Region::Wrist, &["wri", "wra", "wrb", "styl"], &["wr", "iwr", "owr"]),
    (Region::Hand, &["fin", "hand", "hnd", "thumb", "pinky", "index"], &[]),
    (Region::Hip, &["hip", "hjc", "troc"], &["gt", "gtr"]),
    (Region::Thigh, &["thi"], &["th"]),
    (Region::Knee, &["kne", "kjc"], &["kn", "mkn", "lkn"]),
    (Region::Shank, &["tib", "sha", "shin", "calf"], &["sk", "sh", "shn"]),
    (Region::Ankle, &["ank", "mal", "ajc"], &[]),
    (Region::Foot, &["hee", "calc", "toe", "meta", "foot"], &["to", "mt", "ft", "mth", "cal"]),
];

const OF_TRUNK: [Words; 4] = [
    (Region::Pelvis, &["asi", "psi", "sac", "pelv", "waist", "midhip", "fwt", "bwt", "lowerback"], &["pv", "root"]),
    (Region::Head, &["hea", "fhd", "bhd", "temple", "nose"], &["ear", "eye"]),
    (Region::Neck, &["c7", "clav", "neck", "topspine"], &[]),
    (
        Region::Chest,
        &["strn", "stern", "t10", "t8", "bak", "back", "scap", "xiph", "chest", "belly"],
        &["ta", "tr", "off"],
    ),
];

pub struct MarkerLabel {
    /// What comes before a colon, which tells several people apart.
    pub subject: String,
    /// A marker of the trunk may have one too.
    pub side: Option<Side>,
    pub region: Option<Region>,
    /// In lower case, without the subject, the side and the punctuation.
    pub stem: String,
}

impl MarkerLabel {
    pub fn read(label: &str) -> Self {
        let (subject, own) = label.rsplit_once(':').unwrap_or(("", label));
        let lower_case = own.to_lowercase();
        let whole: String = lower_case.trim_end_matches("_study").chars().filter(char::is_ascii_alphanumeric).collect();
        let label = |side, region, stem: &str| Self { subject: subject.into(), side, region, stem: stem.into() };

        let prefixes = [("left", Side::Left), ("right", Side::Right), ("l", Side::Left), ("r", Side::Right)];
        let suffixes = [("_l", Side::Left), (".l", Side::Left), ("_r", Side::Right), (".r", Side::Right)];
        let by_suffix = suffixes.iter().find(|(suffix, _)| lower_case.ends_with(suffix));
        let by_suffix = by_suffix.and_then(|&(_, side)| Some((whole.get(..whole.len().checked_sub(1)?)?, side)));
        let by_prefix = || prefixes.iter().find_map(|&(prefix, side)| Some((whole.strip_prefix(prefix)?, side)));
        if let Some((stem, side)) = by_suffix.or_else(by_prefix)
            && let Some(region) = region_of(stem, &OF_LIMBS).or_else(|| region_of(stem, &OF_TRUNK))
        {
            // `LowerBack` and Helen Hayes's `RHEA`, for the rear of the head, have no side.
            let has_side = !whole.starts_with("lower") && whole != "rhea";
            let region = if has_side { Some(region) } else { region_of(&whole, &OF_TRUNK) };
            return label(if has_side { Some(side) } else { None }, region, stem);
        }
        label(None, region_of(&whole, &OF_TRUNK), &whole)
    }

    /// Words from which the side of the marker, and its twin, can be told.
    pub fn sided_name(&self) -> Option<String> {
        let side = if self.side? == Side::Left { "left" } else { "right" };
        Some(format!("{side} {} {}", self.stem, self.subject).trim_end().to_owned())
    }
}

fn region_of(stem: &str, table: &[Words]) -> Option<Region> {
    let without_number = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_match =
        |(_, parts, words): &&Words| parts.iter().any(|part| stem.contains(part)) || words.contains(&without_number);
    table.iter().find(is_match).map(|words| words.0)
}

/// For each label, whether it is one of the four points by which Plug-in Gait gives a segment's axes.
pub fn are_segment_axes(labels: &[String]) -> Vec<bool> {
    let all: std::collections::HashSet<&str> = labels.iter().map(String::as_str).collect();
    let is_axis = |label: &String| {
        let is_short = label.rsplit(':').next().is_some_and(|own| own.len() == 4);
        let segment = label.strip_suffix(['O', 'P', 'A', 'L']).filter(|_| is_short);
        segment.is_some_and(|segment| ['O', 'P', 'A', 'L'].iter().all(|end| all.contains(&*format!("{segment}{end}"))))
    };
    labels.iter().map(is_axis).collect()
}
