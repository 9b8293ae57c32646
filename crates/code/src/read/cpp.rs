//! C++ declarations: classes, functions, enums, constants and macros.

use phasescope_core::unstable::{CallKind, CallTarget};

use super::tokens::DEFINE;
use super::{Bracket, Kind, Reader};
use crate::expression::Expression;
use crate::meaning::Callee;
use crate::scan::{Owner, Value};

impl<'a> Reader<'a> {
    /// Reads what starts at `at`, and returns where to go on.
    pub(super) fn cpp(&mut self, at: usize) -> usize {
        let token = self.token(at);
        match (token.kind, token.text) {
            (Kind::Number, _) => self.mention(at),
            (Kind::Word, _) => self.cpp_word(at),
            (_, DEFINE) => return self.macro_definition(at),
            (_, "{") => return self.brace(at),
            (_, "=") => return self.cpp_assignment(at),
            (_, "(") => self.cpp_bracket(at),
            (_, "[") => self.open(at, Bracket::Index),
            (_, ";") => self.start_statement(at + 1),
            (_, ",") => {
                (self.frame.argument, self.frame.assigned) = (self.frame.argument + 1, None)
            }
            _ => {}
        }
        at + 1
    }

    fn cpp_word(&mut self, at: usize) {
        let (name, before, after) = (self.text(at), self.before(at, 1), self.token(at + 1));
        if matches!(before.text, "*" | "&") && matches!(after.text, "=" | "," | ")" | ";" | ":") {
            let distance = if self.before(at, 2).text == "const" {
                3
            } else {
                2
            };
            self.variables
                .insert(name, (at, self.before(at, distance).text));
        }
        let function = &self.scope().function;
        if matches!(before.text, "new" | "<")
            && function.starts_with("Get")
            && (function.ends_with("AI") || function.ends_with("Script"))
            && let Some(class) = self.class()
        {
            self.scan.classes[class].uses.push(name.to_owned());
        }
        let is_declared = match self.frame.bracket {
            Bracket::Declarations => self.frame.assigned.is_none(),
            _ => before.kind == Kind::Word && !matches!(before.text, "return" | "else"),
        };
        let is_value = !is_declared
            && after.kind != Kind::Word
            && !matches!(after.text, "(" | "::" | "=")
            && !matches!(before.text, "." | "->");
        if is_value && (is_capital(name) || self.scan.constants.contains_key(name)) {
            self.mention(at);
        }
    }

    fn cpp_bracket(&mut self, at: usize) {
        let mut name_at = at.wrapping_sub(1);
        if matches!(self.text(name_at), ">" | ">>") {
            let mut earlier = (at.saturating_sub(24).max(self.frame.statement)..at).rev();
            let angle = earlier.find(|&at| self.text(at) == "<");
            name_at = angle.unwrap_or(at).wrapping_sub(1);
        }
        match self.word(name_at) {
            Some(name) => {
                self.open(at, Bracket::Call(Callee::of(name)));
                self.cpp_call(name_at, at);
            }
            None => self.open(at, Bracket::Group),
        }
    }

