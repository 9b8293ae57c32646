//! The phases and the spells that `serverdata/` refers to.

use crate::build::Dbc;

const STONESIGHT: u32 = 9001;
const LANTERN_LIGHT: u32 = 9002;
const ECHOES: u32 = 174;
const HALF_A_MINUTE: u32 = 9;
const UNTIL_CANCELLED: u32 = 21;

pub fn phases(table: &mut Dbc) {
    table.row(169).set(1, "Normal").set(2, 8);
    let phases = [
        (170, "Market Day"),
        (171, "The Raid"),
        (172, "Rebuilding"),
        (173, "Lantern Night"),
        (ECHOES, "Echoes"),
        (175, "The Ember's Guard"),
        (176, "Crows in the Wheat"),
        (177, "The Castaway"),
    ];
    for (id, name) in phases {
        table.row(id).set(1, name);
    }
}

pub fn phase_groups(table: &mut Dbc) {
    const PEACETIME: u32 = 400;
    for (id, phase) in (1..).zip([170, 172, 173]) {
        table.row(id).set(1, [phase, PEACETIME]);
    }
}

pub fn spells(table: &mut Dbc) {
    table
        .row(STONESIGHT)
        .set(13, UNTIL_CANCELLED)
        .set(21, "Stonesight");
    table
        .row(LANTERN_LIGHT)
        .set(13, HALF_A_MINUTE)
        .set(21, "Lantern Light");
}

pub fn durations(table: &mut Dbc) {
    table.row(HALF_A_MINUTE).set(1, [30_000, 0, 30_000]);
    table.row(UNTIL_CANCELLED).set(1, [-1, 0, -1]);
}

pub fn effects(table: &mut Dbc) {
    const APPLY_AURA: u32 = 6;
    const PHASE: u32 = 261;
    const CASTER: u32 = 1;
    for (id, spell) in (1..).zip([STONESIGHT, LANTERN_LIGHT]) {
        table
            .row(id)
            .set(1, APPLY_AURA)
            .set(3, PHASE)
            .set(13, ECHOES);
        table.set(22, CASTER).set(24, spell);
    }
}
