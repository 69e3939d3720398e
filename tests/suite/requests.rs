//! Pictures and exports through the library's one request.

use skelview::formats::Progress;
use skelview::output::{ExportOptions, Frames, Output, RenderOptions, Request, Writer};
use skelview::scene::{Document, Figure, Layout};

use crate::films::BALL;
use crate::support::command::Folder;
use crate::support::*;

fn picture_of(document: Document, frames: Frames) -> Request {
    Request { document, frames, output: Output::Render(RenderOptions { size: Some([96, 64]), ..Default::default() }) }
}

#[test]
fn one_writer_makes_what_the_commands_do_in_any_order() {
    let folder = Folder::with(&[("ball.toml", BALL), ("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    let mut writer = Writer::default();
    for (name, frame) in [("ball.toml", 5), ("leg.bvh", 1), ("ball.toml", 5)] {
        folder.succeeds(&format!("render {name} --frame {frame} --size 96x64 -o out.png"));
        let request = picture_of(Document::of(Figure::new(open(&folder, name))), Frames::Frame(frame));
        assert!(writer.picture(&request).unwrap() == folder.image("out.png"), "{name}");
    }

    folder.succeeds("export leg.bvh --frames 1.. -o command.csv");
    let request = Request {
        document: Document::of(Figure::new(open(&folder, "leg.bvh"))),
        frames: Frames::Range { first: 1, end: None },
        output: Output::Export(ExportOptions::default()),
    };
    writer.write(&request, &folder.path("library.csv"), &Progress::default()).unwrap();
    assert_eq!(folder.text("library.csv"), folder.text("command.csv"));
}

#[test]
fn a_request_that_cannot_be_met_is_an_error_and_writes_nothing() {
    let folder = Folder::with(&[("ball.toml", BALL), ("leg.bvh", &leg_bvh(&LEG_ROWS))]);
    let figure = |name: &str| Figure::new(open(&folder, name));
    let both = Document::new(vec![figure("ball.toml"), figure("leg.bvh")], Layout::Grid).unwrap();
    let one = Document::of(figure("leg.bvh"));
    let export = |document: &Document| Request {
        output: Output::Export(ExportOptions::default()),
        ..picture_of(document.clone(), Frames::All)
    };
    let with = |options| Request { output: Output::Render(options), ..picture_of(one.clone(), Frames::All) };
    for (request, name, cause) in [
        (picture_of(one.clone(), Frames::Frame(3)), "out.png", "no frame 3"),
        (picture_of(one.clone(), Frames::Time(f64::NAN)), "out.png", "no time"),
        (picture_of(both.clone(), Frames::Time(99.0)), "out.png", "the longest clip"),
        (picture_of(both.clone(), Frames::Frame(1)), "out.png", "different frame rates"),
        (with(RenderOptions { size: Some([0, 10]), ..Default::default() }), "out.png", "0x10"),
        (with(RenderOptions { poses: Some(0), ..Default::default() }), "out.png", "from 1 up"),
        (export(&both), "out.csv", "one figure"),
        (export(&one), "leg.bvh", "never written"),
    ] {
        let error = Writer::default().write(&request, &folder.path(name), &Progress::default()).unwrap_err();
        assert_mentions(&error.to_string(), &[cause]);
    }
    assert!(!folder.path("out.png").exists() && !folder.path("out.csv").exists());
}
