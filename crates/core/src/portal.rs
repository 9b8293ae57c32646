//! Whether an area trigger teleports a player, gate by gate.

use alloc::string::String;
use alloc::vec::Vec;

use crate::player::ALLIANCE;
use crate::volume::Outline;
use crate::world::{Origin, Requirement, Table, Teleport, Trigger, TriggerRole};
use crate::{
    Fact, Gated, MapId, Phasing, Player, Point, QuestId, Realm, Test, Trace, TriggerRules, Truth,
    Volume,
};

/// The script that runs a trigger's `smart_scripts` rows.
pub const SMART_TRIGGER: &str = "SmartTrigger";
/// How many teleports of one map open-realm loads.
const OPEN_REALM_LIMIT: usize = 256;

/// One thing that must hold for a trigger to teleport a player. It displays as that demand.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PortalGate {
    /// The trigger must be on the player's map or on an active terrain swap.
    #[error("the player must be on map {0}")]
    Map(MapId),
    /// The player must be inside, and is this many yards outside.
    #[error("the player must be inside its volume")]
    Inside(f32),
    /// The client reports only the triggers of its own AreaTrigger.dbc, by its own volumes.
    #[error("the client's AreaTrigger.dbc must have it here")]
    KnownToClient,
    /// open-realm loads only so many teleports of a map.
    #[error("it must be among the map's first {OPEN_REALM_LIMIT} teleports")]
    WithinLimit,
    /// The player must see the shift of the trigger's phase fields.
    #[error("the player must be in its phase")]
    Phase,
    /// Its conditions must pass, on the cores that read them.
    #[error("its conditions must pass")]
    Conditions(Trace),
    /// This script runs first, and can end it.
    #[error("its script {0} must let the teleport go ahead")]
    Script(String),
    /// A tavern ends it.
    #[error("it must not be a tavern")]
    NotTavern,
    /// It must have a teleport row that the server keeps.
    #[error("it must have a teleport row")]
    Teleports,
    /// A dungeon must have an `instance_template` row.
    #[error("map {0} must be in instance_template")]
    Instance(MapId),
    /// The map must not be disabled.
    #[error("map {0} must not be disabled")]
    Enabled(MapId),
    /// The lowest level allowed.
    #[error("the player must be at least level {0}")]
    MinLevel(u32),
    /// The highest level allowed.
    #[error("the player must be at most level {0}")]
    MaxLevel(u32),
    /// A quest that must be turned in.
    #[error("quest {0} must be rewarded")]
    Quest(QuestId),
    /// An item that must be carried, or its alternative.
    #[error("the player must carry item {0}")]
    Item(u32),
    /// An achievement that must be earned.
    #[error("the player must have achievement {0}")]
    Achievement(u32),
    /// The dungeon must have the difficulty asked for, or one to fall back to.
    #[error("map {0} must have this difficulty or a lower one")]
    Difficulty(MapId),
    /// A row with `heroic_exclusive` refuses everyone who ends up on it.
    #[error("its access row must not have heroic_exclusive set")]
    Open,
    /// A ghost enters only the dungeon that holds the corpse.
    #[error("the player's corpse must lie in map {0}")]
    Corpse(MapId),
    /// A row holds a value in a column that is not known.
    #[error("a column that is not known must not stand in the way")]
    Unread,
    /// A row of PlayerCondition.db2 guards the dungeon.
    #[error("PlayerCondition {0} must pass")]
    PlayerCondition(u32),
    /// A trigger that the server places is there only on some difficulties.
    #[error("it must be there on the player's difficulty")]
    Spawned,
    /// Something that is not loaded or not simulated, as a demand.
    #[error("{0}")]
    Unsettled(&'static str),
}

/// One gate of a trigger, tested.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PortalCheck {
    /// The gate.
    pub gate: PortalGate,
    /// Whether it holds.
    pub truth: Truth,
    /// The row that sets it.
    pub origin: Origin,
}

