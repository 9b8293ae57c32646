//! Results on standard output; notes, warnings and progress on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstream::AutoStream;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::ProgressStyle;
use phasescope_analysis::Node;
use phasescope_core::Truth;
use phasescope_engine::api::Progress;
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Standard output, which drops colours unless it is a terminal. Flush it when done.
pub fn stdout() -> impl Write {
    BufWriter::new(Unfailing(AutoStream::auto(io::stdout().lock())))
}

/// Goes on when a reader such as `head` has left, so that a check still ends with its own status.
struct Unfailing<W>(W);

impl<W: Write> Write for Unfailing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_unread(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_unread(self.0.flush(), ())
    }
}

fn unless_unread<T>(result: io::Result<T>, done: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(done),
        other => other,
    }
}

pub fn json(value: &impl Serialize) -> anyhow::Result<()> {
    let json = serde_json::to_string(value)?;
    Ok(writeln!(Unfailing(io::stdout()), "{json}")?)
}

/// Text from the user's files, with nothing left in it that a terminal would act on.
pub fn plain(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

pub fn note(message: impl Display) {
    labelled(DIM, "note", message);
}

pub fn warning(message: impl Display) {
    labelled(YELLOW, "warning", message);
}

pub fn error(message: impl Display) {
    labelled(RED, "error", message);
}

fn labelled(style: Style, label: &str, message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        plain(message)
    );
}

/// Evidence as an indented tree, each node over the rows that it cites.
pub fn tree(out: &mut impl Write, nodes: &[Node], depth: usize) -> io::Result<()> {
    let indent = "  ".repeat(depth);
    for node in nodes {
        let (style, mark) = match node.truth {
            Some(Truth::Yes) => (GREEN, '✓'),
            Some(Truth::No) => (RED, '✗'),
            Some(Truth::Unknown) => (YELLOW, '?'),
            None => (DIM, '·'),
        };
        writeln!(out, "{indent}{style}{mark}{style:#} {}", plain(&node.text))?;
        for row in &node.rows {
            writeln!(
                out,
                "{indent}    {DIM}{}: {}{DIM:#}",
                plain(&row.table),
                plain(row)
            )?;
        }
        tree(out, &node.children, depth + 1)?;
    }
    Ok(())
}

/// Shown only on a terminal, and cleared when dropped.
pub struct ProgressBar(indicatif::ProgressBar);

impl ProgressBar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")
            .expect("the template is constant");
        Self(
            indicatif::ProgressBar::no_length()
                .with_style(style)
                .with_finish(indicatif::ProgressFinish::AndClear),
        )
    }

    pub fn show(&self, progress: &Progress) {
        self.0.set_length(progress.total.max(1));
        self.0.set_position(progress.done);
        self.0.set_message(plain(&progress.task));
    }
}
