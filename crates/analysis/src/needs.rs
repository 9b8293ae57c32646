//! What a player has to find to get through a quest: its giver, its objectives and its ender.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::{Action, Deed, Goal};
use phasescope_core::world::{Origin, QuestRelation, Spawn};
use phasescope_core::{QuestId, Realm, SpawnKind, TemplateId};

use crate::indexes::Indexes;
use crate::sources::{SourceIndex, template_of};
use crate::{Text, text, words};

const CREDIT_EFFECTS: [u32; 2] = [90, 134];
// Actions of `smart_scripts`.
const GIVE_CREDIT: u32 = 33;
const CHANGE_ENTRY: u32 = 36;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Giver,
    Objective(Goal),
    Ender,
}

/// One part of a quest, with all that can play it. One of them is enough.
#[derive(Debug, Clone)]
pub(crate) struct Need {
    pub quest: QuestId,
    pub part: Part,
    pub templates: BTreeSet<TemplateId>,
    /// The rows that give them the part.
    pub rows: Vec<Origin>,
}

/// What meets an objective or starts a quest, besides the spawns that its own rows name.
#[derive(Default)]
pub(crate) struct Shortcuts {
    /// For each creature entry, the rows that give its credit, each with its owner if that is a template.
    credits: BTreeMap<u32, Vec<(Option<TemplateId>, Origin)>>,
    /// What a spell credits, and what a spell, a script or a quest hands out.
    conjured: BTreeSet<Goal>,
    /// The quests that an item, a spell or a script offers.
    offered: BTreeSet<QuestId>,
    /// The entries that a script turns a creature into.
    assumed: BTreeSet<TemplateId>,
}

impl Need {
    /// In the order of play. An objective that can be met without seeing anything is left out.
    pub fn all(realm: &Realm, quest: QuestId) -> Vec<Self> {
        let related = |part, rows: Vec<&QuestRelation>| Self {
            quest,
            part,
            templates: rows.iter().map(|row| row.template).collect(),
            rows: rows.iter().map(|row| row.origin).collect(),
        };
        let goals = realm
            .world()
            .content
            .objectives
            .get(&quest)
            .into_iter()
            .flatten();
        let mut needs = vec![related(Part::Giver, realm.givers(quest).collect())];
        needs.extend(goals.filter_map(|&goal| Self::objective(realm, quest, goal)));
        needs.push(related(Part::Ender, realm.enders(quest).collect()));
        needs.retain(|need| !need.templates.is_empty());
        needs
    }

    fn objective(realm: &Realm, quest: QuestId, goal: Goal) -> Option<Self> {
        let (world, shortcuts) = (realm.world(), shortcuts(realm));
        if shortcuts.conjured.contains(&goal) {
            return None;
        }
        let mut need = Self {
            quest,
            part: Part::Objective(goal),
            templates: BTreeSet::new(),
            rows: Vec::from_iter(world.quests.get(&quest)?.origin),
        };
        match goal {
            Goal::Item(item) => {
                // Any other item can be bought, crafted or traded.
                let drops = world
                    .content
                    .drops
                    .get(&item)
                    .filter(|drops| drops.iter().all(|drop| drop.is_for_quest))?;
                need.templates.extend(drops.iter().map(|drop| drop.source));
                need.rows.extend(drops.iter().map(|drop| drop.origin));
            }
            Goal::Template(target) if target.kind == SpawnKind::Creature => {
                // Nobody kills a trigger NPC: it only lends its entry to the credit.
                let has_body = world
                    .templates
                    .get(&target)
                    .is_none_or(|row| !row.is_trigger());
                need.templates.extend(has_body.then_some(target));
                let others = world
                    .content
                    .credited_by
                    .get(&target.entry)
                    .into_iter()
                    .flatten();
                need.templates
                    .extend(others.map(|&entry| TemplateId { entry, ..target }));
                for &(owner, origin) in shortcuts.credits.get(&target.entry).into_iter().flatten() {
                    need.templates.insert(owner?);
                    need.rows.push(origin);
                }
            }
            Goal::Template(target) => _ = need.templates.insert(target),
        }
        Some(need)
    }

