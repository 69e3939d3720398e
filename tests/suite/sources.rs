//! Files in memory open just as files on disk do.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::json;
use skelview::formats::{Contents, FolderEntry, Loader, MemoryFiles, PathKind, Progress, Source};
use skelview::rig::{Asset, OutsideData};
use skelview::{ErrorKind, Result};

use crate::acclaim::{AMC, ASF};
use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::*;

fn in_memory<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Loader {
    Loader::new(Arc::new(MemoryFiles::from_iter(files.iter().map(|(name, bytes)| (name, bytes.as_ref())))))
}

/// The asset from memory, once it is known to be the same as that from disk.
#[track_caller]
fn open_both_ways<C: AsRef<[u8]>>(files: &[(&str, C)], name: &str) -> Asset {
    let folder = Folder::new();
    for (name, bytes) in files {
        folder.write(name, bytes);
    }
    let from_disk = open(&folder, name);
    let from_memory = in_memory(files).open(name.as_ref()).unwrap();

    // A disk that ignores case finds a file under the name that was asked for.
    let file_names = |asset: &Asset| {
        Vec::from_iter(asset.inputs.read.iter().map(|file| Some(file.file_name()?.to_ascii_lowercase())))
    };
    assert_eq!(file_names(&from_memory), file_names(&from_disk));
    assert_eq!(from_memory.inputs.outside.len(), from_disk.inputs.outside.len());
    assert_eq!(from_memory.rig.joints(), from_disk.rig.joints());
    assert_eq!(from_memory.clips, from_disk.clips);
    assert_eq!(report(&from_memory), report(&from_disk));
    from_memory
}

#[test]
fn a_robot_finds_its_packages_includes_and_meshes() {
    let robot = r#"<robot xmlns:xacro="x"><xacro:include filename="$(find parts)/urdf/link.xacro"/>
        <xacro:part size="${xacro.load_yaml('../config/arm.yaml')['size']}"/></robot>"#;
    let link = r#"<robot><xacro:macro name="part" params="size"><link name="a"><visual><geometry>
        <mesh filename="package://parts/meshes/plate.stl" scale="${size}"/></geometry></visual></link></xacro:macro></robot>"#;
    let files = [
        ("src/arm/package.xml", "<package><name>arm</name></package>"),
        ("src/arm/urdf/arm.xacro", robot),
        ("src/arm/config/arm.yaml", "size: 3"),
        ("src/vendor/kit/package.xml", "<package><name>parts</name></package>"),
        ("src/vendor/kit/urdf/link.xacro", link),
        ("src/vendor/kit/meshes/PLATE.STL", TRIANGLE_STL),
    ];
    let asset = open_both_ways(&files, "src/arm/urdf/arm.xacro");
    assert_shape_bounds(&asset, None, [0.0; 3], [3.0, 3.0, 0.0]);
    assert!(asset.inputs.outside.is_empty());
}

#[test]
fn a_skeleton_and_its_motion_find_each_other() {
    for name in ["cmu/7.asf", "cmu/7_01.amc"] {
        let asset = open_both_ways(&[("cmu/7.asf", ASF), ("cmu/7_01.amc", AMC)], name);
        assert_near(place(&asset, "root", Some(1.0 / 120.0), &[]), [5.0, 28.0, 0.0]);
    }
}

#[test]
fn a_gltf_finds_its_buffer_and_its_texture() {
    let mut gltf = Gltf::textured_triangle(&["maps/skin%20tone.png"]);
    gltf.json["buffers"] = json!([{ "uri": "body.bin", "byteLength": gltf.binary.len() }]);
    let files = [("body.gltf", gltf.json.to_string().into()), ("body.bin", gltf.binary), ("maps/skin tone.png", png())];
    let asset = open_both_ways(&files, "body.gltf");
    assert_shape_bounds(&asset, None, [0.0; 3], [1.0, 1.0, 0.0]);
    assert!(asset.rig.shapes().all(|shape| shape.material.color_map.is_some()));
}

