//! The C++ calls that register a script or change who sees whom.

use std::ops::Range;

use phasescope_core::unstable::{CallKind, CallTarget};

use super::{Reader, is_player_name};
use crate::scan::{Owner, Registration, ScriptName};

impl Reader<'_> {
    /// Looks at the call whose name is at `at`, once its bracket at `open` is the innermost.
    pub(super) fn cpp_call(&mut self, at: usize, open: usize) {
        let (name, before) = (self.text(at), self.before(at, 1).text);
        if self.frame.function.is_none() {
            if before == ":" {
                self.base_initialiser(at, open);
            }
            return;
        }
        match name {
            "SetPhaseMask" | "SetVisible" => {
                let kind = match name {
                    "SetVisible" => CallKind::Visibility,
                    _ => CallKind::Phase,
                };
                let on = match before {
                    "->" | "." => self.target(at.saturating_sub(5)..at - 1),
                    _ if matches!(self.scope().owner, Owner::None) => CallTarget::Other,
                    _ => CallTarget::Owner,
                };
                let value = self.expression(self.arguments(open)[0].clone());
                self.add_call(at, kind, on, value);
            }
            "AddPhase" | "RemovePhase" | "AddPhaseGroup" | "RemovePhaseGroup"
            | "InheritPhaseShift" | "ResetPhaseShift" | "SetAlwaysVisible" | "SetInversed"
                if self.before(at, 2).text == "PhasingHandler" =>
            {
                let arguments = self.arguments(open);
                let value = match arguments.get(1) {
                    Some(phase) if name.ends_with("Phase") => self.expression(phase.clone()),
                    _ => None,
                };
                self.add_call(
                    at,
                    CallKind::Phase,
                    self.target(arguments[0].clone()),
                    value,
                );
            }
            _ if name.starts_with("AddSC") => self.scan.loads.push(name.to_owned()),
            _ if name.starts_with("Register")
                && (name.contains("AI") || name.contains("Script")) =>
            {
                self.registering_macro(at, open);
            }
            _ if before == "new" && self.scope().function.starts_with("Add") => {
                if let Some(script) = self.string(open + 1) {
                    let classes = (at..open).filter_map(|at| self.word(at)).collect();
                    self.register(at, script, classes);
                }
            }
            _ => {}
        }
    }

    /// `CreatureScript("name")`, after a constructor's colon.
    fn base_initialiser(&mut self, at: usize, open: usize) {
        let base = self.text(at);
        let is_script = base.ends_with("Script") || base.ends_with("ScriptLoader");
        let is_base = |class: usize| {
            self.scan.classes[class]
                .uses
                .iter()
                .any(|name| name == base)
        };
        if !is_script && !self.class().is_some_and(is_base) {
            return;
        }
        let name = match (self.string(open + 1), self.word(open + 1)) {
            (Some(text), _) => ScriptName::Text(text.to_owned()),
            (_, Some(constant)) if is_script => ScriptName::Constant(constant.to_owned()),
            _ => return,
        };
        let class = match self.class() {
            Some(class) => Owner::Here(class),
            None => Owner::Named(self.before(at, 4).text.to_owned()),
        };
        self.scan.registrations.push(Registration {
            name,
            classes: vec![class],
            line: self.token(at).line,
        });
        if base == "InstanceMapScript" {
            self.instance_map(open);
        }
    }

    /// `RegisterCreatureAI(class)`, or `RegisterSpellScriptWithArgs(class, "name", …)`.
    fn registering_macro(&mut self, at: usize, open: usize) {
        let (name, arguments) = (self.text(at), self.arguments(open));
        let leading = arguments.iter().map_while(|range| self.word(range.start));
        let classes: Vec<&str> = leading
            .take(1 + usize::from(name.contains("Pair")))
            .collect();
        let script = match name.ends_with("WithArgs") {
            true => arguments.iter().find_map(|range| self.string(range.start)),
            false => classes.first().copied(),
        };
        if let Some(script) = script {
            self.register(at, script, classes);
        }
        if name == "RegisterInstanceScript" {
            self.instance_map(open);
        }
    }

    fn register(&mut self, at: usize, script: &str, classes: Vec<&str>) {
        let named = |class: &str| Owner::Named(class.to_owned());
        let classes: Vec<Owner> = classes.into_iter().map(named).collect();
        // The ids among the arguments are the class's to use.
        if let Some(class) = classes.first() {
            self.enter(class.clone(), "constructor");
        }
        self.scan.registrations.push(Registration {
            name: ScriptName::Text(script.to_owned()),
            classes,
            line: self.token(at).line,
        });
    }

    fn instance_map(&mut self, open: usize) {
        let map = self.arguments(open).get(1).cloned();
        let map = map.and_then(|range| self.expression(range));
        self.scan.maps.extend(map);
    }

    /// Whom the expression that ends with `range` stands for.
    fn target(&self, range: Range<usize>) -> CallTarget {
        let last = range.end.wrapping_sub(1);
        let Some(name) = self.word(last) else {
            let is_player = self.text(last) == ")" && is_player_name(self.before(last, 2).text);
            return if is_player {
                CallTarget::Player
            } else {
                CallTarget::Other
            };
        };
        let function = self.frame.function.clone().unwrap_or_default();
        let declared = self
            .variables
            .get(name)
            .filter(|(at, _)| *at >= function.start);
        let is_member = matches!(self.before(last, 1).text, "->" | ".");
        // These hooks are handed the script's own creature or object.
        let is_hook = ["OnGossip", "OnQuest", "GetAI", "constructor"]
            .iter()
            .any(|start| self.scope().function.starts_with(start));
        match declared {
            Some((_, "Player")) => CallTarget::Player,
            Some((at, "Creature" | "GameObject")) if is_hook && *at < function.end => {
                CallTarget::Owner
            }
            None if matches!(name, "me" | "go" | "this") && !is_member => CallTarget::Owner,
            _ if is_player_name(name) => CallTarget::Player,
            _ => CallTarget::Other,
        }
    }
}
