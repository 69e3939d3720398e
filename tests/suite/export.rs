use fastrand::Rng;
use skelview::eval::{Moment, Positions, SimdLevel, evaluate, pose_at};
use skelview::formats::{Export, Take};
use skelview::glam::{DAffine3, DMat4, DVec3, Vec3};
use skelview::math::Axis;
use skelview::rig::{Asset, Edits, Placement};
use skelview::ui::{Dialog, Notice, Purpose, Request};

use crate::support::command::Folder;
use crate::support::gltf::Gltf;
use crate::support::panels::Panels;
use crate::support::random::{bvh_text, rig_text};
use crate::support::*;

/// The exported file read back, and the report.
pub fn round_trip(asset: &Asset, name: &str) -> (Asset, String) {
    let take = Take::whole(asset.default_clip().map(|clip| asset.clips[clip].clone()));
    let (placement, folder) = (asset.placement, Folder::new());
    let export = Export {
        asset: asset.clone(),
        placement,
        edits: Edits::new(),
        take,
        with_other_clips: true,
        allows_outside: false,
        progress: Default::default(),
    };
    let notes = export.write(&folder.path(name)).unwrap();
    (open(&folder, name), notes.iter().map(|note| format!("{note}\n")).collect())
}

fn worlds(asset: &Asset, clip: Option<usize>, time: f64) -> Vec<DMat4> {
    evaluate(
        &asset.rig,
        &pose_at(&asset.rig, clip.map(|clip| Moment { clip: &asset.clips[clip], time }), &Edits::new()),
    )
}

fn sources() -> Vec<Asset> {
    let folder = Folder::with(&[
        ("a.asf", crate::acclaim::ASF),
        ("a.amc", crate::acclaim::AMC),
        ("m.csv", "time,swing,lift\n0,0,0.5\n0.3,1.5,1\n0.4,-2,0.7\n"),
    ]);
    let robot = read("arm.urdf", crate::urdf::ARM);
    let motion = skelview::formats::read_motion(&folder.path("m.csv"), &robot).unwrap();
    let mut strip = Gltf::skinned_strip();
    let scales = strip.floats(3, &[1.0, 1.0, 1.0, 2.0, 0.5, -1.0, 1.0, 3.0, 1.0]);
    strip.animate(1, "scale", "STEP", &[0.0, 0.1, 0.25], scales);
    let random = (0..30).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        if seed % 2 == 0 { rig(&rig_text(rng)) } else { read("r.bvh", bvh_text(rng)) }
    });
    let known = [
        open(&folder, "a.amc"),
        read("a.fbx", crate::fbx::SCENE),
        read("a.glb", strip.glb()),
        robot.with_clips_first(motion.clips),
        skelview::formats::example("humanoid").unwrap(),
    ];
    known.into_iter().chain(random).collect()
}

#[test]
fn export_and_import_give_the_same_positions_on_every_frame_for_every_format() {
    for (source, name) in sources().iter().flat_map(|source| [(source, "out.glb"), (source, "out.bvh")]) {
        let (copy, _) = round_trip(source, name);
        let y_up =
            Placement::try_new(Axis::Y, 1.0).unwrap().world_from_file().inverse() * source.placement.world_from_file();
        let expected_from_source = if name == "out.glb" { y_up } else { DAffine3::IDENTITY };
        let own = source.default_clip();
        let (frames, fps) = own.map_or((1, 30.0), |clip| (source.clips[clip].frames, source.clips[clip].fps));
        let other = own.map(|clip| copy.clip_named(&source.clips[clip].name).unwrap_or(0));
        assert!(other.is_none_or(|clip| copy.clips[clip].frames == frames));
        for frame in 0..frames {
            let (want, got) = (worlds(source, own, frame as f64 / fps), worlds(&copy, other, frame as f64 / fps));
            for (node, want) in source.rig.nodes().iter().zip(want) {
                let want = expected_from_source.transform_point3(want.w_axis.truncate());
                let got = got[copy.rig.node_named(&node.name).unwrap()].w_axis.truncate();
                assert!(
                    got.distance(want) < 2e-4 * (1.0 + want.length()),
                    "{} of {:?} as {name} on {frame}: {got} for {want}",
                    node.name,
                    source.path
                );
            }
        }
    }
}

