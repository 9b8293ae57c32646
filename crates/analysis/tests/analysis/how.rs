//! `how` against a search of every state that play can reach.

use std::collections::{HashSet, VecDeque};

use phasescope_analysis::how::{Character, Search, Solver, Way};
use phasescope_analysis::logic::{Formula, Solved};
use phasescope_analysis::run_to_end;
use phasescope_core::world::{Quest, Spawn};
use phasescope_core::{
    AuraCause, Command, Player, QuestId, QuestState, Rules, Session, SpawnId, SpellId, Verdict,
    World, flag,
};

use crate::small_world::{
    CLASSES, LEVELS, QUESTS, RACES, every_case, generate, login, phase_row, rewarded, spawn,
};

/// Whether a player could do this next, by the realm's own rules and nothing of the solver's.
fn is_play(session: &Session, command: &Command) -> bool {
    use QuestState::*;
    let player = session.player();
    match *command {
        Command::Quest(quest, to) => match (player.quest(quest), to) {
            (None, None) | (Taken, Taken) | (Rewarded, _) => false,
            (None, _) => session
                .realm()
                .obstacles(quest, player, session.phasing().holding())
                .is_empty(),
            (Taken, _) | (_, None) | (Complete, Rewarded) => true,
            _ => false,
        },
        Command::Level(level) => level > player.level,
        Command::Race(_) | Command::Class(_) => player.log.is_empty() && player.rewarded.is_empty(),
        Command::Relog => true,
        _ => false,
    }
}

/// Every state that play reaches, nearest first, each with the commands that lead to it.
fn every_state(start: &Session, character: Character) -> Vec<(Session, Vec<Command>)> {
    let quests = QUESTS
        .into_iter()
        .flat_map(|quest| QuestState::ALL.map(|state| Command::Quest(quest, state)));
    let moves: Vec<Command> = quests
        .chain([Command::Level(LEVELS[1]), Command::Relog])
        .collect();
    let choices = [
        RACES.map(Command::Race).as_slice(),
        &CLASSES.map(Command::Class),
    ]
    .concat();
    let key = |session: &Session| {
        let (player, phasing) = (session.player(), session.phasing());
        let mut auras: Vec<_> = player.auras.iter().map(|aura| aura.spell).collect();
        auras.sort_unstable();
        let phases = (
            phasing
                .shift()
                .ids()
                .collect::<std::collections::BTreeSet<_>>(),
            phasing.suppressed(),
        );
        (
            QUESTS.map(|quest| player.quest(quest)),
            player.race,
            player.class,
            player.level,
            auras,
            phases,
        )
    };
    let (mut met, mut states) = (HashSet::from([key(start)]), Vec::new());
    let mut open = VecDeque::from([(start.fork(), Vec::new(), character == Character::New)]);
    while let Some((session, path, may_choose)) = open.pop_front() {
        let choices = choices.iter().filter(|_| may_choose);
        for command in choices
            .chain(&moves)
            .filter(|command| is_play(&session, command))
        {
            let mut next = session.fork();
            next.run(command).unwrap();
            if met.insert(key(&next)) {
                open.push_back((
                    next,
                    [&path[..], std::slice::from_ref(command)].concat(),
                    !moves.contains(command),
                ));
            }
        }
        states.push((session, path));
    }
    states
}

fn sees(session: &Session, spawn: SpawnId) -> bool {
    session.judge(spawn).unwrap().verdict == Verdict::Visible
}

fn can_take(session: &Session, quest: QuestId) -> bool {
    is_play(session, &Command::Quest(quest, QuestState::Taken))
        && session.player().quest(quest) == QuestState::None
}

/// The way that was found, once it is shown to be play that ends at the goal.
fn replayed(
    start: &Session,
    search: Search,
    is_goal: impl Fn(&Session) -> bool,
    case: &str,
) -> Option<Way> {
    let way = match search {
        Search::Found(way) => way,
        Search::Impossible(_) => return None,
        Search::Undetermined(_) | Search::TooHard => panic!("{case}: no answer"),
    };
    let mut session = start.fork();
    for command in &way.commands {
        assert!(
            is_play(&session, command),
            "{case}: `{command}` of {:?} is not play",
            way.commands
        );
        session.run(command).unwrap();
    }
    assert!(
        is_goal(&session)
            && (way.shortest
                || way.commands.last() == Some(&Command::Relog)
                    && start.realm().behaviour().skips_quest_changes()),
        "{case}: {:?}",
        way.commands
    );
    Some(way)
}

