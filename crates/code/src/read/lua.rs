//! Lua, as Eluna and ALE scripts write it. A function takes the place of a class.

use phasescope_core::SpawnKind;
use phasescope_core::unstable::{CallKind, CallTarget};

use super::{Bracket, Kind, Reader, is_player_name};
use crate::meaning::Callee;
use crate::scan::{Binding, Owner, Value};

/// What handlers call the creature or object that they are registered for.
const OWNERS: &str = "creature pcreature unit punit npc boss me self go gob gameobject object obj";

impl Reader<'_> {
    /// Reads what starts at `at`, and returns where to go on.
    pub(super) fn lua(&mut self, at: usize) -> usize {
        let token = self.token(at);
        let is_statements = matches!(
            self.frame.bracket,
            Bracket::Declarations | Bracket::Statements
        );
        if is_statements && token.line > self.before(at, 1).line && token.kind == Kind::Word {
            self.start_statement(at);
        }
        match (token.kind, token.text) {
            (Kind::Number, _) => self.mention(at),
            (_, "function") => return self.lua_function(at),
            (_, "if" | "do" | "repeat") => self.open(at, Bracket::Statements),
            (Kind::Word, _) => self.lua_word(at),
            (_, "=") => return self.lua_assignment(at),
            (_, "(") => match self.word(at.wrapping_sub(1)) {
                Some(name) => {
                    self.lua_call(name, at);
                    self.open(at, Bracket::Call(Callee::of(name)));
                }
                None => self.open(at, Bracket::Group),
            },
            (_, "{") => match self.frame.assigned {
                Some(name) => self.open_table(at, name),
                None => self.open(at, Bracket::List),
            },
            // `[entry] = …` is a key, which a loop over the table may use.
            (_, "[") if self.text(token.end + 1) == "=" => self.open(at, Bracket::Group),
            (_, "[") => self.open(at, Bracket::Index),
            (_, "," | ";") => {
                (self.frame.argument, self.frame.assigned) = (self.frame.argument + 1, None);
            }
            _ => {}
        }
        at + 1
    }

    /// The name that ends at `last`, with its table: `Boss.OnSpawn`.
    fn dotted(&self, last: usize) -> Option<String> {
        let name = self.word(last)?;
        Some(
            match (self.word(last.wrapping_sub(2)), self.before(last, 1).text) {
                (Some(table), "." | ":") => format!("{table}.{name}"),
                _ => name.to_owned(),
            },
        )
    }

    fn lua_word(&mut self, at: usize) {
        let after = self.text(at + 1);
        if matches!(after, "." | ":" | "=") {
            return;
        }
        if let (Some(function), Some(name)) = (self.class(), self.dotted(at)) {
            self.scan.classes[function].uses.push(name);
        }
        if after != "(" {
            self.mention(at);
        }
    }

    fn lua_assignment(&mut self, at: usize) -> usize {
        self.frame.assigned = self.word(at.wrapping_sub(1));
        let Some(name) = self.frame.assigned else {
            return at + 1;
        };
        let line = self.token(at + 1).line;
        let is_end = |&at: &usize| {
            self.token(at).line != line
                || matches!(self.text(at), "," | ";" | "}" | "end" | "local")
        };
        let end = self.outline(at + 1..usize::MAX).find(is_end);
        let end = end.unwrap_or(self.tokens.len());
        // In `a, b = 1, 2` the first value is not the last name's.
        let is_field = matches!(self.frame.bracket, Bracket::List);
        if (is_field || self.before(at, 2).text != ",")
            && let Some(value) = self.expression(at + 1..end)
        {
            self.define(name, Value::Number(value, 0));
            if !is_field && end == at + 2 && self.token(at + 1).kind == Kind::Number {
                return end;
            }
        }
        at + 1
    }

    fn lua_function(&mut self, at: usize) -> usize {
        let Some(open) = (at + 1..at + 12).find(|&at| self.text(at) == "(") else {
            return at + 1;
        };
        let name = match self.before(at, 1).text {
            _ if open > at + 1 => self.dotted(open - 1),
            "=" => self.dotted(at.wrapping_sub(2)),
            _ => None,
        };
        let name = name.unwrap_or_else(|| self.unnamed(at));
        let owner = self.add_class(&name, Vec::new());
        self.open(at, Bracket::Statements);
        self.enter(owner, &name);
        self.token(open).end + 1
    }

    fn unnamed(&self, at: usize) -> String {
        format!("function at line {}", self.token(at).line)
    }

    fn lua_call(&mut self, name: &str, open: usize) {
        let kind = match name {
            "SetPhaseMask" | "SetPhase" | "AddPhase" | "RemovePhase" => CallKind::Phase,
            "SetVisible" => CallKind::Visibility,
            "RegisterCreatureEvent" | "RegisterCreatureGossipEvent" => {
                return self.bind(SpawnKind::Creature, open);
            }
            "RegisterGameObjectEvent" | "RegisterGameObjectGossipEvent" => {
                return self.bind(SpawnKind::GameObject, open);
            }
            _ => return,
        };
        let arguments = self.arguments(open);
        // `player:AddPhase(170)`, or `AddPhase(player, 170)`.
        let (receiver, value) = match self.before(open, 2).text {
            ":" => (self.before(open, 3).text, arguments.first()),
            _ => (self.text(open + 1), arguments.get(1)),
        };
        let is_owner = |owner: &str| owner.eq_ignore_ascii_case(receiver);
        let on = match receiver {
            _ if is_player_name(receiver) => CallTarget::Player,
            _ if OWNERS.split(' ').any(is_owner) && !self.is_local(receiver, open) => {
                CallTarget::Owner
            }
            _ => CallTarget::Other,
        };
        let value = value.and_then(|range| self.expression(range.clone()));
        self.add_call(open, kind, on, value);
    }

    /// Whether `name` was given a value in this function, and so is not what it was handed.
    fn is_local(&self, name: &str, at: usize) -> bool {
        let earlier = (at.saturating_sub(super::LOOKAHEAD)..at).rev();
        earlier
            .take_while(|&at| self.text(at) != "function")
            .any(|at| self.text(at) == name && matches!(self.text(at + 1), "=" | "in"))
    }

    fn bind(&mut self, kind: SpawnKind, open: usize) {
        let [entry, _, handler, ..] = &self.arguments(open)[..] else {
            return;
        };
        let name = match self.text(handler.start) {
            "function" => Some(self.unnamed(handler.start)),
            _ => self.dotted(handler.end - 1),
        };
        self.scan.bindings.push(Binding {
            kind,
            entry: self.expression(entry.clone()),
            handler: name.map_or(Owner::None, Owner::Named),
        });
    }
}
