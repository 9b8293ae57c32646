//! Events in words, with the packet decoded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use phasescope_analysis::{Subject, Text, text, words};
use phasescope_core::{
    Event, FieldValue, Packet, PhaseMessage, Point, Realm, Session, SpawnId, TemplateId, Verdict,
};

use crate::Outcome;
use crate::api::{LineKind, LogEntry, LogLine, PacketField, PacketView};

/// Words a session's events. It remembers summons, which may be gone by the time that they are named.
pub struct Log {
    realm: Arc<Realm>,
    summons: BTreeMap<SpawnId, TemplateId>,
    doubtful: BTreeSet<u32>,
}

impl Log {
    pub fn new(session: &Session) -> Self {
        let summons = session.summons().iter().map(|summon| &summon.spawn);
        Self {
            realm: session.realm().clone(),
            summons: summons.map(|spawn| (spawn.id, spawn.template())).collect(),
            doubtful: BTreeSet::new(),
        }
    }

    /// Only a later event tells that a summon may not have come at all.
    pub fn look_ahead(&mut self, events: &[Event]) {
        for event in events {
            if let Event::Undetermined(spawns) = event {
                let guids = spawns.creatures.iter().chain(&spawns.gameobjects);
                self.doubtful
                    .extend(guids.filter(|&&guid| guid >= Session::FIRST_SUMMON));
            }
        }
    }

    pub fn entry(&mut self, command: String, outcome: &Outcome) -> LogEntry {
        let mut entry = LogEntry {
            command,
            is_skipped: outcome.is_err(),
            ..LogEntry::default()
        };
        if let Err(error) = outcome {
            entry.lines.push(LogLine {
                kind: LineKind::Warning,
                text: Text::from(format!("not done: {error}")).capitalised(),
            });
        }
        self.look_ahead(outcome.as_deref().unwrap_or_default());
        for event in outcome.iter().flatten() {
            if let Event::Summon { spawn, entry, .. } = *event {
                self.summons.insert(
                    spawn,
                    TemplateId {
                        kind: spawn.kind,
                        entry,
                    },
                );
            }
            match event {
                Event::Create(spawns) => entry.appeared += spawns.len(),
                Event::OutOfRange(spawns) => entry.vanished += spawns.len(),
                Event::Undetermined(spawns) => entry.undetermined += spawns.len(),
                event => entry.lines.extend(line(self, event)),
            }
            if let Event::Talk {
                spawn, may_offer, ..
            } = event
                && !may_offer.is_empty()
            {
                let quests = Text::list(&self.realm, may_offer, "or");
                entry.lines.push(LogLine {
                    kind: LineKind::Doubt,
                    text: text!(&self.realm; "It is undetermined whether ", self.name(*spawn), " offers ", quests),
                });
            }
        }
        entry
    }

    /// A spawn or a summon, as a link.
    pub fn name(&self, spawn: SpawnId) -> Text {
        let template = self.summons.get(&spawn);
        match template.and_then(|&template| Subject::from(template).name(&self.realm)) {
            Some(name) => {
                let mut text = Text::default();
                text.link(&format!("{name} ({})", spawn.guid), spawn.into());
                text
            }
            None => text!(&self.realm; spawn),
        }
    }
}

