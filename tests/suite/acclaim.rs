use skelview::formats;

use crate::support::command::Folder;
use crate::support::*;

pub const ASF: &str = "# A leg.\n:units\n length 0.45\n angle deg\n:root\n order TX TY TZ RX RY RZ\n axis XYZ\n position 0 0 0\n orientation 0 0 0
:bonedata\n begin\n  name hip\n  direction 1 0 0\n  length 2\n  axis 0 0 0 XYZ\n end
 begin\n  name thigh\n  direction 0 -1 0\n  length 14\n  axis 0 0 0 XYZ\n  dof rx ry rz\n  limits (-160 20)\n   (-inf inf)\n   (-60.5 70)\n end
 begin\n  name foot\n  direction 0 -1 0\n  length 14\n  axis 0 90 0 XYZ\n  dof rx\n end
:hierarchy\n begin\n  root hip\n  hip thigh\n  thigh foot\n end\n";
pub const AMC: &str = "#!OML:ASF x\n:FULLY-SPECIFIED\n:DEGREES\n1\nroot 0 28 0 0 0 0\nthigh 0 0 0\nfoot 90\n2\nfoot 0\nthigh 90 90 0 # kick\nroot 5 28 0 0 0 0\n";

#[test]
fn either_file_opens_the_pair() {
    let folder = Folder::with(&[
        ("7.asf", ASF),
        ("77.asf", ":units"),
        ("7_01.AMC", &AMC.replace('\n', "\r\n")),
        ("77_01.amc", ""),
    ]);
    for name in ["7.asf", "7_01.AMC"] {
        let asset = open(&folder, name);
        assert_eq!((asset.clips.len(), asset.clips[0].frames, asset.clips[0].fps), (1, 2, 120.0));
        // The foot's own x axis is the world's −z. The thigh turns about x first, and then about y.
        assert_near(place(&asset, "foot_end", Some(0.0), &[]), [-12.0, 14.0, 0.0]);
        assert_near(place(&asset, "foot", Some(1.0), &[]), [-7.0, 28.0, 0.0]);
        assert_close(asset.placement.unit, 0.0254 / 0.45);
        let limits = ["thigh.y", "thigh.z"].map(|name| asset.rig.joints()[asset.rig.find_joint(name).unwrap()].min);
        assert_eq!(limits, [None, Some(-60.5)]);
    }
}

#[test]
fn faults_are_located_and_a_cut_frame_is_dropped() {
    let folder = Folder::with(&[
        ("a/s.asf", ASF),
        ("a/cut.amc", &format!("{AMC}3\nroot 1 2")),
        ("a/bad.amc", &AMC.replace("thigh 0 0 0", "thigh 0")),
        ("b/lone.amc", AMC),
    ]);
    let cut = open(&folder, "a/cut.amc");
    assert!(cut.clips[0].frames == 2 && report(&cut).contains("cut short"));
    folder.fails("info a/bad.amc", 1, &["bad.amc:6:", "3 finite numbers"]);
    folder.fails("info b/lone.amc", 1, &["lone.amc", ".asf"]);
    assert_eq!(formats::read_motion(&folder.path("b/lone.amc"), &cut).unwrap().clips[0].frames, 2);
    assert_refused("s.asf", ASF.replace("hip thigh", "hip tigh"), &["s.asf:37:", "did you mean `thigh`"]);
}
