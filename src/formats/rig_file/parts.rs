//! Nodes and parts as the file declares them, and their expansion into a rig.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::shapes::read_shape;
use super::steps::{DeclaredJoint, Steps};
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::placeholders::size_placeholders;
use crate::formats::toml_files::fields::Field;
use crate::rig::{AngleUnit, Culprit, Follows, Joint, NodeOrigin, Rig, RigBuilder, Shape};
use crate::{Error, Result, limits, words};

/// Each level of parts adds to every name below it, so a short file could fill the memory with names.
const MAX_NAME_BYTES: usize = 1 << 30;

struct DeclaredNode<'a> {
    origin: NodeOrigin,
    name: Field<'a>,
    parent: Option<Field<'a>>,
    part: Option<(usize, Field<'a>)>,
    steps: Steps<'a>,
    shapes: Vec<Shape>,
}

impl<'a> DeclaredNode<'a> {
    fn read(
        table: Field<'a>,
        origin: NodeOrigin,
        parts: &PartNames,
        folder: &Path,
        context: &mut Context,
    ) -> Result<Self> {
        let name = table.only(&["name", "parent", "part", "steps", "shapes"])?.need("name")?;
        name.name()?;
        let part = table.optional("part", |part| Ok((parts.index_of(part)?, *part)))?;
        let mut shapes = Vec::new();
        for shape in table.list("shapes")? {
            shapes.extend(read_shape(shape, folder, context)?);
        }
        // A rig may hold a million of these at once.
        shapes.shrink_to_fit();
        Ok(Self { origin, name, parent: table.get("parent"), part, steps: Steps::read(table)?, shapes })
    }
}

struct PartNames<'a> {
    in_order: Vec<&'a str>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> PartNames<'a> {
    fn of(parts: &[Field<'a>]) -> Self {
        let in_order: Vec<&str> = parts.iter().map(|part| part.key).collect();
        // Part 0 is the file's own nodes.
        Self { indices: in_order.iter().copied().zip(1..).collect(), in_order }
    }

    fn index_of(&self, reference: &Field) -> Result<usize> {
        let name = reference.text()?;
        match self.indices.get(name) {
            Some(&index) => Ok(index),
            None => Err(reference.error(words::unknown("part", name, self.in_order.iter().copied()))),
        }
    }
}

/// The file's own nodes are part 0.
pub struct Library<'a> {
    parts: Vec<Vec<DeclaredNode<'a>>>,
}

/// One copy of a part.
struct Instance {
    /// The name of the node that it hangs from and a slash, or nothing for the file's own nodes.
    prefix: String,
    host: Option<usize>,
    outer: Option<usize>,
}

/// What a part expands to.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    steps_and_shapes: usize,
    names: usize,
    name_bytes: usize,
}

impl<'a> Library<'a> {
    pub fn read(root: Field<'a>, folder: &Path, context: &mut Context) -> Result<Self> {
        let named: Vec<Field> = root.optional("parts", |parts| Ok(parts.entries()?.collect()))?.unwrap_or_default();
        let names = PartNames::of(&named);
        let mut read_part = |part: Option<Arc<str>>, tables: Vec<Field<'a>>| -> Result<Vec<DeclaredNode<'a>>> {
            let mut nodes = Vec::with_capacity(tables.len());
            for (index, table) in tables.into_iter().enumerate() {
                let origin = NodeOrigin { part: part.clone(), index };
                nodes.push(DeclaredNode::read(table, origin, &names, folder, context)?);
            }
            Ok(nodes)
        };
        let mut parts = vec![read_part(None, root.list("node")?)?];
        for part in &named {
            parts.push(read_part(Some(part.key.into()), part.items()?)?);
        }
        if parts[0].is_empty() {
            bail!("the file has no [[node]], so there is no rig in it");
        }
        for part in &parts {
            check_names(part)?;
        }
        Ok(Self { parts })
    }

    /// Measures every part without expanding any, so that a cycle or too large a rig is refused at once.
    fn check_size(&self) -> Result<()> {
        let mut sizes: Vec<Option<Size>> = vec![None; self.parts.len()];
        let mut open = vec![false; self.parts.len()];
        let mut pending: Vec<(usize, bool)> = (0..self.parts.len()).map(|part| (part, false)).collect();
        while let Some((part, inner_parts_done)) = pending.pop() {
            if inner_parts_done {
                sizes[part] = Some(self.measure(part, &sizes)?);
                open[part] = false;
            } else if sizes[part].is_none() {
                open[part] = true;
                pending.push((part, true));
                for (inner, place) in self.parts[part].iter().filter_map(|node| node.part) {
                    if open[inner] {
                        return Err(place.error(format!("part `{}` contains itself: a cycle", place.text()?)));
                    }
                    pending.push((inner, false));
                }
            }
        }
        let total = sizes[0].unwrap_or_default();
        limits::check_node_count(total.nodes)?;
        limits::check_step_count(total.steps_and_shapes)?;
        if total.name_bytes > MAX_NAME_BYTES {
            bail!(kind: PastLimit, "the rig's parts are nested so deeply that its names are past the limit of 1 GiB");
        }
        Ok(())
    }

