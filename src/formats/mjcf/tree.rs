//! Walks the bodies, and expands frames, `replicate` and `attach`. Bodies and sites become nodes.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::attributes::Attributes;
use super::geoms::Geom;
use super::joints;
use super::library::{Library, replicate_count};
use super::model::{MAIN_CLASS, Model, check_depth};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::text::xml::Element;
use crate::math::{Transform, nearest_rotation};
use crate::rig::{LengthUnit, NoteKind, RigBuilder, Shape, Step};

/// Every prefix and suffix is repeated in each name below it.
const LONGEST_NAME: usize = 1000;

/// One use of a model: the file that was opened, or an attachment.
pub struct Instance<'a> {
    pub model: &'a Model,
    pub prefix: String,
    /// By tag and the name as it is written, the index of each copy by its suffix.
    pub named: HashMap<(&'a str, &'a str), Vec<(String, usize)>>,
    /// Those of the rig that it has added.
    pub joints: Range<usize>,
}

/// Where an element stands.
#[derive(Clone)]
pub struct Scope {
    model: usize,
    pub instance: usize,
    /// With none, it is in the world.
    pub body: Option<usize>,
    /// The product of the frames around it, within that body.
    pub frame: DAffine3,
    pub class: usize,
    suffix: String,
    depth: usize,
}

