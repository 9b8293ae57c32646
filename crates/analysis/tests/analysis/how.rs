//! `how` against a search of every state that play can reach.

use std::collections::{HashSet, VecDeque};

use phasescope_analysis::how::{Character, Search, Solver};
use phasescope_analysis::logic::{Formula, Solved};
use phasescope_analysis::run_to_end;
use phasescope_core::world::Quest;
use phasescope_core::{
    Command, Gated, Player, QuestId, QuestState, Rules, Session, SpawnId, Verdict, World,
};

use crate::small_world::{
    CLASSES, LEVELS, QUESTS, RACES, generate, login, phase_row, rewarded, spawn,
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

/// The length of the way that was found, once it is shown to be play that ends at the goal.
fn replayed(
    start: &Session,
    search: Search,
    is_goal: impl Fn(&Session) -> bool,
    case: &str,
) -> Option<usize> {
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
        is_goal(&session) && way.shortest,
        "{case}: {:?}",
        way.commands
    );
    Some(way.commands.len())
}

/// Returns how many goals needed two commands or more, and how many could not be reached.
fn check(start: &Session, character: Character, case: &str) -> (usize, usize) {
    let (solver, states) = (Solver::new(start.realm()), every_state(start, character));
    let mut lengths = Vec::new();
    let mut compare = |what: String, search, is_goal: &dyn Fn(&Session) -> bool| {
        let case = format!("{case}, {what}");
        let first = |is_goal: &dyn Fn(&Session) -> bool| {
            states
                .iter()
                .find(|(state, _)| is_goal(state))
                .map(|(_, path)| path)
        };
        let found = replayed(start, search, is_goal, &case);
        // TrinityCore can keep or lose an aura by the order of changes, until a relog puts it
        // right. A way may rest on that, but only those that last have to be found.
        let lasting = first(&|state| is_goal(state) && is_goal(&state.relogged()));
        let [fewest, most] =
            [first(is_goal), lasting].map(|path| path.map_or(usize::MAX, Vec::len));
        assert!(
            (fewest..=most).contains(&found.unwrap_or(usize::MAX)),
            "{case}: {found:?} for {lasting:?}"
        );
        lengths.push(found);
    };
    for id in start.realm().world().spawns.iter().map(|spawn| spawn.id) {
        compare(
            format!("{id:?}"),
            run_to_end(solver.visible(start, &[id], character)),
            &|session| sees(session, id),
        );
    }
    for quest in QUESTS {
        compare(
            format!("{quest:?}"),
            run_to_end(solver.before(start, quest, character)),
            &|session| can_take(session, quest),
        );
    }
    let count = |is_counted: fn(&&Option<usize>) -> bool| lengths.iter().filter(is_counted).count();
    (
        count(|length| **length > Some(1)),
        count(|length| length.is_none()),
    )
}

fn agrees_with_brute_force(rules: Rules) {
    let worlds = std::env::var("PHASESCOPE_WORLDS").map_or(100, |count| count.parse().unwrap());
    let (mut long, mut impossible) = (0, 0);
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
        let counts = check(&start, character, &format!("{rules}, seed {seed}"));
        (long, impossible) = (long + counts.0, impossible + counts.1);
    }
    assert!(
        long > 40 && impossible > 40,
        "the worlds are too easy: {long} long, {impossible} impossible"
    );
}

#[test]
fn it_finds_a_shortest_way_exactly_when_there_is_one_under_firelands() {
    agrees_with_brute_force(Rules::Firelands);
}

#[test]
fn it_finds_a_shortest_way_exactly_when_there_is_one_under_trinity() {
    agrees_with_brute_force(Rules::Trinity);
}

#[test]
fn it_finds_a_shortest_way_exactly_when_there_is_one_under_azerothcore() {
    agrees_with_brute_force(Rules::AzerothCore);
}

#[test]
fn a_formula_is_solved_by_a_player_for_whom_the_server_passes_its_rows() {
    for seed in 0..200 {
        let start = login(generate(seed, Rules::Trinity), Rules::Trinity);
        let realm = start.realm();
        for (_, rows) in realm
            .condition_lists()
            .filter(|(gated, _)| matches!(gated, Gated::Phase(..)))
        {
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
                    "seed {seed}"
                );
            }
        }
    }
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