#[test]
fn a_glb_keeps_shapes_skins_and_shear() {
    let sheared =
        rig("up = \"z\"\nunit = 0.5\n[[node]]\nname = \"n\"\nsteps = [{ shear = { xy = 1 } }, { reflect = \"z\" }]\n\
        shapes = [{ box = [2, 2, 2], color = \"#336699\", steps = [{ translate = [0, 0, 3] }] }]");
    let (copy, report) = round_trip(&sheared, "out.glb");
    // The box spans ±2, ±1 and −4 to −2. Halved and with Y up, (x, y, z) is (x, z, −y).
    assert_shape_bounds(&copy, None, [-1.0, -2.0, -0.5], [1.0, -1.0, 0.5]);
    assert_eq!(copy.rig.shapes().next().unwrap().material.color, Some([0x33, 0x66, 0x99]));
    assert_mentions(&report, &["shear", "`n`"]);

    let strip = read("a.glb", Gltf::skinned_strip().glb());
    let vertices = |asset: &Asset| -> Vec<DVec3> {
        let name =
            format!("{}.z", strip.rig.nodes()[strip.rig.shapes().next().unwrap().mesh().unwrap().skin[1].node].name);
        let worlds: Vec<DAffine3> =
            evaluate(&asset.rig, &pose(asset, None, &[(&name, 70.0)])).into_iter().map(DAffine3::from_mat4).collect();
        let instance = asset.rig.shapes().next().unwrap().mesh().unwrap();
        instance.mesh.vertices().iter().map(|vertex| instance.place(vertex, DAffine3::IDENTITY, &worlds)).collect()
    };
    let (got, want) = (vertices(&round_trip(&strip, "out.glb").0), vertices(&strip));
    assert!(got.len() == want.len() && got.iter().zip(want).all(|(got, want)| got.distance(want) < 1e-4));
}

const SPIN: &str = "[[node]]\nname = \"a b\"\nsteps = [{ hinge = \"a\", axis = [0.1, 1, 0] }]\nshapes = [{ sphere = 1 }]\n\
    [[node]]\nname = \"=1+1\"\nparent = \"a b\"\nsteps = [{ translate = [0, 0, 1] }]\n\
    [[clip]]\nname = \"spin\"\nease = \"linear\"\nfps = 10\n\
    [[clip.key]]\ntime = 0\njoints = { a = 0 }\n[[clip.key]]\ntime = 10\njoints = { a = 1000 }";

#[test]
fn bvh_angles_stay_continuous_through_many_turns_and_what_is_lost_is_reported() {
    let (copy, report) = round_trip(&rig(SPIN), "out.bvh");
    let table = &copy.clips[0].table;
    let steps = (1..table.rows())
        .flat_map(|row| (0..table.columns).map(move |column| table.get(row, column) - table.get(row - 1, column)));
    assert!(steps.map(f64::abs).fold(0.0, f64::max) < 12.0 && table.values.iter().any(|&angle| angle > 990.0));
    assert_mentions(&report, &["no shapes", "underscores: `a b`", "sampled at 10 frames"]);
}

#[test]
fn a_glb_keeps_a_spin_that_is_too_fast_for_its_frames() {
    let source = rig(&SPIN.replace("1000", "30000"));
    let (copy, _) = round_trip(&source, "out.glb");
    for time in [0.03, 0.05, 4.17] {
        assert_same_matrix(worlds(&copy, Some(0), time)[1], worlds(&source, Some(0), time)[1], 1e-2);
    }
}

#[test]
fn npy_and_csv_hold_the_chosen_frames_with_edits_applied() {
    let folder = Folder::with(&[("leg.bvh", &leg_bvh(&LEG_ROWS)), ("spin.toml", SPIN)]);
    folder.succeeds("export leg.bvh -o out.npy --frames 1..3 --set Shin.x=0");
    let bytes = std::fs::read(folder.path("out.npy")).unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert_mentions(std::str::from_utf8(&bytes[10..start]).unwrap(), &["'<f4'", "'shape': (2, 4, 3)", "False"]);
    assert_eq!((&bytes[..8], start % 64, bytes[start - 1]), (&b"\x93NUMPY\x01\x00"[..], 0, b'\n'));
    let places: Vec<[f32; 3]> = bytemuck::pod_collect_to_vec(&bytes[start..]);
    assert_eq!(places.len(), 8);
    assert!(
        Vec3::from(places[3]).abs_diff_eq([200.0, 90.0, 0.0].into(), 1e-4)
            && Vec3::from(places[7]).abs_diff_eq([210.0, 0.0, -2.5].into(), 1e-4)
    );

    folder.succeeds("export leg.bvh -o out.csv --frame 2");
    let text = folder.text("out.csv");
    assert!(text.starts_with("frame,time,Hips_x,Hips_y,Hips_z,Thigh_x") && text.lines().count() == 2);
    assert_mentions(&text, &["\n2,1,200.0,90.0,-2.5,210.0,"]);
    assert_mentions(&folder.succeeds("export spin.toml -o out.csv").err, &["formulas"]);
    assert_mentions(&folder.text("out.csv"), &[",a b_x,", ",'=1+1_x,"]);
}

