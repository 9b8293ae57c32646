//! Turns rows into formulas. What a test means is asked of the realm, one value at a time.

use phasescope_core::unstable::Clause;
use phasescope_core::world::SpellArea;
use phasescope_core::{
    Aura, FitPart, Holding, Player, QuestState, Realm, RowTrace, Test, Trace, Truth,
};

use super::{Fact, Formula, each, only};

impl Formula {
    /// Rows of `conditions`, as [`Realm::conditions`] lists them.
    pub fn conditions(realm: &Realm, rows: &[usize]) -> Self {
        traced(
            realm,
            &realm.evaluate(rows, &Player::default(), Holding::default()),
        )
    }

    /// Whether a `spell_area` row fits.
    pub fn fit(realm: &Realm, row: &SpellArea) -> Self {
        let part = |part| match part {
            FitPart::Quest(quest, mask) => {
                sampled(realm, Fact::Quest(quest), Self::Unknown, |player| {
                    realm.quest_status(player, quest).is_in(mask).into()
                })
            }
            FitPart::Aura(spell, present) => Fact::Aura(spell).is(present.into()).into(),
            FitPart::Race(mask) => Self::test(realm, Test::Race(mask)),
            FitPart::Gender(gender) => Self::test(realm, Test::Gender(gender)),
            FitPart::Area(area) => Self::Open(Test::Area(area), false),
            FitPart::Code(test) => Self::test(realm, test),
            _ => Self::Unknown,
        };
        if realm.is_unread(row.origin) {
            return Self::Unknown;
        }
        let conditions = realm.conditions(row.gated());
        Self::All(
            realm
                .parts(row)
                .map(part)
                .chain([Self::conditions(realm, conditions)])
                .collect(),
        )
    }

    /// Whether a `spell_area` row fits a player who is in its area.
    pub fn fit_in_area(realm: &Realm, row: &SpellArea) -> Self {
        let in_area = Self::Open(Test::Area(row.area), false);
        Self::fit(realm, row).map(&|leaf| (*leaf == in_area).then_some(Self::TRUE))
    }

    pub fn clause(realm: &Realm, clause: &Clause) -> Self {
        let each = |parts: &[Clause]| parts.iter().map(|part| Self::clause(realm, part)).collect();
        match clause {
            Clause::All(parts) => Self::All(each(parts)),
            Clause::Any(parts) => Self::Any(each(parts)),
            Clause::Not(inner) => !Self::clause(realm, inner),
            Clause::Is(test) => Self::test(realm, *test),
            Clause::List(gated) | Clause::MapList(gated) => {
                Self::conditions(realm, realm.conditions(*gated))
            }
            Clause::Unknown(_) => Self::Unknown,
        }
    }

    /// One test, before any negation. One that reads no [`Fact`] stays open.
    pub fn test(realm: &Realm, test: Test) -> Self {
        if let Some(clause) = realm.expand(test) {
            return Self::clause(realm, &clause);
        }
        let fact = match test {
            Test::Aura(spell, _) | Test::HasAura(spell) => Fact::Aura(spell),
            Test::Event(event) => Fact::Event(event),
            Test::Race(_) | Test::Team(_) => Fact::Race,
            Test::Class(_) => Fact::Class,
            Test::Gender(_) => Fact::Gender,
            Test::Level(..) => Fact::Level,
            Test::Difficulty(mask) => return Fact::Difficulty.among(mask.into()).into(),
            Test::Constant(holds) => return holds.into(),
            Test::GameMaster => return Self::FALSE,
            Test::Zone(_)
            | Test::Area(_)
            | Test::ExactArea(_)
            | Test::Mask(_)
            | Test::Alive
            | Test::Fact(..)
            | Test::Rank(..)
            | Test::Defends
            | Test::Map(_)
            | Test::Phase(_)
            | Test::Swap(_)
            | Test::Achievement(..)
            | Test::KnowsSpell(_)
            | Test::MapHasDifficulty(_)
            | Test::TunedLevel(_)
            | Test::LiveState(_) => return Self::Open(test, false),
            _ => match test.quest() {
                Some(quest) => Fact::Quest(quest),
                None => return Self::Unknown,
            },
        };
        sampled(realm, fact, Self::Open(test, false), |player| {
            realm.holds(test, player, Holding::default())
        })
    }
}

/// The values of `fact` for which `holds` does. Where that cannot be told, `otherwise` decides.
fn sampled(
    realm: &Realm,
    fact: Fact,
    otherwise: Formula,
    holds: impl Fn(&Player) -> Truth,
) -> Formula {
    let (mut player, mut yes, mut unknown) = (Player::default(), 0, 0);
    // Servers with races and classes of their own use ids that the game does not.
    let custom = if matches!(fact, Fact::Race | Fact::Class) {
        u32::MAX.into()
    } else {
        0
    };
    for value in each(fact.values() | custom) {
        match fact {
            Fact::Race => player.set_race(fact.stand_in(realm, value)),
            Fact::Class => player.class = fact.stand_in(realm, value),
            Fact::Gender => player.gender = value,
            Fact::Level => player.level = value,
            Fact::Difficulty => player.difficulty = value,
            Fact::Event(_) | Fact::Aura(_) if value == 0 => {}
            Fact::Claim(..) => {}
            Fact::Event(event) => _ = player.events.insert(event),
            Fact::Aura(spell) => player.auras.push(Aura::given(spell)),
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
    let doubtful = Formula::All(vec![fact.among(unknown).into(), otherwise]);
    Formula::Any(vec![certain, doubtful])
}

/// The formula of a list. Its trace shows how the server groups rows and follows references.
fn traced(realm: &Realm, trace: &Trace) -> Formula {
    if trace.rows.is_empty() {
        return Formula::TRUE;
    }
    let else_group = |row: &RowTrace| realm.world().conditions[row.row].else_group;
    let groups = trace.rows.chunk_by(|a, b| else_group(a) == else_group(b));
    let group =
        |rows: &[RowTrace]| Formula::All(rows.iter().map(|row| traced_row(realm, row)).collect());
    Formula::Any(groups.map(group).collect())
}

fn traced_row(realm: &Realm, trace: &RowTrace) -> Formula {
    let row = &realm.world().conditions[trace.row];
    let test = realm.test(row);
    if realm.is_unread(row.origin) {
        return Formula::Unknown;
    }
    if let Test::Reference(_) = test {
        return match &trace.referred {
            Some(list) if row.negative && realm.behaviour().conditions.negates_references => {
                !traced(realm, list)
            }
            Some(list) => traced(realm, list),
            // The list is missing, or too deep to follow.
            None if trace.truth == Truth::Unknown => Formula::Unknown,
            None => trace.truth.is_yes().into(),
        };
    }
    let holds = Formula::test(realm, test);
    let passes = if row.negative { !holds } else { holds };
    if row.scripted && realm.behaviour().conditions.is_full {
        return Formula::All(vec![passes, Formula::Unknown]);
    }
    passes
}
