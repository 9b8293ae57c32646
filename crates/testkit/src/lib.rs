//! What the tests of several crates share: a harness, real files, and seeded damage to good ones.
//!
//! Internal to Phasescope: its interface may change in any release.

pub mod growth;
#[cfg(not(target_arch = "wasm32"))]
pub mod harness;
#[cfg(not(target_arch = "wasm32"))]
mod inputs;
#[cfg(not(target_arch = "wasm32"))]
pub mod mariadb;
#[cfg(not(target_arch = "wasm32"))]
pub mod mpq;
pub mod world;

pub use fastrand::Rng;
#[cfg(not(target_arch = "wasm32"))]
pub use inputs::{captures, corpus, corpus_folder, vectors, vmap_set, wotlk_sources};
#[cfg(not(target_arch = "wasm32"))]
pub use phasescope_testkit_macros::test;

/// `count` damaged copies of `bytes`, the same ones on every run.
pub fn mutations(bytes: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> + '_ {
    (0..count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let mut copy = bytes.to_vec();
        for _ in 0..rng.usize(1..5) {
            damage(&mut copy, &mut rng);
        }
        copy
    })
}

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    if bytes.is_empty() {
        return;
    }
    // Headers hold most sizes and offsets, so half of the damage lands near the start.
    let reach = if rng.bool() {
        bytes.len().min(512)
    } else {
        bytes.len()
    };
    let at = rng.usize(..reach);
    let end = bytes.len().min(at + rng.usize(1..32));
    match rng.u8(..8) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => {
            let repeated = bytes[at..end].to_vec();
            bytes.splice(at..at, repeated);
        }
        3 | 4 => {
            let extreme = [0, 1, 0x7FFF_FFFF, 0x8000_0000, u32::MAX][rng.usize(..5)];
            for (byte, new) in bytes[at & !3..].iter_mut().zip(extreme.to_le_bytes()) {
                *byte = new;
            }
        }
        _ => bytes[at] = rng.u8(..),
    }
}

/// SQL for a chain of quests, numbered from 1, after whose last creature 1 appears in area 12.
pub fn quest_chain(length: u32) -> String {
    let rows = (1..=length).map(|id| format!("({id}, {})", id - 1));
    let rows = Vec::from_iter(rows).join(", ");
    format!(
        "CREATE TABLE quest_template_addon (ID int, PrevQuestID int);
        INSERT INTO quest_template_addon VALUES {rows};
        CREATE TABLE quest_template (ID int);
        INSERT INTO quest_template SELECT ID FROM quest_template_addon;
        CREATE TABLE creature (guid int, id int, map int, zoneId int, areaId int, PhaseId int,
            position_x float, position_y float, position_z float);
        INSERT INTO creature VALUES (1, 1, 0, 12, 12, 170, 5, 5, 0);
        CREATE TABLE phase_area (AreaId int, PhaseId int);
        INSERT INTO phase_area VALUES (12, 170);
        CREATE TABLE conditions (SourceTypeOrReferenceId int, SourceGroup int, SourceEntry int,
            ConditionTypeOrReference int, ConditionValue1 int);
        INSERT INTO conditions VALUES (26, 170, 12, 8, {length});"
    )
}
