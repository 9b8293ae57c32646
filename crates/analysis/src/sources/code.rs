//! The lines of a server's code that could decide something where a player is.

use phasescope_core::unstable::{CallTarget, CodeId, CodeSite};
use phasescope_core::world::Spawn;
use phasescope_core::{PhaseId, Realm, Session, SpawnKind, TemplateId};

use super::chains::is_in_zone;

/// The lines outside the core's general workings that name something.
pub(crate) fn sites_naming(realm: &Realm, id: CodeId) -> impl Iterator<Item = &CodeSite> {
    let code = &realm.world().code;
    code.naming(id)
        .filter(|site| realm.behaviour().runs_scripts && !code.is_engine(site))
}

/// The lines that could summon a template.
pub(crate) fn sites_summoning(
    realm: &Realm,
    template: TemplateId,
) -> impl Iterator<Item = &CodeSite> {
    sites_naming(
        realm,
        match template.kind {
            SpawnKind::Creature => CodeId::Creature(template.entry),
            SpawnKind::GameObject => CodeId::GameObject(template.entry),
        },
    )
}

/// The lines that could put a player, or a creature other than their own, in a phase.
pub(crate) fn sites_phasing(realm: &Realm, phase: PhaseId) -> impl Iterator<Item = &CodeSite> {
    let (code, server) = (&realm.world().code, realm.behaviour());
    let gives = move |value: u32| {
        if server.uses_masks() {
            value & phase.0 != 0
        } else {
            value == phase.0
        }
    };
    let calls = code
        .phase_calls()
        .filter(move |call| call.on != CallTarget::Owner && call.value.is_none_or(gives));
    // A computed value counts only for a player: others are mostly summons that are given their summoner's.
    let calls = calls.filter(|call| call.on == CallTarget::Player || call.value.is_some());
    calls
        .map(|call| &call.site)
        .filter(|site| server.runs_scripts && !code.is_engine(site))
}

/// Whether a line runs in the player's zone. `None` if nothing ties it to a place.
pub(crate) fn runs_here(session: &Session, site: &CodeSite) -> Option<bool> {
    let (realm, map) = (session.realm(), session.player().map);
    let world = realm.world();
    if !site.maps.is_empty() && !site.maps.contains(&map) {
        return Some(false);
    }
    if !site.maps.is_empty()
        && world
            .maps
            .get(&map)
            .is_some_and(|row| row.instance_type != 0)
    {
        return Some(true);
    }
    if site.scripts.is_empty() {
        return None;
    }
    is_in_zone(
        session,
        spawns_running(realm, site).map(|spawn| spawn.location),
    )
}

/// The spawns whose ScriptName is that of a line's class.
pub(crate) fn spawns_running<'a>(
    realm: &'a Realm,
    site: &'a CodeSite,
) -> impl Iterator<Item = &'a Spawn> {
    let world = realm.world();
    let is_own = |name: &String| !name.is_empty() && site.scripts.contains(name);
    let templates = world
        .templates
        .iter()
        .filter(move |(_, row)| is_own(&row.script));
    let named = world
        .spawn_script_names
        .iter()
        .filter(move |(_, name)| is_own(name));
    templates
        .flat_map(|(&id, _)| realm.spawns_of(id))
        .chain(named.filter_map(|(&id, _)| realm.spawn(id)))
}

/// Whether any of these lines runs in the player's zone. `None` if more code could.
pub(super) fn any_runs_here<'a>(
    session: &Session,
    mut sites: impl Iterator<Item = &'a CodeSite>,
) -> Option<bool> {
    let runs = sites.any(|site| runs_here(session, site) == Some(true));
    (runs || knows_code(session.realm())).then_some(runs)
}

/// Whether all that could cast, summon or phase on this server is loaded, as far as code goes.
pub(crate) fn knows_code(realm: &Realm) -> bool {
    !realm.behaviour().runs_scripts || realm.world().code.is_whole()
}
