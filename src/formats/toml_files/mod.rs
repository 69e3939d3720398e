//! skelview's own pose and clip files, and the TOML tools that rig files share with them.

pub mod clip_file;
pub mod fields;
pub mod lists;
pub mod pose_file;
pub mod revision;
pub mod rig_link;
pub mod sniff;
pub mod stored_names;

/// The keys at the top of a rig file. A clip file may have them too, since a rig file can lend its clips.
pub const TOP_KEYS: [&str; 6] = ["version", "up", "unit", "node", "parts", "clip"];
