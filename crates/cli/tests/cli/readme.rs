//! The README's examples run as written.

use std::path::Path;

use crate::support::run;

const README: &str = include_str!("../../../../README.md");

#[test]
fn the_readmes_commands_run_and_print_its_sample() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut printed = String::new();
    for line in README.lines() {
        if let Some(line) = line.strip_prefix("phasescope ") {
            let output = run(&root, line);
            // The demo has faults for lint to find.
            let status = i32::from(line.starts_with("lint"));
            assert_eq!(output.status, status, "{line}: {}", output.stderr);
            printed += &output.stdout.replace('\\', "/");
        }
    }
    let sample = README.lines().skip_while(|line| *line != "```text").skip(1);
    let sample = Vec::from_iter(sample.take_while(|line| *line != "```"));
    assert!(!sample.is_empty());
    let mut printed = printed.lines();
    for line in sample.into_iter().filter(|line| line.trim() != "…") {
        assert!(printed.any(|found| found == line), "{line}");
    }
}
