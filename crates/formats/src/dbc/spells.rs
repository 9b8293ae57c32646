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
