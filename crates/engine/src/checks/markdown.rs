//! Lint and diff as Markdown, for a pull request.

use std::fmt::{Display, Write};

use phasescope_analysis::{counted, grouped};

use crate::api::{Diff, Lint, Note, Problem, Setup};

/// How many findings of one cause are listed.
const LISTED: usize = 10;
/// The same for steps and other sentences. A job's summary on GitHub holds 1 MiB.
const LISTED_NOTES: usize = 100;

/// A document, to which nothing from the user's files can add markup.
struct Page<'a>(String, Links<'a>);

/// The address that opens a player in the viewer, if there is a viewer.
type Links<'a> = &'a dyn Fn(&Setup) -> Option<String>;

impl Page<'_> {
    fn line(&mut self, markup: &str, text: impl Display) {
        self.0.push_str(markup);
        // GitHub makes a link of whatever looks like an address.
        let text = text.to_string().replace("://", ":\u{200B}//");
        for character in text.replace("www.", "www\u{200B}.").chars() {
            match character {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' | '$' => {
                    self.0.extend(['\\', character])
                }
                // GitHub takes even an escaped `@name` for a mention.
                '@' => self.0.push_str("@\u{200B}"),
                _ => self.0.push(if character.is_control() {
                    ' '
                } else {
                    character
                }),
            }
        }
        self.0.push('\n');
    }

    /// Ends the last line with a link.
    fn link(&mut self, setup: Option<&Setup>) {
        if let Some(address) = setup.and_then(self.1) {
            self.0.pop();
            let _ = writeln!(self.0, " [Open in the viewer]({address})");
        }
    }

    fn heading(&mut self, title: &str, is_wanted: bool) {
        if is_wanted {
            let _ = write!(self.0, "\n### {title}\n\n");
        }
    }

    /// Says how many of `count` items were not listed.
    fn rest(&mut self, markup: &str, count: usize, listed: usize) {
        if count > listed {
            self.line(markup, format!("and {} more", grouped(count - listed)));
        }
    }

    fn notes(&mut self, markup: &str, notes: &[Note]) {
        notes
            .iter()
            .take(LISTED_NOTES)
            .for_each(|note| self.line(markup, &note.text));
        self.rest(markup, notes.len(), LISTED_NOTES);
    }

    fn problems(&mut self, title: &str, problems: &[Problem], with_fixes: bool) {
        self.heading(title, !problems.is_empty());
        for problem in problems {
            self.line(
                &format!("- **{}** `{}`: ", problem.severity, problem.code),
                problem.heading(),
            );
            let count = problem.findings.len();
            for (finding, _) in problem.findings.iter().take(LISTED) {
                let row = finding.rows().first().map(ToString::to_string);
                match (count, row) {
                    (1, row) => row.into_iter().for_each(|row| self.line("  - ", row)),
                    (_, row) => self.line(
                        "  - ",
                        format!(
                            "{} {}",
                            finding.message,
                            row.map(|row| format!("({row})")).unwrap_or_default()
                        ),
                    ),
                }
                self.link(finding.setup.as_ref().filter(|_| with_fixes));
            }
            self.rest("  - ", count, LISTED);
            let sql = problem.sql();
            if with_fixes && !sql.is_empty() {
                let statements = sql
                    .lines()
                    .map(|line| format!("  {}\n", line.replace(char::is_control, " ")));
                let _ = write!(
                    self.0,
                    "\n  ```sql\n{}  ```\n",
                    String::from_iter(statements)
                );
            }
        }
    }
}

impl Lint {
    pub fn markdown(&self) -> String {
        self.linked_markdown(&|_| None)
    }

    pub fn linked_markdown(&self, links: Links<'_>) -> String {
        let mut page = Page(String::new(), links);
        page.line("## ", format!("{} ({} rules)", self.summary(), self.rules));
        page.problems("Findings", &self.problems, true);
        page.heading("Not checked", !self.unchecked.is_empty());
        self.unchecked.iter().for_each(|gap| page.line("- ", gap));
        page.0
    }
}

impl Diff {
    /// `The patch changes 4 rows, mends 2 findings and adds none`.
    pub fn summary(&self) -> String {
        let rows = self
            .tables
            .iter()
            .map(|table| table.inserted + table.changed + table.deleted)
            .sum();
        let [mended, added] = [&self.mended, &self.added]
            .map(|problems| problems.iter().map(|problem| problem.findings.len()).sum());
        format!(
            "The patch changes {}, mends {} and adds {}",
            counted(rows, "row"),
            counted(mended, "finding"),
            grouped(added)
        )
    }

    pub fn markdown(&self) -> String {
        self.linked_markdown(&|_| None)
    }

    pub fn linked_markdown(&self, links: Links<'_>) -> String {
        let mut page = Page(String::new(), links);
        page.line("## ", format!("{} ({} rules)", self.summary(), self.rules));
        page.heading("Statements", !self.statements.is_empty());
        for remark in &self.statements {
            page.line(
                &format!("- **{}**: ", remark.kind.label()),
                format!("{}:{}: {}", remark.file, remark.line, remark.message),
            );
        }
        page.heading("Rows", !self.tables.is_empty());
        for table in &self.tables {
            page.line("- ", format!("{}: {}", table.table, table.summary()));
            table
                .changes
                .iter()
                .take(LISTED)
                .for_each(|change| page.line("  - ", change));
            page.rest("  - ", table.changes.len(), LISTED);
        }
        page.heading("What players see", true);
        page.notes("- ", &self.moves);
        for step in self.steps.iter().take(LISTED_NOTES) {
            page.line("- ", &step.when);
            page.link(Some(&Setup {
                login: step.login.clone(),
                commands: Vec::new(),
                inspect: None,
            }));
            page.notes("  - ", &step.effects);
        }
        page.rest("- ", self.steps.len(), LISTED_NOTES);
        if let Some(calm) = self.calm() {
            page.line(if self.moves.is_empty() { "" } else { "\n" }, calm);
        }
        for (title, notes) in [
            ("Quests", &self.offers),
            ("Portals", &self.portals),
            ("What could not be told", &self.untold),
        ] {
            page.heading(title, !notes.is_empty());
            page.notes("- ", notes);
        }
        page.problems("Findings added", &self.added, true);
        page.problems("Findings mended", &self.mended, false);
        page.0
    }
}
