//! Whether a SQL file ends where its writer ended it.

use std::io::{self, Cursor, Read};

use memchr::memmem;
use phasescope_sql::{ErrorKind, Outcome, Statement, Verb};

use crate::input::{Input, Stream};
use crate::report::FileRole;

const BANNER_BYTES: u64 = 1 << 10;
/// Longer statements are rows, not settings.
const SETTING_BYTES: usize = 1 << 10;
/// Export tools put these aside in their first lines, and restore them in their last.
const SAVED_SETTINGS: [&str; 2] = ["@old_character_set_client", "@old_foreign_key_checks"];

pub(crate) struct Ending {
    is_dump: bool,
    /// The banner of mysqldump, which nobody pastes into an update.
    has_banner: bool,
    is_navicat: bool,
    has_statements: bool,
    awaits_closing: bool,
    stops_in_statement: bool,
}

impl Ending {
    /// Looks at the start of `text`, and gives all of it back. Fails if it is no SQL at all.
    pub fn new(input: &Input, mut text: Stream) -> io::Result<(Self, Stream)> {
        let mut start = Vec::new();
        text.by_ref().take(BANNER_BYTES).read_to_end(&mut start)?;
        let head = start.trim_ascii_start().to_ascii_lowercase();
        if head.starts_with(b"<") {
            return Err(io::Error::other("it is a web page or XML, not SQL"));
        }
        if head.iter().take(16).any(|&byte| byte == 0) {
            return Err(io::Error::other("it is not text; save SQL in UTF-8"));
        }
        let has = |words: &str| memmem::find(&head, words.as_bytes()).is_some();
        let ending = Self {
            is_dump: input.role == FileRole::Dump,
            has_banner: has("-- mysql dump") || has("-- mariadb dump"),
            is_navicat: has("navicat"),
            has_statements: false,
            awaits_closing: false,
            stops_in_statement: false,
        };
        Ok((ending, Box::new(Cursor::new(start).chain(text))))
    }

    pub fn see(&mut self, statement: &Statement<'_>, outcome: &Outcome) {
        self.has_statements = true;
        self.stops_in_statement = !statement.is_terminated
            && match &outcome.error {
                Some(error) => self.is_dump || *error.kind() == ErrorKind::Unfinished,
                None => self.is_dump && outcome.verb == Verb::Insert,
            };
        if outcome.verb != Verb::Other || statement.text.len() > SETTING_BYTES {
            return;
        }
        let text = String::from_utf8_lossy(statement.text).to_ascii_lowercase();
        let mut saved = SAVED_SETTINGS.iter();
        if let Some((_, rest)) = saved.find_map(|name| text.split_once(name)) {
            self.awaits_closing = rest.trim_start().starts_with('=');
        } else if self.is_navicat {
            // Versions that write no spaces here write no closing line either.
            let value = text.strip_prefix("set foreign_key_checks = ");
            self.awaits_closing = value.map_or(self.awaits_closing, |value| value == "0");
        }
    }

    /// How it shows that the file was cut off, once all of it has been seen.
    pub fn sign_of_cut(&self) -> Option<&'static str> {
        if self.stops_in_statement {
            Some("it ends in the middle of a statement")
        } else if self.awaits_closing && (self.is_dump || self.has_banner) {
            Some("it starts as a dump, and lacks the lines that close one")
        } else if self.has_banner && !self.has_statements {
            Some("it has a dump's banner and nothing more")
        } else {
            None
        }
    }
}
