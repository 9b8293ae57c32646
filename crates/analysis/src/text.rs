//! Sentences in which every id is a link.

use std::fmt;

use phasescope_core::{
    AreaId, EventId, GroupId, MapId, PhaseId, QuestId, Realm, SpawnId, SpellId, TemplateId,
    TriggerId,
};
use serde::{Deserialize, Serialize};

use crate::Subject;

/// How many items a list spells out before it counts the rest.
const LISTED: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    pub text: String,
    /// In order, and never overlapping.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

/// The bytes of a [`Text`] that name a subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub start: usize,
    pub end: usize,
    pub subject: Subject,
}

/// Builds a [`Text`] from strings, numbers, ids and other texts: `text!(realm; "It is in ", phase, ".")`.
#[macro_export]
macro_rules! text {
    ($realm:expr; $($piece:expr),* $(,)?) => {{
        let mut text = $crate::Text::default();
        $($crate::Piece::write(&$piece, $realm, &mut text);)*
        text
    }};
}

impl Text {
    /// Its runs in order, each with the subject that it links to.
    pub fn runs(&self) -> Vec<(&str, Option<Subject>)> {
        let (mut runs, mut at) = (Vec::new(), 0);
        for link in &self.links {
            runs.extend(self.text.get(at..link.start).map(|plain| (plain, None)));
            runs.extend(
                self.text
                    .get(link.start..link.end)
                    .map(|name| (name, Some(link.subject))),
            );
            at = link.end;
        }
        runs.extend(self.text.get(at..).map(|plain| (plain, None)));
        runs.retain(|(run, _)| !run.is_empty());
        runs
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The same, starting with a capital unless it starts with the name of a table.
    pub fn capitalised(mut self) -> Self {
        let is_table = self
            .text
            .split(' ')
            .next()
            .is_some_and(|word| word.contains('_'));
        if !is_table && let Some(first) = self.text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self
    }

    /// Appends `words` as a link.
    pub fn link(&mut self, words: &str, subject: Subject) {
        let start = self.text.len();
        self.text.push_str(words);
        self.links.push(Link {
            start,
            end: self.text.len(),
            subject,
        });
    }

    /// `a, b and c`, with `conjunction` for "and". A long list ends with a count.
    pub fn list<Item: Piece>(
        realm: &Realm,
        items: impl IntoIterator<Item = Item>,
        conjunction: &str,
    ) -> Self {
        let items: Vec<Item> = items.into_iter().collect();
        let mut list = Self::default();
        for (index, item) in items.iter().enumerate() {
            let counts_rest = index == LISTED && items.len() > LISTED + 1;
            if counts_rest || index > 0 && index + 1 == items.len() {
                list.text.extend([" ", conjunction, " "]);
            } else if index > 0 {
                list.text.push_str(", ");
            }
            if counts_rest {
                list.text.push_str(&format!("{} more", items.len() - index));
                break;
            }
            item.write(realm, &mut list);
        }
        list
    }

    /// `phase 169`, or `phases 169 and 361`.
    pub fn phases(realm: &Realm, phases: impl IntoIterator<Item = PhaseId>) -> Self {
        let number = |phase: PhaseId| {
            let mut text = Self::default();
            text.link(&phase.to_string(), phase.into());
            text
        };
        let phases: Vec<PhaseId> = phases.into_iter().collect();
        match phases[..] {
            [] => "no phase".into(),
            [phase] => text!(realm; phase),
            _ => text!(realm; "phases ", Self::list(realm, phases.into_iter().map(number), "and")),
        }
    }
}

/// `1 spawn`, or `5,222 spawns`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// `5,222`.
pub fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self {
            text,
            links: Vec::new(),
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// Something that [`text!`] can write.
pub trait Piece {
    fn write(&self, realm: &Realm, text: &mut Text);
}

impl Piece for Text {
    fn write(&self, _: &Realm, text: &mut Text) {
        let offset = text.text.len();
        text.text.push_str(&self.text);
        let moved = |link: &Link| Link {
            start: link.start + offset,
            end: link.end + offset,
            ..*link
        };
        text.links.extend(self.links.iter().map(moved));
    }
}

impl<Inner: Piece + ?Sized> Piece for &Inner {
    fn write(&self, realm: &Realm, text: &mut Text) {
        (*self).write(realm, text);
    }
}

impl<Inner: Piece> Piece for Option<Inner> {
    fn write(&self, realm: &Realm, text: &mut Text) {
        self.iter().for_each(|piece| piece.write(realm, text));
    }
}

macro_rules! plain_pieces {
    ($($type:ty),*) => {$(
        impl Piece for $type {
            fn write(&self, _: &Realm, text: &mut Text) {
                text.text.push_str(&self.to_string());
            }
        }
    )*};
}

macro_rules! linked_pieces {
    ($($type:ty),*) => {$(
        impl Piece for $type {
            fn write(&self, realm: &Realm, text: &mut Text) {
                let subject = Subject::from(*self);
                text.link(&subject.label(realm), subject);
            }
        }
    )*};
}

plain_pieces!(
    str,
    String,
    u32,
    i32,
    usize,
    phasescope_core::QuestState,
    phasescope_core::Verdict,
    phasescope_core::Rules,
    phasescope_core::SpawnKind,
    phasescope_core::DropReason
);
linked_pieces!(
    Subject, MapId, AreaId, PhaseId, GroupId, QuestId, SpellId, TriggerId, EventId, SpawnId,
    TemplateId
);
