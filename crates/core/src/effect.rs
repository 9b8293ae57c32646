//! The numbers of a spell's effect as what it does and whom it lands on
//! (`SpellEffects.cpp`, `Spell::SelectEffectImplicitTargets`).

#![allow(missing_docs)]

use crate::world::{Effect, Invisibility};
use crate::{QuestId, SpawnKind, SpellId, TemplateId};

const AURA_STEALTH: u32 = 16;
const AURA_INVISIBILITY: u32 = 18;
const AURA_DETECTION: u32 = 19;
pub(crate) const AURA_VEHICLE: u32 = 236;
pub(crate) const AURA_PHASE: u32 = 261;
pub(crate) const AURA_LINKED: u32 = 284;
pub(crate) const AURA_PHASE_GROUP: u32 = 326;
pub(crate) const AURA_ALWAYS_VISIBLE: u32 = 327;

/// Whom an effect lands on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lands {
    Caster,
    /// Whoever the spell is cast at.
    Target,
    Summoner,
    /// The caster's friends nearby, and the caster.
    Friends,
    /// Enemies nearby, or passengers.
    Others,
    /// Those nearby that its conditions pick.
    Picked,
    /// A place, a pet or a vehicle.
    Elsewhere,
}

/// What an effect does besides giving an aura.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    /// The caster casts this at the one hit.
    Trigger(SpellId),
    /// The one hit casts this at the caster.
    Force(SpellId),
    Remove(SpellId),
    Summon(TemplateId),
    Teleport,
    /// Runs these rows of `event_scripts`.
    Event(u32),
    /// Runs the spell's rows of `spell_scripts`.
    Script,
    CreateItem(u32),
    OfferQuest(QuestId),
    RecheckPhases,
    RecastArea,
    Nothing,
}

impl Effect {
    /// The invisibility that this effect gives.
    pub fn invisibility(&self) -> Option<Invisibility> {
        self.typed_strength(AURA_INVISIBILITY)
    }

    /// The invisibility that this effect sees through.
    pub fn detection(&self) -> Option<Invisibility> {
        self.typed_strength(AURA_DETECTION)
    }

    /// The spell that casting this effect casts in turn, at once or over time.
    pub fn casts(&self) -> Option<SpellId> {
        match self.deed() {
            Deed::Trigger(spell) | Deed::Force(spell) => Some(spell),
            _ => self.held_spell(),
        }
        .filter(|spell| spell.0 != 0)
    }

    /// The spell whose aura this effect removes.
    #[doc(hidden)]
    pub fn removes(&self) -> Option<SpellId> {
        match self.deed() {
            Deed::Remove(spell) => Some(spell),
            _ => None,
        }
    }

    /// The spell that its aura's holder casts: every period, or once for as long as it lasts.
    #[doc(hidden)]
    pub fn held_spell(&self) -> Option<SpellId> {
        (matches!(self.aura, 23 | 227 | AURA_LINKED) && self.trigger_spell.0 != 0)
            .then_some(self.trigger_spell)
    }

    #[doc(hidden)]
    pub fn deed(&self) -> Deed {
        let misc = self.misc[0].cast_unsigned();
        let summon = |kind| Deed::Summon(TemplateId { kind, entry: misc });
        match self.effect {
            32 | 64 | 142 | 148 | 151 => Deed::Trigger(self.trigger_spell),
            140 | 141 | 160 => Deed::Force(self.trigger_spell),
            164 => Deed::Remove(self.trigger_spell),
            28 | 56 => summon(SpawnKind::Creature),
            50 | 76 | 104..=107 | 171 => summon(SpawnKind::GameObject),
            5 | 252 => Deed::Teleport,
            61 => Deed::Event(misc),
            3 | 77 => Deed::Script,
            24 | 157 if self.item != 0 => Deed::CreateItem(self.item),
            150 => Deed::OfferQuest(QuestId(misc)),
            167 => Deed::RecheckPhases,
            170 => Deed::RecastArea,
            _ => Deed::Nothing,
        }
    }

    #[doc(hidden)]
    pub fn lands(&self) -> Lands {
        let whom = |target| match target {
            1 | 20 | 33 | 34 | 56 | 61 => Some(Lands::Caster),
            6 | 21 | 23 | 25 | 26 | 35 | 37 | 45 | 57 => Some(Lands::Target),
            27 | 92 => Some(Lands::Summoner),
            30 | 31 | 59 => Some(Lands::Friends),
            2 | 15 | 16 | 24 | 54 | 95..=104 => Some(Lands::Others),
            7 | 8 | 38 | 40 | 51 | 52 | 60 | 110 => Some(Lands::Picked),
            _ => None,
        };
        match self.targets {
            [0, 0] => Lands::Target,
            [first, second] => whom(second).or(whom(first)).unwrap_or(Lands::Elsewhere),
        }
    }

    pub(crate) fn is_stealth(&self) -> bool {
        self.aura == AURA_STEALTH
    }

    /// Whether its aura changes who sees its holder, or whom the holder sees.
    #[doc(hidden)]
    pub fn bears_on_sight(&self) -> bool {
        matches!(
            self.aura,
            AURA_STEALTH
                | AURA_INVISIBILITY
                | AURA_DETECTION
                | AURA_PHASE
                | AURA_PHASE_GROUP
                | AURA_ALWAYS_VISIBLE
        )
    }

    fn typed_strength(&self, aura: u32) -> Option<Invisibility> {
        (self.aura == aura).then_some(Invisibility {
            kind: self.misc[0].cast_unsigned(),
            value: self.amount,
        })
    }
}
