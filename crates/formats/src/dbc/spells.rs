//! Tables of spells and their effects.

use alloc::string::String;

use super::row::table;
use super::schema::NO;

table! {
    /// A spell. Up to 3.3.5a it holds its three effects; from 4.0 they are [`SpellEffect`] rows.
    Spell = "Spell", fields [173, 216, 234, 48] {
        id: u32 = "ID" 0,
        name: String = "Name_lang" [120, 127, 136, 21] localized,
        /// A [`SpellDuration`], or 0.
        duration_index: u32 = "DurationIndex" [30, 34, 40, 13],
        effect: [u32; 3] = "Effect" [61, 65, 71, NO],
        die_sides: [i32; 3] = "EffectDieSides" [64, 68, 74, NO],
        base_points: [i32; 3] = "EffectBasePoints" [76, 80, 80, NO],
        implicit_target_a: [u32; 3] = "ImplicitTargetA" [82, 86, 86, NO],
        aura: [u32; 3] = "EffectAura" [91, 95, 95, NO],
        misc_a: [i32; 3] = "EffectMiscValue" [106, 110, 110, NO],
        misc_b: [i32; 3] = "EffectMiscValueB" [NO, 113, 113, NO],
        triggered_spell: [u32; 3] = "EffectTriggerSpell" [109, 116, 116, NO],
        attributes: [u32; 8] = "Attributes" [NO, NO, 4, 1],
        target_aura: u32 = "TargetAuraSpell" [NO, NO, 25, NO],
        barred_target_aura: u32 = "ExcludeTargetAuraSpell" [NO, NO, 27, NO],
        aura_interrupt_flags: u32 = "AuraInterruptFlags" [NO, NO, 32, NO],
        implicit_target_b: [u32; 3] = "ImplicitTargetB" [85, 89, 89, NO],
        period: [u32; 3] = "EffectAuraPeriod" [94, 98, 98, NO],
        item: [u32; 3] = "EffectItemType" [103, 107, 107, NO],
        /// An [`AreaGroup`], when above 0.
        area_group: i32 = "RequiredAreasID" [NO, NO, 224, NO],
        /// A [`SpellCastingRequirements`], or 0.
        casting_requirements: u32 = "CastingRequirementsID" [NO, NO, NO, 34],
        /// A [`SpellInterrupts`], or 0.
        interrupts: u32 = "InterruptsID" [NO, NO, NO, 40],
    }
}

table! {
    /// One effect of a spell.
    SpellEffect = "SpellEffect", fields [NO, NO, NO, 27] {
        id: u32 = "ID" 0,
        effect: u32 = "Effect" 1,
        aura: u32 = "EffectAura" 3,
        base_points: i32 = "EffectBasePoints" 5,
        die_sides: i32 = "EffectDieSides" 9,
        misc_a: i32 = "EffectMiscValue" 12,
        misc_b: i32 = "EffectMiscValueB" 13,
        /// Field 16.
        radius_max_index: u32 = "EffectRadiusMaxIndex" 16,
        /// Field 17.
        real_points_per_level: f32 = "EffectRealPointsPerLevel" 17,
        triggered_spell: u32 = "EffectTriggerSpell" 21,
        implicit_target_a: u32 = "ImplicitTargetA" 22,
        spell: u32 = "SpellID" 24,
        /// Its place among the spell's effects, from 0.
        index: u32 = "EffectIndex" 25,
        period: u32 = "EffectAuraPeriod" 4,
        item: u32 = "EffectItemType" 10,
        implicit_target_b: u32 = "ImplicitTargetB" 23,
    }
}

table! {
    /// How long an aura lasts.
    SpellDuration = "SpellDuration", fields [4, 4, 4, 4] {
        id: u32 = "ID" 0,
        /// Milliseconds, or -1 for no end.
        duration: i32 = "Duration" 1,
    }
}

table! {
    /// Where a spell can be cast.
    SpellCastingRequirements = "SpellCastingRequirements", fields [NO, NO, NO, 7] {
        id: u32 = "ID" 0,
        /// An [`AreaGroup`], when above 0.
        area_group: i32 = "RequiredAreasID" 4,
    }
}

table! {
    /// What ends a spell or its aura.
    SpellInterrupts = "SpellInterrupts", fields [NO, NO, NO, 6] {
        id: u32 = "ID" 0,
        aura_interrupt_flags: u32 = "AuraInterruptFlags" 1,
    }
}

table! {
    /// Areas to which a spell is bound.
    AreaGroup = "AreaGroup", fields [NO, NO, 8, 8] {
        id: u32 = "ID" 0,
        areas: [u32; 6] = "AreaID" 1,
        /// The row that goes on with the list, or 0.
        next: u32 = "NextAreaID" 7,
    }
}
