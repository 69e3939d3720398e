//! How each example opens: on the tab that its hint names, with its node selected and seen from the right side.

use glam::{DVec3, DVec4, dvec3};

use crate::editor::Editor;
use crate::editor::viewport::Vantage;
use crate::formats::{EXAMPLES, Example};
use crate::lab::{Lab, Topic};

/// With x to the right and y up, and room for the first numbers on both axes.
const FROM_ABOVE: Vantage =
    Vantage { theta: -90.0, phi: 0.0, fill: 0.76, also_shown: &[dvec3(-0.5, -0.5, 0.0), DVec3::Y] };
/// Low enough, and with enough sky, for the horizon to be in the picture.
const ALONG_THE_TRACK: Vantage = Vantage { theta: -84.0, phi: 78.0, fill: 0.8, also_shown: &[dvec3(0.0, 7.0, 2.2)] };

struct Lesson {
    example: &'static str,
    topic: Topic,
    node: &'static str,
    vantage: Option<Vantage>,
    probe: DVec4,
}

const fn lesson(example: &'static str, topic: Topic, node: &'static str, vantage: Option<Vantage>) -> Lesson {
    Lesson { example, topic, node, vantage, probe: DVec4::W }
}

/// The humanoid has none, since it is what the plain viewer starts with.
const LESSONS: [Lesson; 8] = [
    lesson("order", Topic::Product, "TR", Some(FROM_ABOVE)),
    lesson("pivot", Topic::Readings, "plate", Some(FROM_ABOVE)),
    lesson("linear", Topic::Grid, "sheared", Some(FROM_ABOVE)),
    lesson("face", Topic::Gpu, "head", None),
    lesson("wheel", Topic::Readings, "wheel", None),
    lesson("cart", Topic::Stack, "front_left/wheel", None),
    lesson("crane", Topic::Product, "hook", None),
    Lesson { probe: DVec4::Y, ..lesson("track", Topic::Probe, "track", Some(ALONG_THE_TRACK)) },
];

impl Editor {
    fn find_lesson(&self) -> Option<&'static Lesson> {
        if self.file().rig_path().is_some() || self.document().shows_several() {
            return None;
        }
        LESSONS.iter().find(|lesson| self.asset().path.as_os_str() == lesson.example)
    }

    /// The example that is open by itself, if it has something to teach.
    pub fn lesson(&self) -> Option<&'static Example> {
        let lesson = self.find_lesson()?;
        EXAMPLES.iter().find(|example| example.name == lesson.example)
    }

    /// For a document that has just opened.
    pub(in crate::editor) fn start_lesson(&mut self) {
        let lesson = self.find_lesson();
        self.viewport.vantage = lesson.and_then(|lesson| lesson.vantage);
        self.lab.numbers_axes = self.viewport.vantage == Some(FROM_ABOVE);
        self.lab.probe = lesson.map_or(Lab::default().probe, |lesson| lesson.probe);
        let Some(lesson) = lesson else { return };
        self.lab.reading_progress = 0.0;
        self.selection.node = self.rig().find_node(lesson.node);
        self.open_lab(lesson.topic);
    }
}