/// How many of the goals were hard in each way.
#[derive(Debug, Default)]
struct Tally {
    long: usize,
    impossible: usize,
    /// Spawns that needed a change in what `spell_area` has cast.
    by_area_spell: usize,
    /// Inverse spawns that needed any command.
    inverse: usize,
}

fn area_auras(session: &Session) -> HashSet<SpellId> {
    let auras = session.player().auras.iter();
    let cast = auras.filter(|aura| matches!(aura.cause, AuraCause::SpellArea(_)));
    cast.map(|aura| aura.spell).collect()
}

fn is_inverse(session: &Session, spawn: &Spawn) -> bool {
    let shift = session.realm().profile(spawn).shift;
    shift.is_some_and(|shift| shift.has_flag(flag::INVERSE))
}

fn check(start: &Session, character: Character, case: &str, tally: &mut Tally) {
    let (solver, states) = (Solver::new(start.realm()), every_state(start, character));

    let mut compare = |what: String, search, is_goal: &dyn Fn(&Session) -> bool| {
        let case = format!("{case}, {what}");
        let first = |is_goal: &dyn Fn(&Session) -> bool| {
            states
                .iter()
                .find(|(state, _)| is_goal(state))
                .map(|(_, path)| path)
        };
        let way = replayed(start, search, is_goal, &case);
        let found = way.as_ref().map(|way| way.commands.len());
        // TrinityCore can keep or lose an aura by the order of changes, until a relog puts it
        // right. A way may rest on that, but only those that last have to be found.
        let lasting = first(&|state| is_goal(state) && is_goal(&state.relogged()));
        let [fewest, most] =
            [first(is_goal), lasting].map(|path| path.map_or(usize::MAX, Vec::len));
        let most = most.saturating_add(way.as_ref().map_or(0, |way| usize::from(!way.shortest)));
        assert!(
            (fewest..=most).contains(&found.unwrap_or(usize::MAX)),
            "{case}: {found:?} for {lasting:?}"
        );
        tally.long += usize::from(found > Some(1));
        tally.impossible += usize::from(found.is_none());
        way
    };
    for spawn in &start.realm().world().spawns {
        let search = run_to_end(solver.visible(start, &[spawn.id], character));
        let way = compare(format!("{:?}", spawn.id), search, &|session| {
            sees(session, spawn.id)
        });
        if let Some(way) = way.filter(|way| !way.commands.is_empty()) {
            tally.by_area_spell += usize::from(area_auras(start) != area_auras(&way.session));
            tally.inverse += usize::from(is_inverse(start, spawn));
        }
    }
    for quest in QUESTS {
        compare(
            format!("{quest:?}"),
            run_to_end(solver.before(start, quest, character)),
            &|session| can_take(session, quest),
        );
    }
}

#[test]
fn it_finds_a_shortest_way_exactly_when_there_is_one() {
    let worlds = std::env::var("PHASESCOPE_WORLDS").map_or(100, |count| count.parse().unwrap());
    for &rules in Rules::ALL {
        let mut tally = Tally::default();
        let (mut has_area_spells, mut has_inverse) = (false, false);
        for seed in 0..worlds {
            let mut start = login(generate(seed, rules), rules);
            let character = if seed % 4 == 0 {
                Character::New
            } else {
                Character::Present
            };
            if seed % 2 == 1 {
                let states = every_state(&start, character);
                start = states[testkit::Rng::with_seed(seed).usize(..states.len().min(40))]
                    .0
                    .fork();
            }
            check(
                &start,
                character,
                &format!("{rules}, seed {seed}"),
                &mut tally,
            );
            let spawns = &start.realm().world().spawns;
            has_area_spells |= start.realm().all_spell_rows().next().is_some();
            has_inverse |= spawns.iter().any(|spawn| is_inverse(&start, spawn));
        }
        let case = format!("the worlds are too easy under {rules}: {tally:?}");
        assert!(tally.long > 40 && tally.impossible > 40, "{case}");
        // Every server has at least one of the two.
        assert!(has_area_spells || has_inverse, "{case}");
        assert_eq!(tally.by_area_spell > 20, has_area_spells, "{case}");
        assert_eq!(tally.inverse > 20, has_inverse, "{case}");
    }
}

