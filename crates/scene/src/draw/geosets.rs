//! Which parts of a model a display shows. A geoset's hundreds are its group, such as gloves, and
//! the rest is a choice within the group.

use phasescope_formats::dbc::CreatureDisplayInfoExtra;

use crate::reader::Reader;

const HAIR: usize = 0;
const FACIAL_HAIR: [usize; 3] = [1, 3, 2];
const GLOVES: usize = 4;
const BOOTS: usize = 5;
const EARS: usize = 7;
const SLEEVES: usize = 8;
const KNEES: usize = 9;
const DOUBLET: usize = 10;
const SHORTS: usize = 11;
const TABARD: usize = 12;
const LEGS: usize = 13;
const EYE_GLOW: usize = 17;
const BELT: usize = 18;
const GROUPS: usize = 32;

/// No model has this choice, but for the body, which is always shown.
const HIDDEN: u32 = 0;

/// The choice in each group, or `None` where all are shown.
pub(super) struct Geosets([Option<u32>; GROUPS]);

impl Geosets {
    /// Each four bits of `choices` pick within one group, from the first on.
    pub fn of_creature(choices: u32) -> Self {
        let mut groups = [None; GROUPS];
        for (group, place) in groups[1..].iter_mut().zip(0..8) {
            *group = Some(choices >> (4 * place) & 0xF).filter(|&choice| choice != 0);
        }
        Self(groups)
    }

    pub fn of_naked_person() -> Self {
        let mut groups = [Some(1); GROUPS];
        groups[EARS] = Some(2);
        groups[EYE_GLOW] = Some(HIDDEN);
        Self(groups)
    }

    pub fn of_person(reader: &Reader, person: &CreatureDisplayInfoExtra) -> Self {
        let mut geosets = Self::of_naked_person();
        let style = |variation| [person.race, person.sex, variation];
        if let Some(hair) = reader.hair_styles().get(style(person.hair_style)) {
            // The first is the bare scalp.
            geosets.0[HAIR] = Some(hair.geoset.max(1));
        }
        if let Some(face) = reader.facial_hair().get(style(person.facial_hair)) {
            for (group, choice) in FACIAL_HAIR.into_iter().zip(face.geosets) {
                geosets.0[group] = Some(choice);
            }
        }
        geosets.wear(person.items.map(|id| {
            let item = (id != 0).then(|| reader.items().get(id)).flatten();
            item.map_or([0; 3], |item| item.geosets)
        }));
        geosets
    }

    /// An item's 0 leaves the bare body, which is choice 1.
    fn wear(&mut self, items: [[u32; 3]; 10]) {
        let [_, _, shirt, chest, belt, legs, boots, _, gloves, tabard] = items;
        let either = |outer: u32, inner: u32| if outer == 0 { inner } else { outer };
        let robe = either(chest[2], legs[2]);
        let worn = [
            (GLOVES, gloves[0]),
            (BOOTS, boots[0]),
            (SLEEVES, either(chest[0], shirt[0])),
            (KNEES, legs[1]),
            (DOUBLET, either(chest[1], shirt[1])),
            (SHORTS, legs[0]),
            (TABARD, tabard[0]),
            (LEGS, robe),
            (BELT, belt[0]),
        ];
        for (group, shape) in worn {
            self.0[group] = Some(shape.saturating_add(1));
        }
        let covered: [(u32, &[usize]); 3] = [
            (gloves[0], &[SLEEVES]),
            (boots[0], &[KNEES]),
            (robe, &[BOOTS, KNEES, SHORTS, TABARD]),
        ];
        for (_, groups) in covered.into_iter().filter(|&(shape, _)| shape != 0) {
            groups
                .iter()
                .for_each(|&group| self.0[group] = Some(HIDDEN));
        }
    }

    pub fn shows(&self, geoset: u16) -> bool {
        let chosen = self.0.get(usize::from(geoset / 100)).copied().flatten();
        geoset == 0 || chosen.is_none_or(|choice| choice == u32::from(geoset % 100))
    }
}
