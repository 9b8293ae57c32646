//! Text as tokens, without comments, and with each bracket paired.

use crate::place::Language;

/// The tokens around the body of a `#define`.
pub(super) const DEFINE: &str = "#define";
const END_DEFINE: &str = "#end";
/// Longer words are data, and are not copied around as names.
const MAX_WORD_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    /// A string. Its text has the quotes, so that it never equals a word or a mark.
    Text,
    Mark,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: u32,
    /// For an opening token, where it is closed. Otherwise its own index.
    pub end: usize,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line: u32,
    tokens: Vec<Token<'a>>,
    includes: Vec<String>,
    is_in_define: bool,
}

/// The tokens, and the paths of the quoted includes.
pub(super) fn split(text: &str, language: Language) -> (Vec<Token<'_>>, Vec<String>) {
    let mut lexer = Lexer {
        text,
        at: 0,
        line: 1,
        tokens: Vec::new(),
        includes: Vec::new(),
        is_in_define: false,
    };
    while lexer.at < text.len() {
        match language {
            Language::Cpp => lexer.cpp(),
            Language::Lua => lexer.lua(),
        }
    }
    pair(&mut lexer.tokens, language);
    (lexer.tokens, lexer.includes)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn pass(&mut self, length: usize) -> &'a str {
        let rest = self.rest();
        let passed = &rest[..rest.ceil_char_boundary(length)];
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.at += passed.len();
        passed
    }

    fn push(&mut self, kind: Kind, text: &'a str, line: u32) {
        let end = self.tokens.len();
        let kind = match kind {
            Kind::Word if text.len() > MAX_WORD_BYTES => Kind::Mark,
            _ => kind,
        };
        self.tokens.push(Token {
            kind,
            text,
            line,
            end,
        });
    }

    fn take(&mut self, kind: Kind, length: usize) {
        let line = self.line;
        let text = self.pass(length);
        self.push(kind, text, line);
    }

    fn line_length(&self) -> usize {
        let rest = self.rest();
        let length = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        length.unwrap_or(rest.len())
    }

    /// The length up to the end of the first `end` after `from`, or of all the rest.
    fn through(&self, from: usize, end: &str) -> usize {
        let rest = self.rest();
        let found = rest[from..].find(end);
        found.map_or(rest.len(), |at| from + at + end.len())
    }

    fn cpp(&mut self) {
        let rest = self.rest();
        let skipped = match rest.as_bytes() {
            [b'/', b'/', ..] => self.line_length(),
            [b'/', b'*', ..] => self.through(2, "*/"),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n', ..] => 2,
            [b'\n' | b'\r', ..] if self.is_in_define => {
                self.is_in_define = false;
                return self.push(Kind::Mark, END_DEFINE, self.line);
            }
            [b'#', ..] if !self.is_in_define => return self.directive(),
            [b'R', b'"', after @ ..] => {
                return match after.iter().take(17).position(|&byte| byte == b'(') {
                    Some(tag) => {
                        let end = format!("){}\"", &rest[2..2 + tag]);
                        self.take(Kind::Text, self.through(2 + tag, &end));
                    }
                    None => self.take(Kind::Word, 1),
                };
            }
            _ => return self.common(),
        };
        self.pass(skipped);
    }

    fn directive(&mut self) {
        // A comment that starts here may go on for more lines.
        let bytes = self.rest().as_bytes();
        let is_end =
            |&at: &usize| matches!(bytes[at..], [b'\n' | b'\r', ..] | [b'/', b'*' | b'/', ..]);
        let length = (0..bytes.len()).find(is_end).unwrap_or(bytes.len());
        let line = &self.rest()[..length];
        let words = line[1..].trim_start();
        if let Some(body) = words.strip_prefix("define") {
            self.push(Kind::Mark, DEFINE, self.line);
            self.is_in_define = true;
            self.pass(length - body.len());
            return;
        }
        if let Some(path) = words.strip_prefix("include") {
            self.includes
                .extend(path.split('"').nth(1).map(str::to_owned));
        }
        if words.split_whitespace().take(2).eq(["if", "0"]) {
            return self.disabled();
        }
        self.pass(length);
    }

    /// Passes an `#if 0` up to its `#else` or `#endif`.
    fn disabled(&mut self) {
        let mut depth = 0;
        for line in self.rest().split_inclusive(['\n', '\r']) {
            self.pass(line.len());
            match line.trim_start().strip_prefix('#').map(str::trim_start) {
                Some(words) if words.starts_with("if") => depth += 1,
                Some(words) if words.starts_with("endif") => depth -= 1,
                Some(words) if words.starts_with("el") && depth == 1 => depth = 0,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
    }

    fn lua(&mut self) {
        if self.rest().starts_with("--") {
            self.pass(2);
            self.pass(self.long_bracket().unwrap_or_else(|| self.line_length()));
        } else if let Some(length) = self.long_bracket() {
            self.take(Kind::Text, length);
        } else {
            self.common();
        }
    }

    /// The length of the `[[…]]` or `[==[…]==]` that starts here.
    fn long_bracket(&self) -> Option<usize> {
        let after = self.rest().strip_prefix('[')?;
        let level = after.bytes().take_while(|&byte| byte == b'=').count();
        let is_long = after[level..].starts_with('[');
        is_long.then(|| self.through(level + 2, &format!("]{}]", &after[..level])))
    }

    fn common(&mut self) {
        let bytes = self.rest().as_bytes();
        let run = |is_part: fn(&u8) -> bool| bytes.iter().take_while(|byte| is_part(byte)).count();
        match bytes {
            [b' ' | b'\t', ..] => self.at += run(|byte| matches!(byte, b' ' | b'\t')),
            [..=b' ' | 128.., ..] => drop(self.pass(1)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                let length = run(|byte| byte.is_ascii_alphanumeric() || b".'".contains(byte));
                self.take(Kind::Number, length);
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let length = run(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
                self.take(Kind::Word, length);
            }
            [b'"' | b'\'', ..] => self.take(Kind::Text, quoted_length(bytes)),
            [
                b'=' | b'!' | b'~' | b'<' | b'>' | b'+' | b'-' | b'*' | b'|' | b'&',
                b'=',
                ..,
            ]
            | [b'-', b'>', ..] => self.take(Kind::Mark, 2),
            [
                first @ (b':' | b'<' | b'>' | b'&' | b'|' | b'+' | b'.'),
                second,
                ..,
            ] if first == second => {
                self.take(Kind::Mark, 2);
            }
            _ => self.take(Kind::Mark, 1),
        }
    }
}

/// A string that is never closed ends with its line.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += match bytes.get(at..).unwrap_or_default() {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            [] | [b'\n' | b'\r', ..] => return at,
            [byte, ..] if *byte == bytes[0] => return at + 1,
            _ => 1,
        };
    }
}

/// A closing token also closes the weaker brackets that were left open inside it, so that one slip
/// does not spoil the rest of the file.
fn pair(tokens: &mut [Token<'_>], language: Language) {
    let mut open: Vec<(usize, u8)> = Vec::new();
    for at in 0..tokens.len() {
        let (opens, strength) = match (tokens[at].text, language) {
            ("(" | "[", _) => (true, 0),
            (")" | "]", _) => (false, 0),
            ("{", _) => (true, 1),
            ("}", _) => (false, 1),
            (DEFINE, _) | ("function" | "if" | "do" | "repeat", Language::Lua) => (true, 2),
            (END_DEFINE, _) | ("end" | "until", Language::Lua) => (false, 2),
            _ => continue,
        };
        if opens {
            tokens[at].end = tokens.len();
            open.push((at, strength));
            continue;
        }
        while let Some((start, found)) = open.pop_if(|(_, found)| *found <= strength) {
            tokens[start].end = at;
            if found == strength {
                break;
            }
        }
    }
}
