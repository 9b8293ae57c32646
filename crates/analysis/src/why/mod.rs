//! Explains a verdict from the evidence that the session kept while reaching it.

mod auras;
mod conditions;
mod doubts;
mod grants;
mod invisibility;
mod presence;
mod scripts;
mod spawn;
mod template;
mod trigger;

use phasescope_core::{Session, Truth, Verdict};

pub use auras::aura_cause;
pub use conditions::condition_nodes;
pub(crate) use doubts::effect_files;
pub use doubts::{doubts, staleness};
pub(crate) use scripts::{chain_node, script_nodes, site_node};
pub(crate) use spawn::judged;

use crate::{Explanation, Subject, Text, text};

/// How many spells or rows one node shows.
const SHOWN: usize = 12;

/// Why the player sees, holds or sets off `subject`, or does not. `None` when it has no verdict,
/// or is a spawn or trigger that is not loaded.
///
/// `others` are the same player on other servers, each with a phrase such as "Under trinity".
pub fn why(
    session: &Session,
    subject: Subject,
    others: &[(String, Session)],
) -> Option<Explanation> {
    let mut explanation = explain(session, subject)?;
    let verdict = explanation.verdict;
    let relogged = ("After a relog".to_owned(), session.relogged());
    for (occasion, other) in [&relogged].into_iter().chain(others) {
        if let Some(changed) = explain(other, subject)
            .map(|other| other.verdict)
            .filter(|&other| other != verdict)
        {
            let outcome = outcome(subject, changed).to_lowercase();
            explanation
                .notes
                .push(text!(session.realm(); occasion, " the answer would be: ", outcome, "."));
        }
    }
    if verdict == Verdict::Undetermined {
        explanation.notes.extend(doubts(session));
    }
    Some(explanation)
}

/// A verdict in the subject's own terms.
pub fn outcome(subject: Subject, verdict: Verdict) -> &'static str {
    let [yes, no] = match subject {
        Subject::Phase(_) | Subject::Spell(_) => ["Held", "Not held"],
        Subject::Swap(_) => ["Active", "Not active"],
        Subject::Trigger(_) => ["Teleports", "Does not teleport"],
        _ => ["Visible", "Hidden"],
    };
    match verdict {
        Verdict::Visible => yes,
        Verdict::Hidden => no,
        Verdict::Undetermined => "Undetermined",
    }
}

fn explain(session: &Session, subject: Subject) -> Option<Explanation> {
    match subject {
        Subject::Creature(_) | Subject::Gameobject(_) => {
            Some(spawn::explain(session, session.spawn(subject.spawn()?)?))
        }
        Subject::CreatureEntry(_) | Subject::GameobjectEntry(_) => {
            Some(template::explain(session, subject.template()?))
        }
        Subject::Quest(quest) => Some(template::explain_quest(session, quest)),
        Subject::Phase(phase) => Some(grants::explain_phase(session, phase)),
        Subject::Spell(spell) => Some(grants::explain_aura(session, spell)),
        Subject::Swap(swap) => Some(grants::explain_swap(session, swap)),
        Subject::Trigger(id) => trigger::explain(session, id),
        Subject::Map(_) | Subject::Area(_) | Subject::Group(_) | Subject::Event(_) => None,
    }
}

/// `Hidden: it is in phase 169, and the player has phase 361.`
fn sentence(session: &Session, subject: Subject, verdict: Verdict, reason: &Text) -> Text {
    let link = match verdict {
        Verdict::Visible => " is visible: ",
        Verdict::Hidden => " is hidden: ",
        Verdict::Undetermined => " is undetermined: ",
    };
    text!(session.realm(); subject, link, reason, ".").capitalised()
}

fn has(truth: Truth) -> &'static str {
    match truth {
        Truth::Yes => "The player has ",
        Truth::No => "The player lacks ",
        Truth::Unknown => "The player may have ",
    }
}
