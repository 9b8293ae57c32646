use phasescope_demo::build;
use phasescope_formats::m2::{Model, Skin, model_path, skin_path};

use crate::fixtures::models::animated;
use crate::fixtures::ordinary::floor;
use crate::fixtures::{assert_refused, patched, words};

#[test]
fn every_version_gives_the_standing_pose() {
    for version in [256, 257, 260, 263, 264, 272] {
        let file = animated(version);
        let model = Model::parse(&file).unwrap();
        let [bone] = model.bones[..] else { panic!() };
        assert_eq!(
            (bone.parent, bone.pivot),
            (None, [0.5, 0.0, 0.0]),
            "{version}"
        );
        assert_eq!(
            (bone.translation, bone.scale),
            ([0.0, 0.0, 2.0], [1.0; 3]),
            "{version}"
        );
        assert_eq!(bone.rotation, [0.0, 0.0, 1.0, 0.0], "{version}");
        assert_eq!(model.needs_skin_file(), version >= 264);
    }
}

#[test]
fn older_models_hold_their_skin() {
    for version in [256, 263] {
        let file = animated(version);
        let model = Model::parse(&file).unwrap();
        let skin = model.skin.unwrap();
        let batch = skin.batches.get(0).unwrap();
        let submesh = skin.submeshes.get(batch.submesh.into()).unwrap();
        assert_eq!((submesh.geoset, submesh.indices()), (401, 0..3));
        let texture = model.texture_of(&batch).unwrap();
        assert_eq!((&*texture.path, texture.wraps), ("Fur.blp", [false, true]));
        assert!((model.tint_of(&batch).opacity - 0.5).abs() < 0.001);
    }
}

#[test]
fn keys_kept_in_an_anim_file_leave_the_model_at_rest() {
    const STANDING_FLAGS: usize = 324 + 64 + 12;
    let file = patched(animated(264), STANDING_FLAGS, &[0]);
    assert_eq!(Model::parse(&file).unwrap().bones[0].translation, [0.0; 3]);
}

#[test]
fn a_skin_file_lists_triangles() {
    let file = build::m2::skin(&floor(0.0));
    let skin = Skin::parse(&file).unwrap();
    assert_eq!(Vec::from_iter(skin.indices.iter()), [0, 1, 2, 0, 2, 3]);
    assert_refused(
        Skin::parse(&patched(file, 4, &[3])),
        "names vertex 3, and there are 3",
    );
}

#[test]
fn names_lead_to_files() {
    assert_eq!(model_path("World\\v1.2\\Tree.MDX"), "World\\v1.2\\Tree.m2");
    assert_eq!(model_path("World\\v1.2\\Tree"), "World\\v1.2\\Tree.m2");
    assert_eq!(skin_path("Wolf.M2"), "Wolf00.skin");
}

#[test]
fn other_versions_and_excess_are_named() {
    assert_refused(Model::parse(b"MD21\0\0\0\0"), "7.0 or later");
    assert_refused(Model::parse(b"MDLXVERS"), "Warcraft III");
    let bones = patched(animated(272), 44, &words(&[65_537]));
    assert_refused(Model::parse(&bones), "65537 bones; the limit is 65536");
    // Their size is a multiple of 2^32.
    let vertices = patched(animated(272), 60, &words(&[1 << 28]));
    assert_refused(Model::parse(&vertices), "12884901888 bytes are needed");
}
