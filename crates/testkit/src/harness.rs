//! A test harness that reports a test as ignored when it finds, while running, that an input is
//! missing. The standard one can only count such a test as passed.
//!
//! A test target opts in with `harness = false` in its manifest, and these lines, which replace
//! `#[test]` in all of its modules:
//!
//! ```text
//! #[macro_use]
//! extern crate testkit;
//!
//! fn main() {
//!     testkit::harness::run();
//! }
//! ```

use std::cell::RefCell;
use std::env;
use std::fmt::Display;

#[doc(hidden)]
pub use inventory::submit;
use libtest_mimic::{Arguments, Completion, Trial};

#[doc(hidden)]
pub struct Test {
    pub path: &'static str,
    pub function: fn(),
}

inventory::collect!(Test);

#[doc(hidden)]
#[macro_export]
macro_rules! register {
    ($name:ident) => {
        $crate::harness::submit!($crate::harness::Test {
            path: concat!(module_path!(), "::", stringify!($name)),
            function: $name,
        });
    };
}

thread_local! {
    /// The outcome so far of the test that runs on this thread, if one does.
    static OUTCOME: RefCell<Option<Completion>> = const { RefCell::new(None) };
}

/// Runs the tests that the command line selects, and exits.
pub fn run() -> ! {
    let mut trials: Vec<_> = inventory::iter::<Test>().map(trial).collect();
    assert!(!trials.is_empty(), "no test is registered");
    trials.sort_by(|one, other| one.name().cmp(other.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn trial(test: &'static Test) -> Trial {
    let (_crate, name) = test.path.split_once("::").expect("a path has two parts");
    Trial::ignorable_test(name, || {
        OUTCOME.set(Some(Completion::Completed));
        (test.function)();
        Ok(OUTCOME.take().expect("it was set above"))
    })
}

/// Marks the running test as ignored. The caller then returns early.
///
/// Panics where `PHASESCOPE_REQUIRE_CORPUS` forbids skipping, and outside this harness, where
/// the skip would go unseen.
pub fn skip(reason: impl Display) {
    assert!(
        env::var_os("PHASESCOPE_REQUIRE_CORPUS").is_none(),
        "{reason}, and this run may not skip it"
    );
    let running = OUTCOME.replace(Some(Completion::ignored_with(&reason)));
    assert!(running.is_some(), "{reason}");
}

/// Whether `program` is on `PATH`. If not, the test is skipped.
pub fn has_program(program: &str) -> bool {
    let is_installed = std::process::Command::new(program).output().is_ok();
    if !is_installed {
        skip(format_args!("{program} is not installed"));
    }
    is_installed
}