#[test]
fn positions_across_frames_equal_the_plain_evaluator_on_every_simd_level() {
    for asset in sources().iter().filter(|asset| asset.default_clip().is_some()) {
        let (index, nodes) = (asset.default_clip(), asset.rig.nodes().len());
        let clip = &asset.clips[index.unwrap()];
        let on_frames = (0..19).map(|frame| (frame % clip.frames) as f64 / clip.fps);
        for (times, level) in [on_frames.collect(), vec![0.013, 0.4]]
            .iter()
            .flat_map(|times: &Vec<f64>| SimdLevel::available().into_iter().map(move |level| (times, level)))
        {
            let (mut positions, mut places) = (
                Positions::new(asset.rig.clone(), Some(clip.clone()), &Edits::new()).unwrap(),
                vec![[0.0; 3]; times.len() * nodes],
            );
            positions.level = level;
            positions.at(times, &mut places).unwrap();
            for (got, want) in places.into_iter().zip(times.iter().flat_map(|&time| worlds(asset, index, time))) {
                let want = want.w_axis.truncate();
                assert!(Vec3::from(got).as_dvec3().distance(want) < 1e-5 * (1.0 + want.length()), "{got:?} for {want}");
            }
        }
    }
}

#[test]
fn an_export_that_is_refused_changes_no_file() {
    let text = leg_bvh(&LEG_ROWS);
    let folder = Folder::with(&[("leg.bvh", &text), ("other.bvh", &text), ("old.npy", "old")]);
    folder.fails("export leg.bvh -o ./leg.bvh", 1, &["input file"]);
    folder.fails("export leg.bvh --motion other.bvh -o other.bvh", 1, &["input file"]);
    folder.fails("export leg.bvh -o old.npy --frames 1..4", 1, &["has 0..3"]);
    folder.fails("export leg.bvh -o old.npy --frames 2..2", 1, &["holds no frames"]);
    folder.fails("export leg.bvh -o old.npy --set Hips.tx=1e300", 1, &["too large"]);
    folder.fails("export leg.bvh -o out.fbx", 1, &[".glb, .bvh, .npy, .npz or .csv"]);
    assert_eq!((folder.text("leg.bvh"), folder.text("old.npy")), (text, "old".into()));
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn the_menu_exports_what_the_command_does() {
    let folder = Folder::with(&[("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    let mut panels = Panels::new(open(&folder, "leg.bvh"));
    panels.editor().set_joint(7, 20.0);
    for label in ["File", "Export…", "CSV"] {
        panels.click(label);
    }
    panels.type_into("First frame", "1");
    let Some(Dialog::Export(choice)) = panels.interface().dialog.take() else { panic!("no dialog") };
    panels.interface().requests.push(Request::Typed(Purpose::Export(choice), folder.path("menu")));
    panels.serve_until(|panels| matches!(panels.interface().notice, Some(Notice::Done(_))));
    folder.succeeds("export leg.bvh -o command.csv --frames 1.. --set Thigh.y=20");
    assert_eq!(folder.text("menu.csv"), folder.text("command.csv"));
}

#[test]
fn a_trimmed_bvh_keeps_its_channels_and_its_numbers() {
    let hierarchy = "HIERARCHY\nROOT a\n{\nOFFSET 0 0.1234567891 0\nCHANNELS 6 Zrotation Xrotation Yrotation Xposition Yposition Zposition\n\
        JOINT b\n{\nOFFSET 0 5 0\nCHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation\n\
        JOINT c\n{\nOFFSET 1 5 0\nCHANNELS 3 Yposition Zrotation Xrotation\nJOINT c_end\n{\nOFFSET 0 1 0\nCHANNELS 0\n\
        End Site\n{\nOFFSET 0 1 0\n}\n}\n}\n}\n}\nMOTION\n";
    let rows = ["0 0 0 0 0 0 0 5 0 0 0 0 5 0 0", "370 1.25 -3 4.1 5 6 0 5 0 7 95 9 5 10.123 11"];
    let text = format!("{hierarchy}Frames: 3\nFrame Time: 0.5\n{}\n{}\n{}\n", rows[0], rows[1], rows[0]);
    let folder = Folder::with(&[("a.bvh", &text)]);
    assert_eq!(folder.succeeds("export a.bvh --frames 1.. -o cut.bvh").err, "");
    assert_eq!(
        folder.text("cut.bvh").replace('\t', ""),
        format!("{hierarchy}Frames: 2\nFrame Time: 0.5\n{}\n{}\n", rows[1], rows[0])
    );

    assert_mentions(&folder.succeeds("export a.bvh --set c.tx=3 -o set.bvh").err, &["no channel", "`c.tx`"]);
    assert_near(place(&open(&folder, "set.bvh"), "c", Some(0.0), &[]), [3.0, 10.0, 0.0]);
}
