//! One pass over a file's tokens. This is the part that both languages share.

mod cpp;
mod cpp_calls;
mod lua;
mod mentions;
mod tokens;

use std::ops::Range;

use phasescope_core::unstable::{CallKind, CallTarget};
use rustc_hash::FxHashMap;
pub(crate) use tokens::{Kind, Token};

use crate::expression::Expression;
use crate::meaning::Callee;
use crate::place::Language;
use crate::scan::{Call, Class, Constant, Owner, Scan, Scope, Value};

/// How many tokens are looked at to make out one declaration or argument.
const LOOKAHEAD: usize = 256;
/// Classes nested deeper count as outermost.
const MAX_NESTING: usize = 64;

const NOTHING: Token<'static> = Token {
    kind: Kind::Mark,
    text: "",
    line: 0,
    end: usize::MAX - 2,
};

pub(crate) fn read(scan: &mut Scan, text: &str) {
    let (tokens, includes) = tokens::split(text, scan.language);
    scan.includes = includes;
    let mut reader = Reader {
        tokens: &tokens,
        scan,
        frame: Frame::default(),
        outer: Vec::new(),
        names: FxHashMap::default(),
        variables: FxHashMap::default(),
    };
    let mut at = 0;
    while at < tokens.len() {
        reader.close_frames(at);
        at = match reader.scan.language {
            Language::Cpp => reader.cpp(at),
            Language::Lua => reader.lua(at),
        };
    }
    reader.close_frames(usize::MAX);
}

#[derive(Clone, Copy, Default)]
enum Bracket {
    /// A file, a namespace or a class.
    #[default]
    Declarations,
    Statements,
    Call(Callee),
    Group,
    Index,
    List,
}

/// An open bracket.
#[derive(Clone, Default)]
struct Frame<'a> {
    bracket: Bracket,
    end: usize,
    scope: u32,
    /// Where the declaration of the function around it starts, and where its body does.
    function: Option<Range<usize>>,
    /// Where the current statement starts.
    statement: usize,
    argument: usize,
    /// The variable that the current statement assigns to.
    assigned: Option<&'a str>,
    /// The name of the table that it is, and its first mention.
    table: Option<(&'a str, usize)>,
}

struct Reader<'a> {
    tokens: &'a [Token<'a>],
    scan: &'a mut Scan,
    frame: Frame<'a>,
    outer: Vec<Frame<'a>>,
    names: FxHashMap<&'a str, usize>,
    /// Where each variable was last declared, and its type.
    variables: FxHashMap<&'a str, (usize, &'a str)>,
}

impl<'a> Reader<'a> {
    fn token(&self, at: usize) -> Token<'a> {
        self.tokens.get(at).copied().unwrap_or(NOTHING)
    }

    fn text(&self, at: usize) -> &'a str {
        self.token(at).text
    }

    fn before(&self, at: usize, distance: usize) -> Token<'a> {
        self.token(at.wrapping_sub(distance))
    }

    fn word(&self, at: usize) -> Option<&'a str> {
        let token = self.token(at);
        (token.kind == Kind::Word).then_some(token.text)
    }

    /// The indexes in `range` that are not inside a bracket.
    fn outline(&self, range: Range<usize>) -> impl Iterator<Item = usize> + use<'a> {
        let (tokens, end) = (self.tokens, range.end.min(self.tokens.len()));
        std::iter::successors(Some(range.start), move |&at| Some(tokens.get(at)?.end + 1))
            .take_while(move |&at| at < end)
            .take(LOOKAHEAD)
    }

    /// The arguments of the call whose bracket is at `open`.
    fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        let end = self.token(open).end.min(self.tokens.len());
        let commas = self
            .outline(open + 1..end)
            .filter(|&at| self.text(at) == ",");
        let mut start = open + 1;
        let argument = |end: usize| std::mem::replace(&mut start, end + 1)..end;
        commas.chain([end]).map(argument).collect()
    }

    fn expression(&self, range: Range<usize>) -> Option<Expression> {
        Expression::parse(self.tokens.get(range)?)
    }

    fn open(&mut self, at: usize, bracket: Bracket) {
        let frame = Frame {
            bracket,
            end: self.token(at).end,
            scope: self.frame.scope,
            function: self.frame.function.clone(),
            statement: at + 1,
            ..Frame::default()
        };
        self.outer.push(std::mem::replace(&mut self.frame, frame));
    }

    fn open_table(&mut self, at: usize, name: &'a str) {
        self.open(at, Bracket::List);
        self.frame.table = Some((name, self.scan.mentions.len()));
        if self.scope().function.is_empty() {
            self.enter(self.scope().owner.clone(), name);
        }
    }

    fn close_frames(&mut self, at: usize) {
        while self.frame.end <= at
            && let Some(outer) = self.outer.pop()
        {
            let closed = std::mem::replace(&mut self.frame, outer);
            if let Some((name, first)) = closed.table {
                self.discount_schedule(first);
                self.define(name, Value::Table(first..self.scan.mentions.len()));
            }
            if matches!(closed.bracket, Bracket::Declarations | Bracket::Statements) {
                self.start_statement(at.saturating_add(1));
            }
        }
    }

    fn start_statement(&mut self, at: usize) {
        (self.frame.statement, self.frame.assigned) = (at, None);
    }

    fn scope(&self) -> &Scope {
        &self.scan.scopes[self.frame.scope as usize]
    }

    fn class(&self) -> Option<usize> {
        match self.scope().owner {
            Owner::Here(class) => Some(class),
            _ => None,
        }
    }

    /// Gives the innermost bracket a scope of its own.
    fn enter(&mut self, owner: Owner, function: &str) {
        self.frame.scope = self.scan.scopes.len() as u32;
        let function = function.to_owned();
        self.scan.scopes.push(Scope { owner, function });
    }

    fn add_class(&mut self, name: &str, uses: Vec<String>) -> Owner {
        self.scan.classes.push(Class {
            name: name.to_owned(),
            outer: self.class().filter(|_| self.outer.len() < MAX_NESTING),
            uses,
        });
        Owner::Here(self.scan.classes.len() - 1)
    }

    fn define(&mut self, name: &str, value: Value) {
        let class = self.class();
        let definitions = self.scan.constants.entry(name.to_owned()).or_default();
        definitions.push(Constant { value, class });
    }

    fn add_call(&mut self, at: usize, kind: CallKind, on: CallTarget, value: Option<Expression>) {
        self.scan.calls.push(Call {
            kind,
            line: self.token(at).line,
            scope: self.frame.scope,
            on,
            value,
        });
    }
}

fn is_player_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with("player") || name.starts_with("plr") || name.ends_with("plr")
}
