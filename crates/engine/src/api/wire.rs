//! Questions and answers on their way between a page and its engine. Both are of one build, so
//! this encoding may change freely.

use std::any::TypeId;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{Failure, Progress, Update};
use crate::question::{self, Question};
use crate::{Engine, Job, Work};

macro_rules! requests {
    ($($name:ident),* $(,)?) => {
        /// Any [`Question`].
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Request {
            $($name(question::$name),)*
        }

        impl Request {
            pub fn start(self, engine: &mut Engine) -> Work<Reply> {
                match self {
                    $(Self::$name(question) => question.start(engine).encoded(),)*
                }
            }
        }

        $(impl From<question::$name> for Request {
            fn from(question: question::$name) -> Self {
                Self::$name(question)
            }
        })*
    };
}

requests![
    Replay,
    Run,
    Stride,
    View,
    See,
    Why,
    Gps,
    Contents,
    Search,
    Inspect,
    Source,
    Catalogue,
    Scan,
    How,
    Storyline,
    Compare,
    Routes,
    Ground,
    Author,
    Lint,
    Patch,
    Diff,
    SaveScenario,
    ScenarioNeeds,
    RunScenario,
    StudyCaptures,
    SaveDifference,
];

/// Any answer, as JSON. Only the asker knows its type.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reply {
    /// Whether it is an [`Update`], which the connection to a server keeps track of.
    pub is_update: bool,
    json: Box<RawValue>,
}

impl Reply {
    pub fn encode<Answer: Serialize + 'static>(answer: &Answer) -> Self {
        Self {
            is_update: TypeId::of::<Answer>() == TypeId::of::<Update>(),
            json: to_raw_value(answer).expect("answers are plain data"),
        }
    }

    pub fn decode<Answer: DeserializeOwned>(&self) -> Result<Answer, Failure> {
        serde_json::from_str(self.json.get())
            .map_err(|error| Failure::new(format!("The engine's answer is unreadable: {error}")))
    }
}

impl<Answer: Serialize + 'static> Work<Answer> {
    /// The same work, with its answer ready to send.
    pub fn encoded(self) -> Work<Reply> {
        match self {
            Self::Done(answer) => Work::Done(answer.map(|answer| Reply::encode(&answer))),
            Self::Running(job) => Work::running(Encoding(job)),
        }
    }
}

struct Encoding<Answer>(Box<dyn Job<Answer = Answer>>);

impl<Answer: Serialize + 'static> Job for Encoding<Answer> {
    type Answer = Reply;

    fn step(&mut self, engine: &mut Engine) -> Option<Result<Reply, Failure>> {
        Some(self.0.step(engine)?.map(|answer| Reply::encode(&answer)))
    }

    fn progress(&self) -> Progress {
        self.0.progress()
    }
}
