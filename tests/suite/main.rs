//! All integration tests, in one binary because linking wgpu is slow.

mod bvh;
mod camera;
mod clips;
mod command_line;
mod flatten;
mod lab;
mod lab_panels;
mod panels;
mod pictures;
mod rig_editing;
mod rig_files;
mod support;
mod window;
