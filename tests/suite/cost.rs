//! Work and memory follow the size of the input. They are counted in allocations, which do not depend on the machine.

use allocation_counter::measure;
use skelview::formats::{self, Export, Loader, Take};

use crate::acclaim::{AMC, ASF};
use crate::support::command::Folder;
use crate::support::*;

fn chain(nodes: usize, shape: impl Fn(usize) -> String) -> String {
    let node = |index: usize| {
        let parent = index.checked_sub(1).map_or(String::new(), |above| format!("parent = \"n{above}\"\n"));
        let steps = format!("[{{ translate = [0, 0.1, 0] }}, {{ hinge = \"j{index}\", axis = \"x\" }}]");
        format!("[[node]]\nname = \"n{index}\"\n{parent}steps = {steps}\nshapes = [{}]\n", shape(index))
    };
    (0..nodes).map(node).collect()
}

#[track_caller]
fn assert_linear(allocations: impl Fn(usize) -> u64) {
    let [few, many] = [40, 400].map(allocations);
    assert!(many < 12 * few, "ten times the input took {few} and then {many} allocations");
}

#[test]
fn missing_meshes_cost_in_proportion_to_their_number() {
    assert_linear(|count| {
        let folder = Folder::with(&[("r.toml", &chain(count, |index| format!("{{ mesh = 'm{index}.stl' }}")))]);
        for index in 0..count {
            folder.write(&format!("other{index}.stl"), "");
        }
        measure(|| drop(open(&folder, "r.toml"))).count_total
    });
}

#[test]
fn so_do_the_motions_and_skeletons_of_a_folder() {
    assert_linear(|count| {
        let (folder, loader) = (Folder::new(), Loader::default());
        for subject in 0..count {
            folder.write(&format!("subject_{subject}.asf"), ASF);
            folder.write(&format!("subject_{subject}_01.amc"), AMC);
        }
        let open_all = || {
            for path in formats::find_files(&[folder.path("")]).unwrap() {
                loader.open(&path).unwrap();
            }
        };
        measure(open_all).count_total
    });
}

#[test]
fn reading_a_rig_file_takes_under_thirty_times_its_size() {
    let text = chain(5000, |_| "{ sphere = 0.1 }".into());
    let peak = measure(|| drop(rig(&text))).bytes_max;
    assert!(peak < 30 * text.len() as u64, "{peak} bytes for a file of {}", text.len());
}

fn one_joint_moving(nodes: usize, seconds: u32) -> String {
    chain(nodes, |_| String::new())
        + &format!(
            "[[clip]]\nname = 'c'\nkey = [{{ time = 0, joints = {{ j1 = 0 }} }}, {{ time = {seconds}, joints = {{ j1 = 90 }} }}]"
        )
}

#[test]
fn a_glb_export_holds_only_what_moves() {
    let peak = |seconds: u32| {
        let (asset, folder) = (rig(&one_joint_moving(200, seconds)), Folder::new());
        let export = Export {
            placement: asset.placement,
            edits: Default::default(),
            take: Take::whole(Some(asset.clips[0].clone())),
            with_other_clips: true,
            allows_outside: false,
            progress: Default::default(),
            asset,
        };
        measure(|| drop(export.write(&folder.path("out.glb")).unwrap())).bytes_max
    };
    // Each of 3,000 more frames needs a time and a quaternion, which is 20 bytes.
    assert!(peak(101) < peak(1) + 3000 * 100);
}

#[test]
fn a_text_export_past_the_limit_is_refused_after_a_few_rows() {
    // 600,000 frames of 200 nodes are 1.4 GB as 32-bit numbers, and over twice that as text.
    let folder = Folder::with(&[("r.toml", &one_joint_moving(200, 20_000))]);
    folder.fails("export r.toml --set j0=33 -o out.csv", 1, &["2 GiB"]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}
