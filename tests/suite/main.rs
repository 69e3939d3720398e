//! All integration tests, in one binary because linking wgpu is slow.

mod acclaim;
mod bvh;
mod camera;
mod clips;
mod command_line;
mod damage;
mod fbx;
mod flatten;
mod gltf;
mod lab;
mod lab_panels;
mod motion;
mod panels;
mod pictures;
mod rig_editing;
mod rig_files;
mod skinning;
mod support;
mod urdf;
mod window;
mod xacro;
