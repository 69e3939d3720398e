//! The crowd benchmark with `bevy_transform` in it. It is a crate of its own so that the tests never build Bevy.

#[path = "../../support/crowd.rs"]
mod crowd;
#[path = "../../support/humanoid.rs"]
mod humanoid;
#[path = "../../support/plain.rs"]
mod plain;

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_transform::prelude::*;
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms,
};
use skelview::eval::CrowdMember;

use self::humanoid::NODES;
use self::plain::Keys;

/// An entity for each joint. Each frame writes every `Transform`, and runs Bevy's own propagation.
fn bevy(keys: &Keys<NODES>, figures: &[CrowdMember]) -> (f64, [f32; 3]) {
    ComputeTaskPool::get_or_init(TaskPool::new);
    let mut world = World::new();
    let mut schedule = Schedule::default();
    let mut joints = Vec::new();
    world.init_resource::<StaticTransformOptimizations>();
    schedule.add_systems((mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms).chain());
    for first in (0..figures.len()).map(|figure| figure * NODES) {
        for parent in &keys.parents {
            joints.push(match parent {
                Some(parent) => world.spawn((Transform::IDENTITY, ChildOf(joints[first + parent]))).id(),
                None => world.spawn(Transform::IDENTITY).id(),
            });
        }
    }
    let mut transforms = world.query::<&mut Transform>();
    let nanoseconds = plain::time(figures.len(), NODES, || {
        let mut transforms = transforms.query_mut(&mut world);
        let sampled = figures.iter().flat_map(|figure| keys.sample(figure.time));
        for (&joint, (translation, rotation)) in joints.iter().zip(sampled) {
            let mut transform = transforms.get_mut(joint).unwrap();
            transform.translation = translation.to_array().into();
            [transform.rotation.x, transform.rotation.y, transform.rotation.z, transform.rotation.w] =
                rotation.to_array();
        }
        schedule.run(&mut world);
    });
    (nanoseconds, world.get::<GlobalTransform>(joints[joints.len() - 1]).unwrap().translation().to_array())
}

fn main() -> std::process::ExitCode {
    crowd::run(&[("bevy_transform, 1 thread", bevy)])
}
