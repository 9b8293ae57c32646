//! The answer of `see`.

use phasescope_analysis::why::{doubts, staleness};
use phasescope_core::SpawnId;
use phasescope_core::{Event, Rules, Session, SpawnKind, Verdict};

use super::Roster;
use super::scripted::{code_lines, summons};
use crate::api::{SavedSession, See, SeenPlayer, TimedAura, Verdicts};

pub fn see(session: &Session, saved: &SavedSession, events: Vec<Event>) -> Box<See> {
    let (realm, player, phasing) = (session.realm(), session.player(), session.phasing());
    let roster = Roster::of(session);
    let guids = |kind: SpawnKind, wanted: Verdict| {
        let found = roster.guids(kind).filter(|&(_, verdict)| verdict == wanted);
        let mut guids =
            Vec::from_iter(found.map(|(guid, _)| realm.world().guid(SpawnId { kind, guid })));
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
        possible_auras: player
            .auras
            .iter()
            .filter(|aura| !aura.certain)
            .map(|aura| aura.spell)
            .collect(),
        timed_auras: player
            .auras
            .iter()
            .filter_map(|aura| {
                Some(TimedAura {
                    spell: aura.spell,
                    milliseconds: aura.time_left?,
                })
            })
            .collect(),
        facts: player.facts.clone(),
        summons: summons(session),
        code: code_lines(session, &roster),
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