#[test]
fn a_formula_is_solved_by_a_player_for_whom_the_server_passes_its_rows() {
    let mut solved = 0;
    for (seed, rules) in every_case(200) {
        let start = login(generate(seed, rules), rules);
        let realm = start.realm();
        for (_, rows) in realm.condition_lists() {
            let formula = Formula::conditions(realm, rows);
            for (formula, passes) in [(formula.clone(), true), (!formula, false)] {
                let Solved::Yes(literals) = formula.solve() else {
                    continue;
                };
                let mut player: Player = start.player().clone();
                player.auras.clear();
                for command in literals.into_iter().filter_map(|literal| literal.command()) {
                    match command {
                        Command::Quest(quest, state) => player.set_quest(quest, state),
                        Command::Race(race) => player.set_race(race),
                        Command::Class(class) => player.class = class,
                        Command::Level(level) => player.level = level,
                        Command::Aura(spell, on) => player
                            .auras
                            .extend(on.then(|| phasescope_core::Aura::given(spell))),
                        other => panic!("no row reads `{other}`"),
                    }
                }
                assert_eq!(
                    realm.evaluate(rows, &player, Default::default()).truth,
                    passes.into(),
                    "{rules}, seed {seed}"
                );
                solved += 1;
            }
        }
    }
    assert!(solved > 1000, "{solved}");
}

fn world_of(quests: impl Iterator<Item = (u32, u32, u32)>) -> World {
    let mut world = World::default();
    for (id, previous, next) in quests {
        let mut quest = Quest::default();
        (quest.previous, quest.next) = (previous.cast_signed(), next.cast_signed());
        world.quests.insert(QuestId(id), quest);
    }
    world.spawns.push(spawn(1, 170));
    world.phase_areas.push(phase_row(170));
    world
}

fn search(world: World) -> Search {
    let start = login(world, Rules::Trinity);
    let solver = Solver::new(start.realm());
    run_to_end(solver.visible(&start, &[SpawnId::creature(1)], Character::Present))
}

#[test]
fn a_chain_of_a_thousand_is_followed_whichever_way_its_ids_run() {
    for (last, previous) in [
        (1000, (|id| id - 1) as fn(u32) -> u32),
        (1, |id| (id + 1) % 1001),
    ] {
        let mut world = world_of((1..=1000).map(|id| (id, previous(id), 0)));
        world.conditions.push(rewarded(170, last));
        let way = search(world).found().unwrap();
        assert_eq!((way.commands.len(), way.shortest), (1000, true));
    }
}

#[test]
fn quests_that_do_not_matter_are_not_tried() {
    let mut world = world_of((1..=200).map(|id| (id, 0, 0)));
    world.phase_areas.extend((171..370).map(phase_row));
    world
        .conditions
        .extend((1..=200).map(|quest| rewarded(169 + quest, quest)));
    world
        .conditions
        .extend((2..=30).map(|quest| rewarded(170, quest)));
    let way = search(world).found().unwrap();
    assert_eq!((way.commands.len(), way.shortest), (30, true));
}

#[test]
fn past_the_limit_it_settles_for_a_way_and_says_so() {
    // Forty forks in a row: either of two quests opens the next pair.
    let fork = |step: u32| {
        [
            (3 * step + 1, 3 * step, 3 * step + 3),
            (3 * step + 2, 3 * step, 3 * step + 3),
            (3 * step + 3, 0, 0),
        ]
    };
    let mut world = world_of((0..40).flat_map(fork));
    world.conditions.push(rewarded(170, 120));
    let way = search(world.clone()).found().unwrap();
    assert_eq!((way.commands.len(), way.shortest), (80, false));

    // With no way at all, there are too many to rule out.
    world.quests.entry(QuestId(1)).or_default().race_mask = 2;
    world.quests.entry(QuestId(2)).or_default().race_mask = 2;
    assert!(matches!(search(world), Search::TooHard));
}

#[test]
fn a_way_through_a_quest_that_a_script_can_refuse_is_undetermined() {
    let mut world = world_of([(1, 0, 0), (2, 0, 0)].into_iter());
    let mut gate = rewarded(0, 1);
    (gate.source_type, gate.source_entry) = (19, 2);
    world.conditions.extend([rewarded(170, 2), gate]);
    assert_eq!(search(world.clone()).found().unwrap().commands.len(), 2);

    world.conditions[1].scripted = true;
    let Search::Undetermined(way) = search(world) else {
        panic!("the script was taken to pass or to fail");
    };
    assert_eq!(way.refused, [QuestId(2)]);
}