pub struct Tree<'a> {
    library: &'a Library,
    pub builder: RigBuilder,
    pub instances: Vec<Instance<'a>>,
    pub geoms: Vec<Geom<'a>>,
    /// The shapes of each geom that has any, by its index.
    pub solids: Vec<(usize, Vec<Shape>)>,
    /// The node for the world's own shapes, once it has any.
    pub world: Option<usize>,
    /// For each body and site, its world matrix at rest.
    pub rest: Vec<DAffine3>,
    /// Each `<inertial>`, with its node and its frame.
    pub inertials: Vec<(usize, DAffine3, Attributes<'a>)>,
    /// The sites of the world. They are added last, so that the robot is the first figure.
    loose_sites: Vec<(&'a Element, Scope)>,
}

impl<'a> Tree<'a> {
    pub fn grow(library: &'a Library, context: &mut Context) -> Result<Self> {
        let model = &library.models[0];
        let mut tree = Self {
            library,
            builder: RigBuilder { length_unit: LengthUnit::Metres, is_robot: true, ..RigBuilder::default() },
            instances: vec![Instance { model, prefix: String::new(), named: HashMap::new(), joints: 0..0 }],
            geoms: Vec::new(),
            solids: Vec::new(),
            world: None,
            rest: Vec::new(),
            inertials: Vec::new(),
            loose_sites: Vec::new(),
        };
        let (frame, suffix) = (DAffine3::IDENTITY, String::new());
        let world = Scope { model: 0, instance: 0, body: None, frame, class: MAIN_CLASS, suffix, depth: 0 };
        for element in model.entries("worldbody") {
            tree.add(element, &world, context)?;
        }
        for (site, scope) in std::mem::take(&mut tree.loose_sites) {
            tree.add_site(site, &scope)?;
        }
        tree.instances[0].joints.end = tree.builder.joints.len();
        Ok(tree)
    }

    pub fn model(&self, scope: &Scope) -> &'a Model {
        &self.library.models[scope.model]
    }

    /// The element's whole name, under which `index` is remembered. `fallback` is for one that has none.
    pub fn name(&mut self, element: &'a Element, scope: &Scope, index: usize, fallback: &str) -> String {
        let Some(name) = element.get("name").filter(|name| !name.is_empty()) else { return fallback.to_owned() };
        let instance = &mut self.instances[scope.instance];
        instance.named.entry((&element.name, name)).or_default().push((scope.suffix.clone(), index));
        format!("{}{name}{}", instance.prefix, scope.suffix).chars().take(LONGEST_NAME).collect()
    }

    fn add(&mut self, element: &'a Element, scope: &Scope, context: &mut Context) -> Result<()> {
        check_depth(element, scope.depth)?;
        let model = self.model(scope);
        match &*element.name {
            "body" => self.add_body(element, scope, context)?,
            "frame" => {
                let placement = Attributes::plain(model, element).placement()?;
                self.add_children(element, &self.inside(element, scope, placement)?, context)?;
            }
            "replicate" => self.replicate(element, scope, context)?,
            "attach" => self.attach(element, scope, context)?,
            "geom" => {
                self.geoms.push(Geom { element, model, node: scope.body, frame: scope.frame, class: scope.class })
            }
            "site" if scope.body.is_none() => self.loose_sites.push((element, scope.clone())),
            "site" => self.add_site(element, scope)?,
            "inertial" => {
                self.inertials.extend(scope.body.map(|body| (body, scope.frame, Attributes::plain(model, element))))
            }
            "joint" | "freejoint" => {}
            "camera" | "light" | "plugin" => {
                context.note_about(NoteKind::Detail, "These tags are not read", &element.name)
            }
            other => context.note_about(NoteKind::Numbers, "These tags are ignored in a body", other),
        }
        Ok(())
    }

    fn add_children(&mut self, element: &'a Element, scope: &Scope, context: &mut Context) -> Result<()> {
        element.children.iter().try_for_each(|child| self.add(child, scope, context))
    }

    /// The scope within a body, a frame or a copy that has this placement.
    pub fn inside(&self, element: &Element, scope: &Scope, placement: DAffine3) -> Result<Scope> {
        let class = self.model(scope).class(element, "childclass", scope.class)?;
        Ok(Scope { frame: scope.frame * placement, class, depth: scope.depth + 1, ..scope.clone() })
    }

    fn add_node(&mut self, element: &'a Element, scope: &Scope, placement: DAffine3) -> usize {
        let index = self.builder.nodes.len();
        let name = self.name(element, scope, index, &format!("{}{index}", element.name));
        let offset = Some(placement.translation).filter(|&offset| offset != DVec3::ZERO).map(Transform::Translate);
        let steps = offset.into_iter().chain(Transform::turn(nearest_rotation(placement.matrix3)));
        self.rest.push(scope.body.map_or(placement, |parent| self.rest[parent] * placement));
        self.builder.add_node(name, scope.body, steps.map(Step::Fixed).collect())
    }

    fn add_body(&mut self, body: &'a Element, scope: &Scope, context: &mut Context) -> Result<()> {
        let inside = self.inside(body, scope, Attributes::plain(self.model(scope), body).placement()?)?;
        let node = self.add_node(body, scope, inside.frame);
        let inside = Scope { body: Some(node), frame: DAffine3::IDENTITY, ..inside };
        // A body's joints come before those of its children, wherever they are written.
        joints::add_all(self, body, node, &inside)?;
        self.add_children(body, &inside, context)
    }

    fn add_site(&mut self, site: &'a Element, scope: &Scope) -> Result<()> {
        let model = self.model(scope);
        let (placement, _) = super::geoms::placement(&model.attributes(site, scope.class)?)?;
        let node = self.add_node(site, scope, scope.frame * placement);
        self.builder.nodes[node].is_helper = true;
        let frame = placement.inverse();
        self.geoms.push(Geom { element: site, model, node: Some(node), frame, class: scope.class });
        Ok(())
    }

    /// Copy i turns by i times each Euler angle, and the offsets add up through those turns.
    fn replicate(&mut self, replicate: &'a Element, scope: &Scope, context: &mut Context) -> Result<()> {
        let own = Attributes::plain(self.model(scope), replicate);
        let (offset, angles) = (own.vector("offset", DVec3::ZERO)?, own.vector("euler", DVec3::ZERO)?);
        let count = replicate_count(own.model, replicate)?;
        let (separator, digits) = (replicate.get("sep").unwrap_or_default(), count.to_string().len());
        let mut position = DVec3::ZERO;
        for copy in 0..count {
            let turn = own.euler(angles * copy as f64)?;
            let mut inside = self.inside(replicate, scope, DAffine3::from_rotation_translation(turn, position))?;
            inside.suffix = format!("{separator}{copy:0digits$}{}", scope.suffix).chars().take(LONGEST_NAME).collect();
            self.add_children(replicate, &inside, context)?;
            position += turn * offset;
        }
        Ok(())
    }

    fn attach(&mut self, attach: &'a Element, scope: &Scope, context: &mut Context) -> Result<()> {
        let (model, parts) = self.library.attached(scope.model, attach)?;
        let inside =
            Scope { model, instance: self.instances.len(), class: MAIN_CLASS, depth: scope.depth + 1, ..scope.clone() };
        let outer = self.instances[scope.instance].prefix.chars();
        let prefix = outer.chain(attach.get("prefix").unwrap_or_default().chars()).take(LONGEST_NAME).collect();
        let first = self.builder.joints.len();
        self.instances.push(Instance {
            model: self.model(&inside),
            prefix,
            named: HashMap::new(),
            joints: first..first,
        });
        for part in parts {
            self.add(part, &inside, context)?;
        }
        self.instances[inside.instance].joints.end = self.builder.joints.len();
        Ok(())
    }
}
