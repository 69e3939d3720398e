//! Every shader translates for every backend, including those that the tests cannot run.

use naga::back::{PipelineConstants, glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use skelview::render::Shader;

/// Calls `translate` for each entry point, with its switches all on and then all off.
fn for_each_entry_point(translate: impl Fn(&Module, &ModuleInfo, ShaderStage, &str)) {
    let mut count = 0;
    for shader in Shader::ALL {
        let module = naga::front::wgsl::parse_str(&shader.source()).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        for value in [1.0, 0.0] {
            let constants: PipelineConstants =
                module.overrides.iter().map(|(_, switch)| (switch.name.clone().unwrap(), value)).collect();
            for entry in &module.entry_points {
                let only = Some((entry.stage, entry.name.as_str()));
                let (module, info) = pipeline_constants::process_overrides(&module, &info, only, &constants).unwrap();
                translate(&module, &info, entry.stage, &entry.name);
                count += 1;
            }
        }
    }
    assert!(count > 2 * Shader::ALL.len());
}

#[test]
fn to_metal() {
    for_each_entry_point(|module, info, _, name| {
        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (text, translation) = msl::write_string(module, info, &options, &Default::default()).unwrap();
        assert!(translation.entry_point_names.iter().all(Result::is_ok) && text.contains(name), "{name}");
    });
}

#[test]
fn to_hlsl() {
    for_each_entry_point(|module, info, _, name| {
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
        let mut text = String::new();
        let reflection = hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None).unwrap();
        assert!(reflection.entry_point_names.iter().all(Result::is_ok) && text.contains(name), "{name}");
    });
}

#[test]
fn to_spir_v() {
    const MAGIC_NUMBER: u32 = 0x0723_0203;
    for_each_entry_point(|module, info, shader_stage, name| {
        let pipeline = spv::PipelineOptions { shader_stage, entry_point: name.into() };
        assert_eq!(spv::write_vec(module, info, &Default::default(), Some(&pipeline)).unwrap()[0], MAGIC_NUMBER);
    });
}

#[test]
fn to_glsl_es_3_0() {
    for_each_entry_point(|module, info, shader_stage, name| {
        let version = glsl::Version::Embedded { version: 300, is_webgl: true };
        let options = glsl::Options { version, ..Default::default() };
        let pipeline = glsl::PipelineOptions { shader_stage, entry_point: name.into(), multiview: None };
        let mut text = String::new();
        glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default()).unwrap().write().unwrap();
        assert!(text.starts_with("#version 300 es"), "{name}");
    });
}
