//! The engine behind a served page.

use phasescope_core::QuestId;
use phasescope_engine::api::{Request, StoryScope, Subject, ToServer};
use phasescope_engine::question;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Host, folder};

#[test]
fn a_long_question_lets_others_pass_and_is_never_answered_once_cancelled() {
    let folder = folder(&[("chain.sql", &testkit::quest_chain(300))]);
    let host = Host::on(&[folder.path()]);
    let how = question::How {
        subject: Subject::Creature(1),
        from: None,
    };
    let storyline = question::Storyline(StoryScope::Chain(QuestId(300)));
    for long in [Request::from(how), storyline.into()] {
        let mut page = host.socket("/internal/viewer");
        let ask = |id, request: &Request| ToServer::Ask(id, Box::new(request.clone()));
        let mut answers_to = |orders: &[ToServer], count| {
            // In one write, so that all are waiting before any job has a turn.
            for order in orders {
                let text = serde_json::to_string(order).unwrap();
                page.socket.write(Message::text(text)).unwrap();
            }
            page.socket.flush().unwrap();
            let messages = std::iter::repeat_with(|| page.next());
            let answers = messages.filter_map(|message| {
                let answer = message.get("Answer")?;
                assert!(answer[1].get("Ok").is_some(), "{answer}");
                answer[0].as_u64()
            });
            Vec::from_iter(answers.take(count))
        };
        let view = question::View.into();
        let orders = [
            ToServer::Open(0),
            ask(1, &long),
            ask(2, &long),
            ask(3, &view),
            ToServer::Cancel(2),
        ];
        assert_eq!(answers_to(&orders, 3), [0, 3, 1]);
        // Had 2 gone on, it would end before a job that starts only now.
        assert_eq!(answers_to(&[ask(4, &long)], 1), [4]);
    }
}
