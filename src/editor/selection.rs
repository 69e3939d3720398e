//! What the user has picked.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::eval::match_nodes;
use crate::rig::Rig;

#[derive(Default)]
pub struct Selection {
    /// A node of the figure that the tools act on.
    pub node: Option<usize>,
    /// The nodes of that figure whose trails the user chose.
    pub traced: BTreeSet<usize>,
    /// Among several figures, the one under the pointer.
    pub hovered_figure: Option<usize>,
    /// The joint whose slider is under the pointer, or has the keyboard.
    pub pointed_joint: Option<usize>,
    /// Among several figures, whether one has been picked.
    pub(super) has_figure: bool,
    /// A selected node that the figures since have had no match for. The next that has one takes it up.
    waiting: Option<(Arc<Rig>, usize)>,
}

impl Selection {
    /// Keeps the same joint selected on another figure, by its name or by the part of the body that it is.
    pub(super) fn move_to_figure(&mut self, old: &Arc<Rig>, new: &Rig) {
        self.traced.clear();
        let wanted = match self.node {
            Some(node) => Some((old.clone(), node)),
            None => self.waiting.take(),
        };
        let Some((rig, node)) = wanted else { return };
        let by_name = new.find_node(&rig.nodes()[node].name);
        self.node = by_name.or_else(|| match_nodes(&rig, new).iter().position(|&source| source == Some(node)));
        self.waiting = if self.node.is_none() { Some((rig, node)) } else { None };
    }

    /// For another version of the same rig.
    pub(super) fn renumber(&mut self, same_node: impl Fn(usize) -> Option<usize>) {
        self.node = self.node.and_then(&same_node);
        self.traced = self.traced.iter().copied().filter_map(same_node).collect();
    }

    /// The nodes whose trails the user asks for, by choosing or by selecting them.
    pub fn trailed_nodes(&self) -> BTreeSet<usize> {
        self.traced.iter().copied().chain(self.node).collect()
    }
}
