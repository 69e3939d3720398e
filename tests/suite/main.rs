//! All integration tests, in one binary because linking wgpu is slow.

mod acclaim;
mod bvh;
mod camera;
mod captures;
mod clips;
mod command_line;
mod crowds;
mod damage;
mod export;
mod fbx;
mod figures;
mod films;
mod flatten;
mod gallery;
mod gltf;
mod hand;
mod keying;
mod lab;
mod lab_panels;
mod mirror;
mod motion;
mod panels;
mod pictures;
mod reach;
mod recovery;
mod retarget;
mod rig_editing;
mod rig_files;
#[cfg(unix)]
mod signals;
mod skinning;
mod support;
mod urdf;
mod window;
mod xacro;
