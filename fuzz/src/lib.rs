//! What each fuzz target does with its bytes: read them and, if that succeeds, pose the result as a window would.

use std::path::PathBuf;
use std::sync::LazyLock;

use skelview::formats;
use skelview::rig::{Asset, Edits};
use skelview::scene::{Document, Figure, Layer, Scene};

const SKELETON: &str = ":root\n order TX TY TZ RX RY RZ\n:bonedata\n begin\n name thigh\n direction 0 -1 0\n length 9\n \
    axis 0 0 20 XYZ\n dof rx ry rz\n end\n begin\n name foot\n direction 0 0 1\n length 2\n dof rx\n end\n\
    :hierarchy\n begin\n root thigh\n thigh foot\n end\n";

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
static LEG: LazyLock<Asset> = LazyLock::new(|| formats::open(&written("leg.asf", SKELETON.as_bytes())).unwrap());
static HUMANOID: LazyLock<Asset> = LazyLock::new(|| formats::example("humanoid").unwrap());

fn written(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

fn show(asset: &Asset) {
    let figure = Figure::new(asset.clone());
let time = 0.37 * figure.animation().seconds();
Scene::new(&Document::of(figure), time, Layer::ALL.into_iter().collect());
}

pub fn as_rig(name: &str, bytes: &[u8]) {
    formats::read(&FOLDER.path().join(name), bytes).iter().for_each(show);
}

/// The bytes after a zero are a YAML file beside it.
pub fn as_xacro(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let text = parts.next().unwrap_or_default();
    written("a.yaml", parts.next().unwrap_or_default());
    as_rig("a.xacro", text);
}

/// A BVH file drives the humanoid, and is driven by it.
pub fn as_person(bytes: &[u8]) {
    let Ok(person) = formats::read("a.bvh".as_ref(), bytes) else { return };
    for (source, target) in [(&person, &*HUMANOID), (&HUMANOID, &person)] {
        if let Ok(motion) = formats::motion_from(source, target) {
            show(&target.clone().with_motion(motion));
        }
    }
}

pub fn as_motion(name: &str, bytes: &[u8]) {
    if let Ok(motion) = formats::read_motion(&written(name, bytes), &LEG) {
        show(&LEG.clone().with_motion(motion));
    }
}

/// A pose that is read must be the same once it has been saved and read again.
pub fn as_pose(bytes: &[u8]) {
    if let Ok((edits, file)) = formats::read_pose(&written("pose.toml", bytes), &LEG.rig) {
        assert_eq!(formats::read_pose_text(&formats::pose_text(&LEG.rig, &edits), &LEG.rig), Ok(edits));
        let other = Edits::from([(0, 1.5), (7, -2.0)]);
        assert_eq!(
            formats::read_pose_text(&formats::revised_pose_text(&file.text, &LEG.rig, &other), &LEG.rig),
            Ok(other)
        );
    }
}

pub fn as_mesh(extension: &str, bytes: &[u8]) {
    written(&format!("mesh.{extension}"), bytes);
    as_rig("a.toml", format!("[[node]]\nname = \"n\"\nshapes = [{{ mesh = \"mesh.{extension}\" }}]").as_bytes());
}