impl Trigger {
    /// Whether it lies on `map`, or on one of that map's active terrain swaps.
    pub fn is_on(&self, map: MapId, visible_maps: &[MapId]) -> bool {
        self.map == map || visible_maps.contains(&self.map)
    }

    /// Whether it has a shift that the player must see. Without one it fires in every phase.
    pub fn is_phased(&self) -> bool {
        self.use_flags != 0 || self.phase.0 != 0 || self.group.0 != 0
    }
}

impl Realm {
    /// The conditions that gate a trigger.
    #[doc(hidden)]
    pub fn trigger_list(&self, id: crate::TriggerId) -> Gated {
        match self.placed_trigger(id) {
            Some(placed) => Gated::PlacedTrigger(placed.template.0, placed.template.1),
            None => Gated::Trigger(id),
        }
    }
}

/// Tests every gate of `trigger` for a player at `point`, in the server's order.
///
/// The player is taken to be on foot and, for a raid, in a raid group.
pub fn check_portal(
    realm: &Realm,
    player: &Player,
    phasing: &Phasing,
    point: Point,
    trigger: &Trigger,
) -> Vec<PortalCheck> {
    let mut portal = Portal {
        realm,
        player,
        checks: Vec::new(),
    };
    let trinity = realm.options().triggers == TriggerRules::Trinity;
    let swaps = if trinity { phasing.visible_maps() } else { &[] };
    portal.test(
        PortalGate::Map(trigger.map),
        trigger.is_on(player.map, swaps),
        trigger.origin,
    );
    let volume = realm.volume(trigger);
    portal.test(
        PortalGate::Inside(volume.distance(point)),
        Truth::from(volume.contains(point))
            | Truth::Unknown & (trigger.outline == Outline::Unknown).into(),
        trigger.origin,
    );
    if trigger.outline == Outline::Unknown {
        let gate =
            PortalGate::Unsettled("the player must be inside its polygon, which is not read");
        portal.test(gate, Truth::Unknown, trigger.origin);
    }
    if realm.options().is_guess {
        let gate = PortalGate::Unsettled("the server, which no rule set imitates, must allow it");
        portal.test(gate, Truth::Unknown, trigger.origin);
        return portal.checks;
    }
    if trinity {
        portal.test_client(trigger, point);
        portal.test_reported(trigger, phasing);
    }
    let teleport = realm.teleport(trigger.id);
    portal.test(
        PortalGate::Teleports,
        teleport.is_some(),
        teleport.map_or(trigger.origin, |row| row.origin),
    );
    for origin in [trigger.origin]
        .into_iter()
        .chain(teleport.map(|row| row.origin))
    {
        portal.test_unread(origin);
    }
    match teleport {
        Some(teleport) if trinity => portal.test_entry(teleport, phasing),
        Some(_) => portal.test_limit(trigger),
        None => {}
    }
    portal.checks
}

struct Portal<'a> {
    realm: &'a Realm,
    player: &'a Player,
    checks: Vec<PortalCheck>,
}

