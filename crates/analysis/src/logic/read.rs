//! Turns rows into formulas. What a test means is asked of the realm, one value at a time.

use phasescope_core::world::SpellArea;
use phasescope_core::{
    Aura, FitPart, Gated, Holding, Player, QuestId, QuestState, Realm, Rules, Test, Truth,
};

use super::{Fact, Formula, Literal, Values, each, only};

/// How many rows one formula may take in through references, and how deeply those may nest.
const MAX_ROWS: usize = 2048;
const MAX_DEPTH: usize = 32;

/// Stands for whatever a condition's script decides.
const SCRIPT: Test = Test::LiveState(0);

impl Formula {
    /// Rows of `conditions`, as [`Realm::conditions`] lists them.
    pub fn conditions(realm: &Realm, rows: &[usize]) -> Self {
        Reader {
            realm,
            rows_read: 0,
            open: Vec::new(),
        }
        .list(rows)
    }

    /// Whether a `spell_area` row fits.
    pub fn fit(realm: &Realm, row: &SpellArea) -> Self {
        let part = |part| match part {
            FitPart::Quest(quest, mask) => sampled(Fact::Quest(quest), SCRIPT, |player| {
                realm.quest_status(player, quest).is_in(mask).into()
            }),
            FitPart::Aura(spell, present) => Fact::Aura(spell).is(present.into()).into(),
            FitPart::Race(mask) => Self::test(realm, Test::Race(mask)),
            FitPart::Gender(gender) => Self::test(realm, Test::Gender(gender)),
            FitPart::Area(area) => Self::Open(Test::Area(area), false),
            _ => Self::Open(SCRIPT, false),
        };
        let conditions = realm.conditions(Gated::SpellArea(row.spell, row.area));
        Self::All(
            row.parts()
                .map(part)
                .chain([Self::conditions(realm, conditions)])
                .collect(),
        )
    }

    /// Whether a player who has not taken a quest can. Auras and place count at the giver, on the
    /// day, so they are left open.
    pub fn acceptance(realm: &Realm, id: QuestId) -> Self {
        if realm.lacks_quest(id) {
            return Self::FALSE;
        }
        let mut parts: Vec<Self> = Vec::new();
        if let Some(quest) = realm.world().quests.get(&id) {
            let masks = [
                (Fact::Race, quest.race_mask),
                (Fact::Class, quest.class_mask),
            ];
            let limits = masks.into_iter().filter(|&(_, mask)| mask != 0);
            parts.extend(limits.map(|(fact, mask)| fact.among(Values::from(mask) << 1).into()));
            let from = |level| Fact::Level.among(!(only(level) - 1));
            parts.extend((quest.min_level > 1).then(|| from(quest.min_level).into()));
            parts.extend(
                (1..Values::BITS - 1)
                    .contains(&quest.max_level)
                    .then(|| (!from(quest.max_level + 1)).into()),
            );
        }
        let in_state = |(quest, state)| Literal::quest(quest, [state]).into();
        let history = |quests: Vec<_>| Self::All(quests.into_iter().map(in_state).collect());
        parts.push(Self::Any(
            realm.prerequisites(id).into_iter().map(history).collect(),
        ));
        parts.extend(realm.exclusions(id).map(|(other, for_good)| {
            let done = (!for_good).then_some(QuestState::Rewarded);
            Literal::quest(other, done.into_iter().chain([QuestState::None])).into()
        }));
        let conditions = Self::conditions(realm, realm.conditions(Gated::Quest(id)));
        parts.push(conditions.map(&|leaf| match leaf {
            Self::Is(
                literal @ Literal {
                    fact: Fact::Aura(spell),
                    ..
                },
            ) => Some(Self::Open(Test::Aura(*spell, 0), literal.allows(0))),
            _ => None,
        }));
        Self::All(parts)
    }

    /// One test, before any negation.
    pub fn test(realm: &Realm, test: Test) -> Self {
        let fact = match test {
            Test::Aura(spell, _) => Fact::Aura(spell),
            Test::Event(event) => Fact::Event(event),
            Test::Race(_) | Test::Team(_) => Fact::Race,
            Test::Class(_) => Fact::Class,
            Test::Gender(_) => Fact::Gender,
            Test::Level(..) => Fact::Level,
            Test::Difficulty(mask) => return Fact::Difficulty.among(mask.into()).into(),
            Test::Alive => return Self::TRUE,
            _ => match test.quest() {
                Some(quest) => Fact::Quest(quest),
                None => return Self::Open(test, false),
            },
        };
        sampled(fact, test, |player| {
            realm.holds(test, player, Holding::default())
        })
    }
}

/// The values of `fact` for which `holds` does. Where that cannot be told, `test` stays open.
fn sampled(fact: Fact, test: Test, holds: impl Fn(&Player) -> Truth) -> Formula {
    let (mut player, mut yes, mut unknown) = (Player::default(), 0, 0);
    // Servers with races and classes of their own use ids that the game does not.
    let custom = if matches!(fact, Fact::Race | Fact::Class) {
        u32::MAX.into()
    } else {
        0
    };
    for value in each(fact.values() | custom) {
        match fact {
            Fact::Race => player.set_race(value),
            Fact::Class => player.class = value,
            Fact::Gender => player.gender = value,
            Fact::Level => player.level = value,
            Fact::Difficulty => player.difficulty = value,
            Fact::Event(event) => player.events.extend((value == 1).then_some(event)),
            Fact::Aura(spell) => player
                .auras
                .extend((value == 1).then(|| Aura::given(spell))),
            Fact::Quest(quest) => player.set_quest(quest, QuestState::ALL[value as usize]),
        }
        match holds(&player) {
            Truth::Yes => yes |= only(value),
            Truth::Unknown => unknown |= only(value),
            Truth::No => {}
        }
    }
    let certain = fact.among(yes).into();
    if unknown == 0 {
        return certain;
    }
    let doubtful = Formula::All(vec![fact.among(unknown).into(), Formula::Open(test, false)]);
    Formula::Any(vec![certain, doubtful])
}

struct Reader<'a> {
    realm: &'a Realm,
    rows_read: usize,
    /// The reference lists being read, outermost first.
    open: Vec<i32>,
}

impl Reader<'_> {
    fn list(&mut self, rows: &[usize]) -> Formula {
        if rows.is_empty() {
            return Formula::TRUE;
        }
        let all = &self.realm.world().conditions;
        let groups = rows.chunk_by(|&a, &b| all[a].else_group == all[b].else_group);
        let group = |rows: &[usize]| Formula::All(rows.iter().map(|&row| self.row(row)).collect());
        Formula::Any(groups.map(group).collect())
    }

    fn row(&mut self, row: usize) -> Formula {
        self.rows_read += 1;
        let row = &self.realm.world().conditions[row];
        if let Test::Reference(list) = row.test() {
            return self.reference(list);
        }
        let holds = Formula::test(self.realm, row.test());
        let passes = if row.negative { !holds } else { holds };
        if row.scripted && self.realm.rules() != Rules::Firelands {
            return Formula::All(vec![passes, Formula::Open(SCRIPT, false)]);
        }
        passes
    }

    fn reference(&mut self, list: i32) -> Formula {
        if self.open.contains(&list) || self.open.len() >= MAX_DEPTH || self.rows_read > MAX_ROWS {
            return Formula::Open(Test::Reference(list), false);
        }
        self.open.push(list);
        let formula = self.list(self.realm.conditions(Gated::Reference(list)));
        self.open.pop();
        formula
    }
}
