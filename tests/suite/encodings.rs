//! Names in the encodings that older programs save.

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use skelview::formats::RigEdit;
use skelview::ui::Request;

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn bones_keep_their_names() {
    let mut wrong = Vec::new();
    for (encoding, [hips, thigh]) in [
        (WINDOWS_1252, ["Hüfte", "Oberschenkel"]),
        (WINDOWS_1252, ["Hüfte", "Fuß"]),
        (WINDOWS_1252, ["Größe", "Bein"]),
        (WINDOWS_1252, ["Épaule", "Tête"]),
        (WINDOWS_1252, ["Cabeça", "Mão"]),
        (WINDOWS_1252, ["Muñeca", "Pierna"]),
        (WINDOWS_1252, ["Høyre", "Lår"]),
        (WINDOWS_1252, ["Caviglia", "Estremità"]),
        (SHIFT_JIS, ["センター", "左ひざ"]),
        (WINDOWS_1251, ["Таз", "Левое бедро"]),
    ] {
        let text = leg_bvh(&LEG_ROWS).replace("Hips", hips).replace("Thigh", thigh);
        let asset = read("a.bvh", encoded(&text, encoding));
        let names = [&*asset.rig.nodes()[0].name, &*asset.rig.nodes()[1].name];
        if names != [hips, thigh] || !report(&asset).contains(encoding.name()) {
            wrong.push(format!("{names:?} for {hips}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn xml_is_read_as_it_declares_unless_it_is_utf_8() {
    let robot = |label: &str| format!(r#"<?xml version="1.0" encoding="{label}"?><robot><link name="ř"/></robot>"#);
    for bytes in [encoded(&robot("ISO-8859-2"), encoding_rs::ISO_8859_2), robot("ISO-8859-1").into()] {
        assert_eq!(read("r.urdf", bytes).rig.nodes()[0].name, "ř");
    }
}

#[test]
fn a_table_finds_its_joint_and_its_degrees() {
    let folder = Folder::with(&[("r.urdf", &crate::urdf::ARM.replace("swing", "épaule"))]);
    for (name, heading, value) in [("a.csv", "épaule", 90.0), ("b.csv", "épaule (°)", std::f64::consts::FRAC_PI_2)] {
        folder.write(name, encoded(&format!("time,{heading}\n0,90\n"), WINDOWS_1252));
        assert_eq!(folder.json(&format!("pose r.urdf {name} --frame 0"))["joints"]["épaule"], value);
    }
}

#[test]
fn a_saved_rig_keeps_its_accents() {
    let (folder, comment) = (Folder::new(), "# Größe in Metern, Winkel in °\n");
    folder.write("arm.toml", encoded(&format!("{comment}{}", crate::reach::PLANAR), WINDOWS_1252));
    let mut panels = Panels::new(open(&folder, "arm.toml"));
    panels.editor().edit_rig(2, &RigEdit::Rename("claw".into())).unwrap();
    panels.request(Request::Save);
    assert_mentions(&folder.text("arm.toml"), &[comment, "claw"]);
}

#[test]
fn a_pose_that_the_first_release_saved_with_garbled_names_still_opens() {
    let folder = Folder::with(&[("pose.toml", "version = 1\n\n[joints]\n\"H\u{fffd}fte.z\" = 12.0\n")]);
    folder.write("a.bvh", b"HIERARCHY\nROOT H\xfcfte\n{\nOFFSET 0 0 0\nCHANNELS 1 Zrotation\n}\n");
    assert_eq!(folder.json("pose a.bvh pose.toml")["joints"]["Hüfte.z"], 12.0);
}