impl Portal<'_> {
    fn test(&mut self, gate: PortalGate, truth: impl Into<Truth>, origin: Origin) {
        self.checks.push(PortalCheck {
            gate,
            truth: truth.into(),
            origin,
        });
    }

    fn test_unread(&mut self, origin: Origin) {
        if self.realm.is_unread(origin) {
            self.test(PortalGate::Unread, Truth::Unknown, origin);
        }
    }

    fn test_limit(&mut self, trigger: &Trigger) {
        let teleports = self
            .realm
            .triggers_on(trigger.map)
            .filter(|one| self.realm.teleport(one.id).is_some());
        if !teleports
            .take(OPEN_REALM_LIMIT)
            .any(|one| one.id == trigger.id)
        {
            self.test(PortalGate::WithinLimit, false, trigger.origin);
        }
    }

    /// Where the server has volumes of its own, the client's must agree that the player is near.
    fn test_client(&mut self, trigger: &Trigger, point: Point) {
        let world = self.realm.world();
        if self.realm.placed_trigger(trigger.id).is_some()
            || self.realm.trigger_table() == Table::ClientTriggers
            || !world.has_all(Table::ClientTriggers)
        {
            return;
        }
        let own = world
            .client_triggers
            .iter()
            .find(|own| own.id == trigger.id && own.map == trigger.map);
        let gap = |volume: Volume| volume.distance(point);
        // The two tables round their numbers differently.
        let near = own.is_some_and(|own| {
            gap(self.realm.volume(own)) <= gap(self.realm.volume(trigger)) + 1.0
        });
        self.test(
            PortalGate::KnownToClient,
            near,
            own.map_or(trigger.origin, |own| own.origin),
        );
    }

    /// What the server does between the client's report and the teleport.
    fn test_reported(&mut self, trigger: &Trigger, phasing: &Phasing) {
        let realm = self.realm;
        if trigger.is_phased() && !realm.behaviour().uses_masks() {
            let shift = realm.column_shift(trigger.use_flags, trigger.phase, trigger.group);
            let seen = shift.map_or(Truth::Unknown, |shift| phasing.sees(realm, &shift));
            self.test(
                PortalGate::Phase,
                seen | self.player.gm.into(),
                trigger.origin,
            );
        }
        if let Some(placed) = realm.placed_trigger(trigger.id) {
            self.test(
                PortalGate::Spawned,
                realm.difficulty_in(self.player, placed.difficulties),
                trigger.origin,
            );
        }
        let list = realm.conditions(realm.trigger_list(trigger.id));
        if let Some(&first) = list.first() {
            let trace = realm.evaluate(list, self.player, phasing.holding());
            // Where only some forks have this source type, a failure proves nothing.
            let truth = trace.truth
                | Truth::Unknown & (!realm.behaviour().conditions.binds_triggers).into();
            self.test(
                PortalGate::Conditions(trace),
                truth,
                realm.world().conditions[first].origin,
            );
        }
        for row in realm.trigger_uses(trigger.id) {
            match &row.role {
                TriggerRole::Script(_)
                    if self.player.gm && realm.behaviour().gm_skips_trigger_scripts => {}
                TriggerRole::Script(name) => {
                    // `SmartTrigger::OnTrigger` ends it for every living player.
                    let truth = if name == SMART_TRIGGER {
                        self.player.is_dead().into()
                    } else {
                        Truth::Unknown
                    };
                    self.test(PortalGate::Script(name.clone()), truth, row.origin)
                }
                TriggerRole::Tavern => {
                    let team = if self.player.team == ALLIANCE { 2 } else { 4 };
                    self.test(
                        PortalGate::NotTavern,
                        row.factions.is_some_and(|factions| factions & team == 0),
                        row.origin,
                    )
                }
                TriggerRole::Quest(_) => {}
            }
        }
    }

    /// `MapMgr::PlayerCannotEnter` and `Player::Satisfy`.
    fn test_entry(&mut self, teleport: &Teleport, phasing: &Phasing) {
        let (world, target) = (self.realm.world(), teleport.target.map);
        if !self.player.gm {
            self.test_own_row(teleport);
        }
        if target == self.player.map {
            return;
        }
        let dungeon = world.maps.get(&target).map(|map| map.is_dungeon());
        let listed = world.instances.get(&target);
        let has_conditions = self.realm.behaviour().has_entry_conditions;
        if dungeon == Some(true) && world.has_all(Table::Instances) && !has_conditions {
            self.test(
                PortalGate::Instance(target),
                listed.is_some(),
                *listed.unwrap_or(&teleport.origin),
            );
        }
        let possible = self.realm.difficulties(target, self.player.difficulty);
        if possible == 0 {
            self.test(PortalGate::Difficulty(target), false, teleport.origin);
        }
        if self.player.gm {
            return;
        }
        let dungeon = dungeon.or(listed.map(|_| true));
        if self.player.is_dead() && dungeon != Some(false) {
            self.test(PortalGate::Corpse(target), Truth::Unknown, teleport.origin);
        }
        // Whether a row for these difficulties is the one that the player ends up on.
        let applies = |mask: u32| {
            Truth::from(possible & mask != 0)
                & (Truth::from(possible & !mask == 0) | Truth::Unknown)
        };
        if has_conditions && dungeon == Some(true) && !world.has_all(Table::EntryConditions) {
            let gate = PortalGate::Unsettled(
                "its rows of MapDifficultyXCondition.db2, which is not loaded, must pass",
            );
            self.test(gate, Truth::Unknown, teleport.origin);
        }
        for row in &world.extras.entry_conditions {
            if has_conditions
                && row.map == target
                && dungeon != Some(false)
                && possible >> row.difficulty & 1 != 0
            {
                let passes = self.realm.holds(
                    Test::PlayerCondition(row.player_condition),
                    self.player,
                    phasing.holding(),
                );
                let truth = passes | !applies(1 << row.difficulty);
                self.test(
                    PortalGate::PlayerCondition(row.player_condition),
                    truth,
                    row.origin,
                );
            }
        }
        for row in world.disabled_maps.iter().filter(|row| row.map == target) {
            let closed = match dungeon {
                Some(true) => applies(row.difficulties),
                Some(false) => world
                    .maps
                    .get(&target)
                    .map(|map| map.instance_type == 0)
                    .into(),
                None => Truth::Unknown | applies(row.difficulties),
            };
            self.test(PortalGate::Enabled(target), !closed, row.origin);
        }
        for row in world.access.iter().filter(|row| row.map == target) {
            let applies = applies(1 << row.difficulty.min(31));
            if applies.is_no()
                || dungeon == Some(false)
                || row.team.is_some_and(|team| team != self.player.team)
            {
                continue;
            }
            let first = self.checks.len();
            self.test_requirement(&row.requirement, row.origin);
            if row.refuses_all {
                self.test(PortalGate::Open, false, row.origin);
            }
            self.test_unread(row.origin);
            for check in &mut self.checks[first..] {
                check.truth = check.truth | !applies;
            }
        }
    }

    /// `Player::GetAreaTriggerLockStatus`, where the teleport row holds the demands.
    fn test_own_row(&mut self, teleport: &Teleport) {
        let mut normal = teleport.requirement;
        if let Some(heroic) = teleport.heroic.filter(|_| self.player.difficulty != 0) {
            (normal.alliance_quest, normal.horde_quest) = Default::default();
            self.test_requirement(&heroic, teleport.origin);
            if self.player.level < self.realm.behaviour().level_cap {
                let gate = PortalGate::Unsettled(
                    "the player must have the top level of the map's expansion",
                );
                self.test(gate, Truth::Unknown, teleport.origin);
            }
        }
        self.test_requirement(&normal, teleport.origin);
    }

    fn test_requirement(&mut self, needs: &Requirement, origin: Origin) {
        let player = self.player;
        if needs.min_level != 0 {
            self.test(
                PortalGate::MinLevel(needs.min_level),
                player.level >= needs.min_level,
                origin,
            );
        }
        if needs.max_level != 0 {
            self.test(
                PortalGate::MaxLevel(needs.max_level),
                player.level <= needs.max_level,
                origin,
            );
        }
        let realm = self.realm;
        let has = |fact| Truth::from(realm.fact(player, fact).map(|value| value > 0));
        let items = needs.items.into_iter().filter(|&item| item != 0);
        if let Some(item) = items.clone().next() {
            self.test(
                PortalGate::Item(item),
                Truth::any(items.map(|item| has(Fact::Item(item)))),
                origin,
            );
        }
        let quest = if player.team == ALLIANCE {
            needs.alliance_quest
        } else {
            needs.horde_quest
        };
        if quest.0 != 0 && !self.realm.lacks_quest(quest) {
            self.test(
                PortalGate::Quest(quest),
                self.realm.counts_as_rewarded(player, quest),
                origin,
            );
        }
        if needs.achievement != 0 {
            let earned = has(Fact::Achievement(needs.achievement));
            self.test(PortalGate::Achievement(needs.achievement), earned, origin);
        }
    }
}