    fn measure(&self, part: usize, sizes: &[Option<Size>]) -> Result<Size> {
        let mut size = Size::default();
        for node in &self.parts[part] {
            let inner = node.part.and_then(|(inner, _)| sizes[inner]).unwrap_or_default();
            let name = node.name.text()?.len();
            let joints = &node.steps.joints;
            let own_bytes = name + joints.iter().map(|declared| declared.joint.name.len()).sum::<usize>();
            let add = |total: usize, inner: usize, own: usize| total.saturating_add(inner).saturating_add(own);
            let inner_bytes = inner.name_bytes.saturating_add(inner.names.saturating_mul(name + 1));
            size = Size {
                nodes: add(size.nodes, inner.nodes, 1),
                steps_and_shapes: add(
                    size.steps_and_shapes,
                    inner.steps_and_shapes,
                    node.steps.steps.len() + node.shapes.len(),
                ),
                names: add(size.names, inner.names, 1 + joints.len()),
                name_bytes: add(size.name_bytes, inner_bytes, own_bytes),
            };
        }
        Ok(size)
    }

    /// The rig, and where each of its nodes is declared.
    pub fn expand(&self) -> Result<(Rig, Vec<NodeOrigin>)> {
        self.check_size()?;
        let mut builder = RigBuilder::default();
        let mut instances = vec![Instance { prefix: String::new(), host: None, outer: None }];
        // For each node and joint of the builder: its instance and its declaration.
        let mut nodes = Vec::new();
        let mut joints = Vec::new();
        // Depth first, so that the joints of a part stay together, in the order of the file.
        let mut pending = vec![(0, self.parts[0].iter())];
        while let Some((instance, remaining)) = pending.last_mut() {
            let instance = *instance;
            let Some(declared) = remaining.next() else {
                pending.pop();
                continue;
            };
            let Instance { prefix, host, .. } = &instances[instance];
            let steps = declared.steps.steps.iter().map(|step| step.with_joint_offset(builder.joints.len())).collect();
            let node = builder.add_node(format!("{prefix}{}", declared.name.text()?), *host, steps);
            builder.nodes[node].shapes = declared.shapes.clone();
            nodes.push((instance, declared));
            for declared in &declared.steps.joints {
                builder.add_joint(Joint { name: format!("{prefix}{}", declared.joint.name), ..declared.joint.clone() });
                joints.push((instance, declared));
            }
            if let Some((part, _)) = declared.part {
                let prefix = format!("{}/", builder.nodes[node].name);
                pending.push((instances.len(), self.parts[part].iter()));
                instances.push(Instance { prefix, host: Some(node), outer: Some(instance) });
            }
        }
        link_parents(&mut builder, &instances, &nodes)?;
        link_followers(&mut builder, &instances, &joints)?;
        let (rig, order) =
            size_placeholders(builder).build_with_order(AngleUnit::Degrees).map_err(|error| match error.culprit {
                Culprit::Rig => Error::new(error.message),
                Culprit::Node(node) => nodes[node].1.name.error(error.message),
                Culprit::Joint(joint) => joints[joint].1.place.error(error.message),
            })?;
        Ok((rig, order.into_iter().map(|node| nodes[node].1.origin.clone()).collect()))
    }
}

/// The checks that need no expansion, which also reach parts that nothing uses.
fn check_names(part: &[DeclaredNode]) -> Result<()> {
    let mut names = HashSet::new();
    for node in part {
        if !names.insert(node.name.text()?) {
            let name = node.name.text()?;
            return Err(node.name.error(format!("node `{name}` is repeated: each node needs a name of its own")));
        }
    }
    for parent in part.iter().filter_map(|node| node.parent) {
        if !parent.text()?.contains('/') && !names.contains(parent.text()?) {
            let known = part.iter().filter_map(|node| node.name.text().ok());
            return Err(parent.error(words::unknown("parent", parent.text()?, known)));
        }
    }
    Ok(())
}

fn link_parents(builder: &mut RigBuilder, instances: &[Instance], nodes: &[(usize, &DeclaredNode)]) -> Result<()> {
    let indices: HashMap<&str, usize> = builder.nodes.iter().map(|node| node.name.as_str()).zip(0..).collect();
    let mut links = Vec::new();
    for (node, &(instance, declared)) in nodes.iter().enumerate() {
        // With no parent, a node stays under the host of its part.
        let Some(reference) = declared.parent else { continue };
        let prefix = &instances[instance].prefix;
        let name = reference.text()?;
        let Some(&parent) = indices.get(format!("{prefix}{name}").as_str()) else {
            let known = builder.nodes.iter().filter_map(|node| node.name.strip_prefix(prefix));
            return Err(reference.error(words::unknown("parent", name, known)));
        };
        links.push((node, parent));
    }
    for (node, parent) in links {
        builder.nodes[node].parent = Some(parent);
    }
    Ok(())
}

fn link_followers(builder: &mut RigBuilder, instances: &[Instance], joints: &[(usize, &DeclaredJoint)]) -> Result<()> {
    let indices: HashMap<&str, usize> = builder.joints.iter().map(|joint| joint.name.as_str()).zip(0..).collect();
    let mut links = Vec::new();
    for (joint, &(instance, declared)) in joints.iter().enumerate() {
        let Some(follows) = &declared.follows else { continue };
        let name = follows.leader.text()?;
        let scopes = std::iter::successors(Some(instance), |&inner| instances[inner].outer);
        let mut found = scopes.filter_map(|scope| indices.get(format!("{}{name}", instances[scope].prefix).as_str()));
        let Some(mut leader) = found.next().copied() else {
            let known = builder.joints.iter().map(|joint| joint.name.as_str());
            return Err(follows.leader.error(words::unknown("joint", name, known)));
        };
        // A joint may follow one of its own name further out.
        if leader == joint
            && let Some(&outer) = found.next()
        {
            leader = outer;
        }
        links.push((joint, Follows::linear(leader, follows.times, follows.plus)));
    }
    for (joint, follows) in links {
        builder.joints[joint].follows = Some(follows);
    }
    Ok(())
}
