//! The joints that a stored pose or clip names, on a rig that may have changed since.

use std::collections::BTreeSet;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use toml_edit::visit_mut::{VisitMut, visit_table_like_kv_mut};
use toml_edit::{DocumentMut, Item, KeyMut};

use crate::rig::Rig;

/// Release 0.1.0 read every rig as UTF-8, so its pose and clip files have `H\u{fffd}fte` for a Windows-1252 `Hüfte`. This
/// gives the joint that was garbled so, or else `stored` itself.
pub fn ungarbled<'a>(stored: &'a str, rig: &'a Rig) -> &'a str {
    if !stored.contains(char::REPLACEMENT_CHARACTER) || rig.find_joint(stored).is_some() {
        return stored;
    }
    let encodings = [WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, SHIFT_JIS, GBK, BIG5, EUC_KR];
    let was_garbled_so = |name: &&str| {
        !name.is_ascii() && encodings.iter().any(|encoding| String::from_utf8_lossy(&encoding.encode(name).0) == stored)
    };
    rig.joints().iter().map(|joint| &*joint.name).find(was_garbled_so).unwrap_or(stored)
}

/// A pose or clip text that skelview wrote, less the joints that `rig` lacks. Their names are added to `dropped`.
pub fn without_unknown_joints(text: &str, rig: &Rig, dropped: &mut BTreeSet<String>) -> String {
    let Ok(mut document) = text.parse::<DocumentMut>() else { return text.to_owned() };
    UnknownJoints { rig, dropped }.visit_document_mut(&mut document);
    document.to_string()
}

struct UnknownJoints<'a> {
    rig: &'a Rig,
    dropped: &'a mut BTreeSet<String>,
}

impl VisitMut for UnknownJoints<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        let joints = match item.as_table_mut() {
            Some(joints) if key.get() == "joints" => joints,
            _ => {
                visit_table_like_kv_mut(self, key, item);
                return;
            }
        };
        joints.retain(|name, _| {
            let is_known = self.rig.find_free_joint(ungarbled(name, self.rig)).is_some();
            if !is_known {
                self.dropped.insert(name.to_owned());
            }
            is_known
        });
    }
}