    /// The variable that is declared or assigned just before `at`.
    fn variable_before(&self, at: usize) -> Option<&'a str> {
        match self.before(at, 1).text {
            "]" => {
                let mut outline = self.outline(self.frame.statement..at);
                self.word(outline.find(|&at| self.text(at) == "[")?.wrapping_sub(1))
            }
            _ => self.word(at.wrapping_sub(1)),
        }
    }

    fn cpp_assignment(&mut self, at: usize) -> usize {
        self.frame.assigned = self.variable_before(at);
        let mut head = (self.frame.statement..at).take(8);
        if let Some(name) = self.frame.assigned
            && matches!(
                self.frame.bracket,
                Bracket::Declarations | Bracket::Statements
            )
            && head.any(|at| matches!(self.text(at), "const" | "constexpr"))
            && let Some(end) = self
                .outline(at..usize::MAX)
                .find(|&at| self.text(at) == ";")
            && let Some(value) = self.constant(at + 1, end)
        {
            self.define(name, value);
            if is_capital(name) {
                return end;
            }
        }
        at + 1
    }

    fn constant(&self, start: usize, end: usize) -> Option<Value> {
        match self.string(start) {
            Some(text) => Some(Value::Text(text.to_owned())),
            None => Some(Value::Number(self.expression(start..end)?, 0)),
        }
    }

    pub(super) fn string(&self, at: usize) -> Option<&'a str> {
        self.text(at).strip_prefix('"')?.strip_suffix('"')
    }

    fn macro_definition(&mut self, at: usize) -> usize {
        let (name, end) = (self.text(at + 1), self.token(at).end);
        if !matches!(self.frame.bracket, Bracket::List | Bracket::Call(_)) {
            self.start_statement(end + 1);
        }
        if let Some(value) = self.constant(at + 2, end) {
            self.define(name, value);
            if is_capital(name) {
                return end + 1;
            }
        }
        self.open_table(at, self.word(at + 1).unwrap_or_default());
        (at + 2).min(end)
    }

    fn brace(&mut self, at: usize) -> usize {
        let before = self.before(at, 1);
        let mut keyword = None;
        let mut parameters = None;
        let mut is_assigned = false;
        for index in self.outline(self.frame.statement..at) {
            match self.text(index) {
                "enum" if before.text != ")" => return self.enumeration(at),
                // An instance's lists of what to keep track of summon nothing.
                "ObjectData" | "DoorData" | "MinionData" if before.text == "=" => {
                    return self.token(at).end + 1;
                }
                "class" | "struct" | "union" | "namespace" | "extern" => keyword = Some(index),
                "=" if self.before(index, 1).text != "operator" && self.text(index + 2) != ">" => {
                    is_assigned = true;
                    break;
                }
                // What a word follows is a macro before the declaration.
                "(" if self
                    .word(self.token(index).end + 1)
                    .is_none_or(is_qualifier) =>
                {
                    parameters = Some(index);
                    break;
                }
                _ => {}
            }
        }
        let is_body = before.text == ")" || is_qualifier(before.text);
        let is_declaration = matches!(self.frame.bracket, Bracket::Declarations);
        match (parameters, keyword) {
            (Some(open), _) if is_declaration => {
                let has_initialisers = self.text(self.token(open).end + 1) == ":";
                match has_initialisers && before.kind == Kind::Word {
                    true => self.open(at, Bracket::List),
                    false => self.function(open, at),
                }
            }
            (None, Some(keyword)) if !is_assigned && !is_body => self.type_body(keyword, at),
            _ if is_body || matches!(before.text, ";" | "{" | "}" | ":" | "else" | "do") => {
                let is_row = before.text == "{" && matches!(self.frame.bracket, Bracket::List);
                self.open(
                    at,
                    if is_row {
                        Bracket::List
                    } else {
                        Bracket::Statements
                    },
                );
            }
            _ if before.text == "]" && !is_declaration => self.open(at, Bracket::Statements),
            _ => {
                let name = match before.text {
                    "=" => self.frame.assigned,
                    _ if is_declaration => self.variable_before(at),
                    _ => None,
                };
                match name {
                    Some(name) => self.open_table(at, name),
                    None => self.open(at, Bracket::List),
                }
            }
        }
        at + 1
    }

    fn type_body(&mut self, keyword: usize, at: usize) {
        self.open(at, Bracket::Declarations);
        if matches!(self.text(keyword), "namespace" | "extern") {
            return;
        }
        let (mut name, mut bases, mut depth) = ("", None::<Vec<String>>, 0);
        for index in self.outline(keyword + 1..at) {
            match (self.text(index), self.word(index), &mut bases) {
                ("<", ..) => depth += 1,
                (">", ..) => depth -= 1,
                (">>", ..) => depth -= 2,
                (":", ..) => bases = Some(Vec::new()),
                ("final" | "public" | "protected" | "private" | "virtual", ..) => {}
                _ if depth > 0 || self.text(index + 1) == "::" => {}
                (_, Some(word), Some(bases)) => bases.push(word.to_owned()),
                (_, Some(word), None) => name = word,
                _ => {}
            }
        }
        let owner = self.add_class(name, bases.unwrap_or_default());
        self.frame.function = None;
        self.enter(owner, "");
    }

    fn function(&mut self, parameters: usize, at: usize) {
        let name = self.word(parameters.wrapping_sub(1)).unwrap_or("operator");
        let is_destructor = self.before(parameters, 2).text == "~";
        let marks = 2 + usize::from(is_destructor);
        let (owner, class) = match self.word(parameters.wrapping_sub(marks + 1)) {
            Some(class) if self.before(parameters, marks).text == "::" => {
                (Owner::Named(class.to_owned()), Some(class))
            }
            _ => {
                let class = self.class().map(|class| &*self.scan.classes[class].name);
                (self.scope().owner.clone(), class)
            }
        };
        let function = match class == Some(name) {
            true if is_destructor => "destructor",
            true => "constructor",
            false => name,
        };
        let declaration = self.frame.statement..at;
        self.open(at, Bracket::Statements);
        self.frame.function = Some(declaration);
        self.enter(owner, function);
        if name == "CanBeSeen" {
            self.add_call(parameters, CallKind::CanBeSeen, CallTarget::Owner, None);
        } else if name.starts_with("AddSC") {
            self.scan.provides.push(name.to_owned());
        }
    }

    fn enumeration(&mut self, open: usize) -> usize {
        let end = self.token(open).end;
        let mut last = Some((Expression::zero(), 0));
        let (mut start, mut at) = (open + 1, open + 1);
        while start < end {
            if at < end && self.text(at) != "," {
                at = self.token(at).end + 1;
                continue;
            }
            if self.text(start + 1) == "=" {
                last = self.expression(start + 2..at).map(|value| (value, 0));
            }
            if let (Some(name), Some((value, steps))) = (self.word(start), &mut last) {
                self.define(name, Value::Number(value.clone(), *steps));
                *steps += 1;
                // Other files' uses of such a name are not looked for, so this line stands in.
                if !is_capital(name) {
                    self.mention(start);
                }
            }
            at += 1;
            start = at;
        }
        end + 1
    }
}

fn is_capital(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_uppercase())
}

fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "const" | "override" | "final" | "noexcept" | "mutable" | "try"
    )
}
