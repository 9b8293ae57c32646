//! A `.pkt` log, or WowPacketParser's text or SQL, from its bytes to inferred SQL on the demo.

#![no_main]

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use phasescope_capture::Reader;
use phasescope_engine::{Engine, Loading, Project, question};

static DEMO: LazyLock<Arc<Project>> = LazyLock::new(|| {
    let sources = vec![phasescope_demo::source()];
    Arc::new(Loading::new(sources, &Project::default()).finish())
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let reader = Reader::new("capture", Box::new(Cursor::new(input.to_vec())));
    let Ok(capture) = reader.and_then(Reader::finish) else {
        return;
    };
    // It has to survive the way from a worker to the page.
    let json = serde_json::to_string(&capture).expect("a capture is plain data");
    let captures = vec![serde_json::from_str(&json).expect("and can be read back")];
    let project = match capture.uses_masks {
        Some(true) => Arc::default(),
        _ => DEMO.clone(),
    };
    let question = question::StudyCaptures {
        captures,
        infers: true,
        ..Default::default()
    };
    if let Ok(study) = Engine::new(project).ask(question) {
        study.to_json();
    }
});
