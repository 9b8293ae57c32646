//! Streams a file into a [`Capture`], a block at a time.

mod lines;
mod log;
mod message;
mod recorder;
mod sql;
mod text;

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;

use crate::{Capture, Form};
use lines::Lines;

type Input = Box<dyn Read + Send>;

/// How much is looked at to tell what a file is.
const HEAD_BYTES: u64 = 256 << 10;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(
        "it is version {0}.{1} of the PKT format, and only 3.1 is read; run WowPacketParser on it and open the _parsed.txt"
    )]
    Version(u8, u8),
    #[error(
        "it is of build {0}, and only builds 12340 and 15595 are read from a .pkt; run WowPacketParser on it and open the _parsed.txt"
    )]
    Build(u32),
    #[error(
        "it is not a capture: no .pkt header, no line such as \"ServerToClient: SMSG_UPDATE_OBJECT (0x00A9) Length: …\", and no spawn row of WowPacketParser's SQL"
    )]
    NotACapture,
}

pub struct Reader {
    name: String,
    parser: Parser,
}

enum Parser {
    Log(log::Log),
    Text(Lines, Box<text::Text>),
    Sql(Lines, sql::Rows),
}

/// Whether a file of this name is taken for a capture without a look inside.
pub fn is_capture_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = name.to_ascii_lowercase();
    !name.starts_with("._")
        && (name.split('.').skip(1).any(|part| part == "pkt") || name.contains("_parsed."))
}

/// What a file that starts with `head` holds, if it can be a capture.
pub fn form_of(head: &[u8]) -> Option<Form> {
    // The marks are ASCII, which UTF-16 only pads with zeros.
    let text = Vec::from_iter(head.iter().copied().filter(|&byte| byte != 0));
    let has = |words: &str| memmem::find(&text, words.as_bytes()).is_some();
    if head.starts_with(b"PKT") && head.get(3..5).is_some_and(|it| it[0] < 10 && it[1] < 10) {
        Some(Form::Pkt)
    } else if has("ServerToClient: ") || has("ClientToServer: ") {
        Some(Form::Text)
    } else {
        let marks = ["INSERT INTO `", "@CGUID", "@OGUID"];
        marks.into_iter().any(has).then_some(Form::Sql)
    }
}

/// In UTF-8, if a byte order mark names another encoding.
fn decoded(input: impl Read + Send) -> impl Read + Send {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.utf8_passthru(true).strip_bom(true).build(input)
}

impl Reader {
    pub fn new(name: &str, mut input: Input) -> Result<Self, ReadError> {
        let mut head = Vec::new();
        let read = input.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        let form = match (form_of(&head), read) {
            (None, Err(error)) => return Err(error.into()),
            (form, _) => form.unwrap_or_default(),
        };
        let input = Cursor::new(head).chain(input);
        let lines = |input| Lines::new(Box::new(decoded(input)));
        let parser = match form {
            Form::Pkt => Parser::Log(log::Log::open(Box::new(input))?),
            Form::Text => Parser::Text(lines(input), Box::default()),
            Form::Sql => Parser::Sql(lines(input), sql::Rows::default()),
        };
        let name = name.to_owned();
        Ok(Self { name, parser })
    }

    /// Reads about a megabyte. It must not be called again once it has answered.
    pub fn step(&mut self) -> Option<Result<Capture, ReadError>> {
        let goes_on = match &mut self.parser {
            Parser::Log(log) => log.step(),
            Parser::Text(lines, text) => lines.next(|block| text.read(block)),
            Parser::Sql(lines, rows) => lines.next(|block| rows.read(block)),
        };
        if matches!(goes_on, Ok(true)) {
            return None;
        }
        let mut capture = match &mut self.parser {
            Parser::Log(log) => log.finish(),
            Parser::Text(_, text) => text.finish(),
            Parser::Sql(_, rows) => rows.finish(),
        };
        capture.name.clone_from(&self.name);
        let is_empty = capture.packets == 0 && capture.rows.is_empty();
        Some(match goes_on {
            Err(error) if is_empty => Err(error.into()),
            Ok(_) if is_empty && capture.form != Form::Pkt => Err(ReadError::NotACapture),
            Err(error) => {
                let last = capture.rows.last().map_or(capture.packets, |row| row.line);
                capture.note_unread(last, "the rest of the file", &error.to_string());
                Ok(capture)
            }
            Ok(_) => Ok(capture),
        })
    }

    pub fn finish(mut self) -> Result<Capture, ReadError> {
        loop {
            if let Some(capture) = self.step() {
                return capture;
            }
        }
    }
}
