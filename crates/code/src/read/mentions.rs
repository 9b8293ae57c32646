//! Whether a number or a name, where it stands, can give or summon something.

use super::{Bracket, Kind, Reader};
use crate::expression::integer;
use crate::meaning::{Callee, Hint, Usage};
use crate::scan::{Mention, Operand};

/// How many brackets are looked through for the call that takes a number.
const MAX_BRACKETS: usize = 6;
/// A table with this many mentions is data that follows one pattern.
const LONG_TABLE: usize = 300;

impl Reader<'_> {
    pub(super) fn mention(&mut self, at: usize) {
        let token = self.token(at);
        let number = match token.kind {
            Kind::Number => match integer(token.text).map(u32::try_from) {
                Some(Ok(number @ 1..)) => Some(number),
                _ => return,
            },
            _ => None,
        };
        let mut start = at;
        while at - start < 8 && start >= 2 && matches!(self.text(start - 1), "::" | ".") {
            start -= 2;
        }
        let (before, after) = (self.before(start, 1).text, self.text(at + 1));
        if is_compared(before, after) {
            return;
        }
        let Some(mut usage) = self.usage() else {
            return;
        };
        let is_factor = |mark| matches!(mark, "*" | "/" | "%" | "<<" | "|" | "&" | "+=" | "-=");
        let is_offset = number.is_some_and(|number| number < 100)
            && [before, after]
                .iter()
                .any(|mark| matches!(*mark, "+" | "-"));
        let is_bits = token.text.starts_with("0x") && !matches!(usage, Usage::Argument(_));
        if is_factor(before) || is_factor(after) || is_offset || is_bits {
            usage = Usage::Quantity;
        }
        let operand = match number {
            Some(_) if usage == Usage::Quantity => return,
            Some(number) => Operand::Number(number),
            None => Operand::Name(*self.names.entry(token.text).or_insert_with(|| {
                self.scan.names.push(token.text.to_owned());
                self.scan.names.len() - 1
            })),
        };
        self.scan.mentions.push(Mention {
            operand,
            line: token.line,
            scope: self.frame.scope,
            usage,
            is_base: before == "+" || after == "+" || self.before(start, 2).text == "urand",
        });
    }

    /// A long table that has its ids by name, as a firework show does, has times for its numbers.
    pub(super) fn discount_schedule(&mut self, first: usize) {
        let (names, table) = (&self.scan.names, &mut self.scan.mentions[first..]);
        if table.len() < LONG_TABLE || self.outer.len() > MAX_BRACKETS {
            return;
        }
        let is_id = |mention: &&Mention| matches!(mention.operand, Operand::Name(name) if Hint::of(&names[name]).kinds != 0);
        if table.iter().filter(is_id).count() * 4 >= table.len() {
            for mention in table {
                if matches!(
                    (mention.operand, mention.usage),
                    (Operand::Number(_), Usage::Unclear)
                ) {
                    mention.usage = Usage::Quantity;
                }
            }
        }
    }

    /// `None` where nothing can be given.
    fn usage(&self) -> Option<Usage> {
        let mut usage = Usage::Unclear;
        let mut lists = 0;
        let frames = [&self.frame].into_iter().chain(self.outer.iter().rev());
        for frame in frames.take(MAX_BRACKETS) {
            // The rows of a table mix kinds, whatever its name says.
            if let Some(name) = frame.assigned
                && lists < 2
                && usage == Usage::Unclear
            {
                usage = Hint::of(name).usage();
            }
            match frame.bracket {
                Bracket::List => lists += 1,
                Bracket::Group | Bracket::Call(Callee::Passes) => {}
                Bracket::Call(Callee::Inert) => return None,
                Bracket::Call(Callee::Gives(kinds, positions))
                    if positions.contains(&frame.argument) && lists == 0 =>
                {
                    return Some(Usage::Argument(kinds));
                }
                Bracket::Call(Callee::Gives(..) | Callee::Measures) | Bracket::Index => {
                    return Some(Usage::Quantity);
                }
                Bracket::Call(Callee::Unknown) | Bracket::Declarations | Bracket::Statements => {
                    break;
                }
            }
        }
        Some(usage)
    }
}

fn is_compared(before: &str, after: &str) -> bool {
    let is_test = |mark| matches!(mark, "==" | "!=" | "~=" | "<=" | ">=");
    // A template's argument stands between the same marks.
    let is_template = matches!(before, "<" | ",") && matches!(after, ">" | ">>" | ",");
    let is_order = |mark| matches!(mark, "<" | ">") && !is_template;
    before == "case" || is_test(before) || is_test(after) || is_order(before) || is_order(after)
}
