//! What each fuzz target does with its bytes: read them and, if that succeeds, pose the result as a window would.

use std::sync::{Arc, LazyLock};

use skelview::formats::{self, Loader, MemoryFiles};
use skelview::rig::{Asset, Edits};
use skelview::scene::{Document, Figure, Layer, Scene};

const SKELETON: &str = ":root\n order TX TY TZ RX RY RZ\n:bonedata\n begin\n name thigh\n direction 0 -1 0\n length 9\n \
    axis 0 0 20 XYZ\n dof rx ry rz\n end\n begin\n name foot\n direction 0 0 1\n length 2\n dof rx\n end\n\
    :hierarchy\n begin\n root thigh\n thigh foot\n end\n";

static LEG: LazyLock<Asset> = LazyLock::new(|| loader(&[]).open("leg.asf".as_ref()).unwrap());
static HUMANOID: LazyLock<Asset> = LazyLock::new(|| formats::example("humanoid").unwrap());

static BIPED: LazyLock<Asset> =
    LazyLock::new(|| formats::read("a.xml".as_ref(), include_bytes!("../../tests/fixtures/biped.xml")).unwrap());

/// It has these files and the leg's skeleton, and can reach no others, whatever paths the fuzzer makes up.
fn loader(files: &[(&str, &[u8])]) -> Loader {
    let mut source = MemoryFiles::from_iter(files.iter().copied());
    source.insert("leg.asf", SKELETON);
    Loader::new(Arc::new(source))
}

fn open_and_show(name: &str, bytes: &[u8], beside: &[(&str, &[u8])]) {
    if let Ok(asset) = loader(beside).read(name.as_ref(), bytes) {
        show(&asset);
    }
}

fn show(asset: &Asset) {
    let figure = Figure::new(asset.clone());
    let time = 0.37 * figure.animation().seconds();
    Scene::new(&Document::of(figure), time, Layer::ALL.into_iter().collect());
}

pub fn as_rig(name: &str, bytes: &[u8]) {
    open_and_show(name, bytes, &[]);
}

/// The bytes after a zero are a YAML file beside it.
pub fn as_xacro(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let text = parts.next().unwrap_or_default();
    open_and_show("a.xacro", text, &[("a.yaml", parts.next().unwrap_or_default())]);
}

/// It can include or attach itself. It is checked too, and its loops are closed.
pub fn as_mjcf(bytes: &[u8]) {
    let Ok(asset) = loader(&[("b.xml", bytes)]).read("a.xml".as_ref(), bytes) else { return };
    if asset.rig.nodes().len() < 200 {
        show(&asset);
        _ = Figure::new(asset.clone()).animation().review();
        _ = skelview::eval::close_loops(&asset.rig, &mut vec![0.3; asset.rig.joints().len()], &[]);
    }
}

/// Its first bytes choose the reader.
pub fn as_log(bytes: &[u8]) {
    let name = match bytes {
        [0x89, ..] => "a.mcap",
        [0x80 | 0x93 | b'P', ..] => "a.npz",
        _ => "a.csv",
    };
    if let Ok(motion) = loader(&[(name, bytes)]).read_motion(name.as_ref(), &BIPED) {
        show(&BIPED.clone().with_motion(motion));
    }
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
    if let Ok(motion) = loader(&[(name, bytes)]).read_motion(name.as_ref(), &LEG) {
        show(&LEG.clone().with_motion(motion));
    }
}

/// A pose that is read must be the same once it has been saved and read again.
pub fn as_pose(bytes: &[u8]) {
    if let Ok((edits, file)) = loader(&[("pose.toml", bytes)]).read_pose("pose.toml".as_ref(), &LEG.rig) {
        assert_eq!(formats::read_pose_text(&formats::pose_text(&LEG.rig, &edits), &LEG.rig), Ok(edits));
        let other = Edits::from([(0, 1.5), (7, -2.0)]);
        assert_eq!(
            formats::read_pose_text(&formats::revised_pose_text(&file.text, &LEG.rig, &other), &LEG.rig),
            Ok(other)
        );
    }
}

pub fn as_mesh(extension: &str, bytes: &[u8]) {
    let mesh = format!("mesh.{extension}");
    let rig = format!("[[node]]\nname = \"n\"\nshapes = [{{ mesh = \"{mesh}\" }}]");
    open_and_show("a.toml", rig.as_bytes(), &[(&mesh, bytes)]);
}
