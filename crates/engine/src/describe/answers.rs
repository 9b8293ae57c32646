//! The answer of `see`.

use phasescope_analysis::why::{doubts, staleness};
use phasescope_core::{Event, Rules, Session, SpawnKind, Verdict};

use crate::api::{SavedSession, See, SeenPlayer, Verdicts};

pub fn see(session: &Session, saved: &SavedSession, events: Vec<Event>) -> Box<See> {
    let (realm, player, phasing) = (session.realm(), session.player(), session.phasing());
    let verdicts = session.verdicts();
    let guids = |kind: SpawnKind, wanted: Verdict| {
        let cohorts = realm.cohorts(player.map).iter().zip(&verdicts);
        let cohorts =
            cohorts.filter(|(cohort, verdict)| cohort.kind == kind && **verdict == wanted);
        let mut guids: Vec<u32> = cohorts
            .flat_map(|(cohort, _)| &cohort.guids)
            .copied()
            .collect();
        guids.sort();
        guids
    };
    let of_kind = |kind| Verdicts {
        visible: guids(kind, Verdict::Visible),
        hidden: guids(kind, Verdict::Hidden),
        undetermined: guids(kind, Verdict::Undetermined),
    };
    let mut phases: Vec<_> = phasing.shift().ids().collect();
    phases.sort_unstable();
    Box::new(See {
        rules: realm.rules(),
        rules_reason: saved
            .rules
            .map_or(Rules::detect(realm.world()).1, |_| "they were asked for")
            .to_owned(),
        triggers: realm.options().triggers,
        as_shipped: realm.options().as_shipped,
        player: SeenPlayer {
            location: session.location(),
            knows_height: session.knows_height(),
            area: player.area,
            zone: player.zone,
        },
        flags: phasing.shift().flags,
        phases,
        possible_phases: phasing.possible().to_vec(),
        phase_mask: realm
            .behaviour()
            .uses_masks()
            .then(|| phasing.shift().mask()),
        auras: player
            .auras
            .iter()
            .filter(|aura| aura.certain)
            .map(|aura| aura.spell)
            .collect(),
        visible_maps: phasing.visible_maps().to_vec(),
        packet_hex: session.packet().hex(),
        creatures: of_kind(SpawnKind::Creature),
        gameobjects: of_kind(SpawnKind::GameObject),
        events,
        notes: doubts(session)
            .into_iter()
            .chain(staleness(session))
            .map(|note| note.text)
            .collect(),
    })
}