fn line(log: &Log, event: &Event) -> Option<LogLine> {
    let realm = &*log.realm;
    let (kind, text) = match event {
        Event::Map { map, .. } => (LineKind::Plain, text!(realm; "loaded ", map)),
        Event::Area {
            area: Some(area), ..
        } => (LineKind::Plain, text!(realm; "entered ", area)),
        Event::Area { area: None, .. } => {
            (LineKind::Plain, "nothing loaded tells the area here".into())
        }
        Event::Aura { spell, on, .. } => {
            let verb = on.map_or("may have ", |on| if on { "gained " } else { "lost " });
            (LineKind::Plain, text!(realm; verb, spell))
        }
        Event::Phases {
            phases,
            visible_maps,
            packet_hex,
            ..
        } => {
            let swaps = Text::list(
                realm,
                visible_maps.iter().map(|&map| Subject::Swap(map)),
                "and",
            );
            let swaps = (!swaps.is_empty()).then(|| text!(realm; ", with ", swaps));
            let packet = packet(
                &PhaseMessage::decode_hex(realm.rules(), packet_hex)
                    .ok()?
                    .encode(realm.rules()),
            );
            (
                LineKind::Packet(packet),
                text!(realm; Text::phases(realm, phases.iter().copied()), swaps),
            )
        }
        Event::Teleport {
            trigger, target, ..
        } => (
            LineKind::Teleport(*trigger),
            text!(realm; trigger, " teleported the player to ", target.map, at(target.point)),
        ),
        Event::Trigger { trigger, .. } => (
            LineKind::Plain,
            text!(realm; "entered ", trigger, ", which has no teleport"),
        ),
        Event::Refused {
            trigger: Some(trigger),
            reason,
            ..
        } => (
            LineKind::Warning,
            text!(realm; trigger, " refused: ", reason),
        ),
        Event::Refused {
            trigger: None,
            reason,
            ..
        } => (LineKind::Warning, text!(realm; "refused: ", reason)),
        Event::Undecided {
            trigger, reason, ..
        } => (
            LineKind::Warning,
            text!(realm; trigger, " is undetermined: ", reason),
        ),
        Event::ArrivedInside { trigger, .. } => {
            (LineKind::Warning, text!(realm; "arrived inside ", trigger))
        }
        Event::Loop { triggers, .. } => (
            LineKind::Warning,
            text!(realm; "teleports loop through ", Text::list(realm, triggers, "and"), ", and were stopped"),
        ),
        Event::Talk {
            spawn,
            verdict,
            offers,
            takes,
            may_offer,
            ..
        } => {
            let quests = |quests: &[_]| {
                if quests.is_empty() {
                    "nothing".into()
                } else {
                    Text::list(realm, quests, "and")
                }
            };
            let certainly = (!may_offer.is_empty()).then_some(" for certain");
            let doubt = (*verdict == Verdict::Undetermined).then_some(", if visible,");
            (
                LineKind::Reply,
                text!(realm; log.name(*spawn), doubt, " offers ", quests(offers), certainly, ", and takes in ", quests(takes)),
            )
        }
        Event::Summon {
            spawn, location, ..
        } => (
            LineKind::Summon,
            text!(realm; log.name(*spawn), if log.doubtful.contains(&spawn.guid) { " may have been summoned" } else { " was summoned" }, at(location.point)),
        ),
        Event::Moved { target, .. } => (
            LineKind::Moved,
            text!(realm; "a script or a spell teleported the player to ", target.map, at(target.point)),
        ),
        Event::Notice { message, .. } => (LineKind::Warning, message.as_str().into()),
        _ => return None,
    };
    Some(LogLine {
        kind,
        text: text.capitalised(),
    })
}

fn at(Point { x, y, z }: Point) -> String {
    format!(" at {x:.2}, {y:.2}, {z:.2}")
}

fn packet(packet: &Packet) -> PacketView {
    let mut rest = packet.bytes.as_slice();
    let fields = packet
        .fields
        .iter()
        .zip(&packet.values)
        .map(|(&(name, size), &value)| {
            let bytes = rest.split_off(..size).unwrap_or_default();
            let value = match value {
                FieldValue::Number(number) | FieldValue::Flags(number @ 0) => number.to_string(),
                FieldValue::Flags(flags) => format!(
                    "{flags}: {}",
                    words::flags(words::SHIFT_FLAGS, flags).join(", ")
                ),
                _ => String::new(),
            };
            let hex: Vec<String> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            PacketField {
                name: name.to_owned(),
                hex: hex.join(" "),
                value,
            }
        });
    PacketView {
        name: packet.name.to_owned(),
        opcode: packet.opcode,
        size: packet.bytes.len(),
        fields: fields.collect(),
    }
}
