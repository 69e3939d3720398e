//! All integration tests, in one binary because linking wgpu is slow.

mod bvh;
mod camera;
mod clips;
mod command_line;
mod flatten;
mod panels;
mod pictures;
mod rig_files;
mod support;
mod window;
