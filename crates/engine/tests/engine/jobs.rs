//! `how` and the storyline take turns with other work, and can be cancelled.

use std::sync::Arc;

use phasescope_core::QuestId;
use phasescope_engine::api::{Failure, Request, StoryScope, Subject};
use phasescope_engine::{Engine, Loading, Project, Question, Scheduler, question};
use phasescope_files::Source;

const LENGTH: u32 = 300;
const HOW: question::How = question::How {
    subject: Subject::Creature(1),
    from: None,
};
const STORYLINE: question::Storyline = question::Storyline(StoryScope::Chain(QuestId(LENGTH)));

fn engine() -> Engine {
    let source = Source::from_bytes("chain.sql", testkit::quest_chain(LENGTH).into());
    Engine::new(Arc::new(
        Loading::new(vec![source], &Project::default()).finish(),
    ))
}

/// A scheduler whose jobs, numbered from 0, have each had one step and are not done.
fn started(engine: &mut Engine, requests: [Request; 2]) -> Scheduler {
    let mut jobs = Scheduler::default();
    for (id, request) in (0..).zip(requests) {
        assert!(jobs.submit(id, request.start(engine)).is_none());
        assert!(jobs.run_turn(engine, || false).is_none());
    }
    jobs
}

#[test]
fn a_command_between_steps_is_served_and_does_not_change_the_answers() {
    let mut engine = engine();
    let (how, story) = (engine.ask(HOW).unwrap(), engine.ask(STORYLINE).unwrap());
    assert!(how.advice.reachable.is_yes());

    let mut jobs = started(&mut engine, [HOW.into(), STORYLINE.into()]);
    let command = Request::from(question::Run(vec!["quest 1 rewarded".into()]));
    let reply = jobs.submit(2, command.start(&mut engine));
    assert!(reply.unwrap().unwrap().is_update);
    assert_eq!(jobs.len(), 2);
    while !jobs.is_empty() {
        match jobs.run_turn(&mut engine, || false) {
            Some((0, reply)) => assert_eq!(reply.unwrap().decode(), Ok(how.clone())),
            Some((_, reply)) => assert_eq!(reply.unwrap().decode(), Ok(story.clone())),
            None => {}
        }
    }
}

#[test]
fn a_cancelled_job_gets_no_more_turns() {
    let mut engine = engine();
    for cancelled in [0, 1] {
        let mut jobs = started(&mut engine, [HOW.into(), STORYLINE.into()]);
        jobs.cancel(cancelled);
        let (id, reply) = jobs.run_turn(&mut engine, || true).unwrap();
        assert!(id != cancelled && reply.is_ok() && jobs.is_empty());
    }
}

#[test]
fn a_caller_that_waits_can_give_up_between_steps() {
    let mut engine = engine();
    let give_up = |_: &_| Err(Failure::new("gone"));
    let how = HOW.start(&mut engine).finish(&mut engine, give_up);
    let story = STORYLINE.start(&mut engine).finish(&mut engine, give_up);
    assert_eq!(how, Err(Failure::new("gone")));
    assert_eq!(story, Err(Failure::new("gone")));
}