    pub fn spawns<'a>(&self, realm: &'a Realm) -> Vec<&'a Spawn> {
        let templates = self.templates.iter();
        templates
            .flat_map(|&template| realm.spawns_that_may_be(template))
            .collect()
    }

    /// Whether something loaded can meet it with no spawn row.
    pub fn has_stand_in(&self, realm: &Realm, sources: &SourceIndex) -> bool {
        let shortcuts = shortcuts(realm);
        self.part == Part::Giver && shortcuts.offered.contains(&self.quest)
            || (self.templates.iter()).any(|&template| {
                sources.is_summoned(template) || shortcuts.assumed.contains(&template)
            })
    }

    /// `giver`, `ender`, `target` or `source of item 123`.
    pub fn noun(&self, realm: &Realm) -> Text {
        match self.part {
            Part::Giver => "giver".into(),
            Part::Ender => "ender".into(),
            Part::Objective(Goal::Item(item)) => {
                text!(realm; "source of ", words::item(realm, item))
            }
            Part::Objective(Goal::Template(_)) => "target".into(),
        }
    }

    /// `giver of Aiming High (28598)`.
    pub fn words(&self, realm: &Realm) -> Text {
        let link = if matches!(self.part, Part::Objective(Goal::Item(_))) {
            " for "
        } else {
            " of "
        };
        text!(realm; self.noun(realm), link, self.quest)
    }
}

impl Part {
    /// In the plural.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Giver => "givers",
            Self::Objective(_) => "objectives",
            Self::Ender => "enders",
        }
    }
}

/// Every quest that has a giver, an objective or an ender.
pub(crate) fn needy_quests(realm: &Realm) -> BTreeSet<QuestId> {
    let world = realm.world();
    let related = world
        .quest_givers
        .iter()
        .chain(&world.quest_enders)
        .map(|row| row.quest);
    related
        .chain(world.content.objectives.keys().copied())
        .collect()
}

fn shortcuts(realm: &Realm) -> &Shortcuts {
    Indexes::of(realm)
        .shortcuts
        .get_or_init(|| Shortcuts::new(realm))
}

impl Shortcuts {
    fn new(realm: &Realm) -> Self {
        let (world, mut found) = (realm.world(), Self::default());
        let creature = |entry| TemplateId {
            kind: SpawnKind::Creature,
            entry,
        };
        for effect in world.spells.values().flat_map(|spell| &spell.effects) {
            match effect.deed() {
                Deed::CreateItem(item) => _ = found.conjured.insert(Goal::Item(item)),
                Deed::OfferQuest(quest) => _ = found.offered.insert(quest),
                _ if CREDIT_EFFECTS.contains(&effect.effect) => {
                    found
                        .conjured
                        .insert(Goal::Template(creature(effect.misc[0].cast_unsigned())));
                }
                _ => {}
            }
        }
        for (index, row) in realm.smart_rows().iter().enumerate() {
            match (row.action, row.does(realm.behaviour())) {
                (GIVE_CREDIT, _) => {
                    let owner =
                        |first: usize| template_of(realm, realm.smart_rows()[first].whose()?);
                    let owners = realm
                        .first_rows(index)
                        .into_iter()
                        .map(|first| (owner(first), row.origin));
                    found
                        .credits
                        .entry(row.params[0])
                        .or_default()
                        .extend(owners);
                }
                (CHANGE_ENTRY, _) => _ = found.assumed.insert(creature(row.params[0])),
                (_, Action::Item(item, 1..)) => _ = found.conjured.insert(Goal::Item(item)),
                (_, Action::OfferQuest(quest)) => _ = found.offered.insert(quest),
                _ => {}
            }
        }
        found.conjured.extend(
            world
                .quests
                .values()
                .map(|quest| Goal::Item(quest.start_item)),
        );
        found
            .offered
            .extend(world.items.values().map(|item| item.starts_quest));
        found
    }
}