#[test]
fn folders_motion_and_poses_come_from_memory_too() {
    let leg = leg_bvh(&LEG_ROWS);
    let loader = in_memory(&[
        ("set/take10.bvh", leg.as_str()),
        ("set/take2.bvh", &leg),
        ("set/more/kick.csv", "time,Thigh.z\n0,0\n1,90"),
        ("set/pose.toml", "[joints]\nThigh.z = 5"),
    ]);
    let found = loader.find_files(&["set".into()]).unwrap();
    assert_eq!(found, ["set/take2.bvh", "set/take10.bvh"].map(PathBuf::from));
    let asset = loader.add_motions(loader.open(&found[0]).unwrap(), &["set".into()], &Progress::default()).unwrap();
    assert_eq!(Vec::from_iter(asset.clips.iter().map(|clip| &clip.name)), ["take10", "kick", "take2"]);
    assert_eq!(loader.contents("set/pose.toml".as_ref()), Contents::Pose);
    assert_eq!(loader.read_pose("set/pose.toml".as_ref(), &asset.rig).unwrap().0, edits(&asset, &[("Thigh.z", 5.0)]));
}

#[test]
fn memory_reaches_neither_the_disk_nor_the_environment() {
    let folder = Folder::with(&[("plate.stl", TRIANGLE_STL)]);
    let robot = robot_with_mesh(folder.path("plate.stl").to_str().unwrap());
    assert_mentions(&report(&in_memory(&[("r.urdf", robot)]).open("r.urdf".as_ref()).unwrap()), &["not found"]);

    let mut files = MemoryFiles::default();
    files.insert("r.xacro", r#"<robot><link name="$(optenv PATH unset)_$(env SIDE)"/></robot>"#);
    files.set_variable("SIDE", "left");
    let asset = Loader::new(Arc::new(files)).open("r.xacro".as_ref()).unwrap();
    assert_eq!(asset.rig.nodes()[0].name, "unset_left");
    assert!(asset.inputs.outside.contains(&OutsideData::Environment("the environment variable SIDE".into())));
}

#[test]
fn data_from_outside_a_models_folders_is_told_in_memory_too() {
    let robot = robot_with_mesh("../../private/plate.stl");
    let asset =
        open_both_ways(&[("a/arm/r.urdf", robot.as_str()), ("private/plate.stl", TRIANGLE_STL)], "a/arm/r.urdf");
    assert!(asset.inputs.outside.contains(&OutsideData::Shape("/private/plate.stl".into())));
}

/// A caller's own source, which logs what is listed and claims that `huge.bvh` has 3 GiB.
struct Logged {
    files: MemoryFiles,
    listed: Mutex<Vec<PathBuf>>,
}

impl Source for Logged {
    fn kind(&self, path: &Path) -> Result<PathKind> {
        if path.ends_with("huge.bvh") { Ok(PathKind::File { length: 3 << 30 }) } else { self.files.kind(path) }
    }

    fn read(&self, path: &Path, length: u64, report_share: &dyn Fn(f32)) -> Result<Vec<u8>> {
        self.files.read(path, length, report_share)
    }

    fn list(&self, folder: &Path) -> Result<Box<dyn Iterator<Item = FolderEntry> + '_>> {
        self.listed.lock().unwrap().push(folder.to_owned());
        self.files.list(folder)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.files.absolute(path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.files.real_path(path)
    }

    fn variable(&self, _name: &str) -> Option<String> {
        None
    }
}

#[test]
fn any_source_is_held_to_the_limits_and_listed_once() {
    let files = MemoryFiles::from_iter([("cmu/7.asf", ASF), ("cmu/7_01.amc", AMC), ("cmu/7_02.amc", AMC)]);
    let source = Arc::new(Logged { files, listed: Mutex::default() });
    let loader = Loader::new(source.clone());
    for name in ["cmu/7_01.amc", "cmu/7_02.amc", "cmu/7.asf"] {
        loader.open(name.as_ref()).unwrap();
    }
    assert_eq!(*source.listed.lock().unwrap(), [PathBuf::from("cmu")]);
    assert_eq!(loader.open("huge.bvh".as_ref()).unwrap_err().kind, ErrorKind::PastLimit);
}
