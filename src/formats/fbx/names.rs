//! Names that are not UTF-8. ufbx replaces their bytes, so they are read from its copy of the document.

use encoding_rs::Encoding;

use crate::formats::text;

#[derive(Clone, Copy, Default)]
pub struct Names {
    /// Nothing if ufbx has read the names rightly.
    pub encoding: Option<&'static Encoding>,
}

impl Names {
    pub fn are_garbled(scene: &ufbx::Scene) -> bool {
        scene.elements.iter().any(|element| element.name.contains(char::REPLACEMENT_CHARACTER))
    }

    /// For a scene that was loaded with its document.
    pub fn detect(scene: &ufbx::Scene) -> Self {
        let names: Vec<&[u8]> = scene.elements.iter().filter_map(|element| garbled_bytes(element)).collect();
        Self { encoding: Some(text::detect(&[names.join(&b'\n'), b"\n".into()].concat())) }
    }

    pub fn name_of(self, element: &ufbx::Element) -> String {
        match self.encoding.zip(garbled_bytes(element)) {
            Some((encoding, bytes)) => encoding.decode(bytes).0.into_owned(),
            None => element.name.to_string(),
        }
    }
}

/// A binary file writes the name, the bytes 0 and 1, and then the element's class.
fn garbled_bytes(element: &ufbx::Element) -> Option<&[u8]> {
    if !element.name.contains(char::REPLACEMENT_CHARACTER) {
        return None;
    }
    let values = &element.dom_node.as_ref()?.values;
    let name = values.iter().find(|value| str::from_utf8(&value.value_blob).is_err())?;
    name.value_blob.split(|&byte| byte == 0).next()
}
