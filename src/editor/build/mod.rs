//! The state of the workspace in which a rig file is built.

use super::Editor;

#[derive(Default)]
pub struct BuildTool {
    /// The lab opens over this workspace, and closing the lab comes back to it.
    is_open: bool,
}

impl Editor {
    /// Whether the selected figure is a rig file.
    pub fn can_build(&self) -> bool {
        self.can_pose() && self.asset().source.is_some()
    }

    pub fn is_building(&self) -> bool {
        self.build.is_open && !self.lab.is_open && self.can_build()
    }

    pub fn open_build(&mut self) {
        self.close_lab();
        self.build.is_open = true;
        self.selection.node.get_or_insert(0);
    }

    /// Leaves the lab and the building for the plain viewer.
    pub fn open_viewer(&mut self) {
        self.close_lab();
        self.build.is_open = false;
    }
}
