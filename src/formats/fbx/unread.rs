//! What an FBX file has that skelview repairs or leaves out.

use ufbx::{SkinningMethod, WarningType};

use crate::formats::context::Context;
use crate::rig::NoteKind;

pub fn note_unread(scene: &ufbx::Scene, context: &mut Context) {
    for warning in &scene.metadata.warnings {
        let kind = match warning.type_ {
            WarningType::BadUnicode => continue,
            WarningType::UnsupportedVersion | WarningType::DuplicateObjectId => NoteKind::Numbers,
            WarningType::TruncatedArray | WarningType::MissingGeometryData | WarningType::IndexClamped => {
                NoteKind::Appearance
            }
            _ => NoteKind::Detail,
        };
        context.note_about(kind, "The file has faults that were repaired", &warning.description);
    }
    let blends_quaternions = |skin: &ufbx::Ref<ufbx::SkinDeformer>| {
        matches!(skin.skinning_method, SkinningMethod::DualQuaternion | SkinningMethod::BlendedDqLinear)
    };
    let has_constraints =
        scene.constraints.iter().any(|constraint| constraint.active && !constraint.targets.is_empty());
    let has_surfaces = scene.nurbs_surfaces.count + scene.cache_deformers.count > 0;
    let has_in_betweens = scene.blend_channels.iter().any(|channel| channel.keyframes.count > 1);
    for (is_there, kind, text) in [
        (
            has_constraints,
            NoteKind::Numbers,
            "Constraints are left out. Bake them before exporting to see their effect.",
        ),
        (has_surfaces, NoteKind::Appearance, "NURBS surfaces and geometry caches are left out."),
        (scene.nurbs_curves.count + scene.line_curves.count > 0, NoteKind::Detail, "Curves are left out."),
        (has_in_betweens, NoteKind::Detail, "In-between blend shapes are left out."),
        (
            scene.skin_deformers.iter().any(blends_quaternions),
            NoteKind::Detail,
            "Dual-quaternion skins are blended linearly.",
        ),
        (scene.cameras.count + scene.lights.count > 0, NoteKind::Detail, "Cameras and lights are kept as bare nodes."),
    ] {
        if is_there {
            context.note(kind, text);
        }
    }
    note_unread_channels(scene, context);
}

fn note_unread_channels(scene: &ufbx::Scene, context: &mut Context) {
    const PLACING: [&str; 6] =
        ["PreRotation", "PostRotation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"];
    for property in scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter()) {
        let mut curves = property.anim_value.curves.iter().flatten();
        if !curves.any(|curve| curve.min_value != curve.max_value) {
            continue;
        }
        let kind = match &*property.prop_name {
            "Visibility" => NoteKind::Appearance,
            name if PLACING.contains(&name) => NoteKind::Numbers,
            _ => continue,
        };
        let text = format!("The animation of `{}` is left out for these nodes", property.prop_name);
        context.note_about(kind, text, &property.element.name);
    }
}
