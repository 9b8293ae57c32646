//! Commands as they are typed or pasted: one a line, between blank lines and remarks.

use std::fmt::Display;

use phasescope_analysis::gm::read_remark;
use phasescope_core::Command;

use crate::api::Failure;

/// How many characters of a refused line are quoted.
const QUOTED: usize = 60;

pub(crate) struct Pasted<'a> {
    lines: Vec<&'a str>,
    /// Each with the index of its line.
    pub commands: Vec<(usize, Command)>,
}

impl<'a> Pasted<'a> {
    pub fn read(texts: &'a [String]) -> Result<Self, Failure> {
        let lines = texts.iter().flat_map(|text| text.lines()).map(str::trim);
        let mut pasted = Self {
            lines: lines.collect(),
            commands: Vec::new(),
        };
        for (index, line) in pasted.lines.iter().enumerate() {
            let commands = match line.strip_prefix('#') {
                Some(remark) => read_remark(remark),
                None if line.is_empty() => Vec::new(),
                None => vec![line.parse().map_err(|error| pasted.refusal(index, error))?],
            };
            pasted
                .commands
                .extend(commands.into_iter().map(|command| (index, command)));
        }
        Ok(pasted)
    }

    /// Names the line, if there are several.
    pub fn refusal(&self, index: usize, error: impl Display) -> Failure {
        if self.lines.len() == 1 {
            return Failure::new(error);
        }
        let line: String = self.lines[index].chars().take(QUOTED).collect();
        Failure::new(format!(
            "line {}, `{line}`: {error}. No line was run",
            index + 1
        ))
    }
}
