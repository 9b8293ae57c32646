//! Events in words, with the packet decoded.

use phasescope_analysis::{Subject, Text, text, words};
use phasescope_core::{
    Event, MapId, Packet, PhaseId, PhaseKind, PhaseShift, Realm, Session, Verdict,
};

use crate::Outcome;
use crate::api::{LineKind, LogEntry, LogLine, PacketField, PacketView};

pub fn log_entry(realm: &Realm, command: String, outcome: &Outcome) -> LogEntry {
    let mut entry = LogEntry {
        command,
        ..LogEntry::default()
    };
    if let Err(error) = outcome {
        entry.lines.push(LogLine {
            kind: LineKind::Warning,
            text: Text::from(format!("not done: {error}")).capitalised(),
        });
    }
    for event in outcome.iter().flatten() {
        match event {
            Event::Create(spawns) => entry.appeared += spawns.len(),
            Event::OutOfRange(spawns) => entry.vanished += spawns.len(),
            Event::Undetermined(spawns) => entry.undetermined += spawns.len(),
            event => entry.lines.extend(line(realm, event)),
        }
    }
    entry
}

fn line(realm: &Realm, event: &Event) -> Option<LogLine> {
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
            flags,
            phases,
            visible_maps,
            ui_maps,
            ..
        } => {
            let swaps = Text::list(
                realm,
                visible_maps.iter().map(|&map| Subject::Swap(map)),
                "and",
            );
            let swaps = (!swaps.is_empty()).then(|| text!(realm; ", with ", swaps));
            let packet = packet(realm, *flags, phases, visible_maps, ui_maps);
            (
                LineKind::Packet(packet),
                text!(realm; Text::phases(realm, phases.iter().copied()), swaps),
            )
        }
        Event::Teleport {
            trigger, target, ..
        } => {
            let point = target.point;
            let place = format!(" at {:.2}, {:.2}, {:.2}", point.x, point.y, point.z);
            (
                LineKind::Teleport(*trigger),
                text!(realm; trigger, " teleported the player to ", target.map, place),
            )
        }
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
            ..
        } => {
            let quests = |quests: &[_]| {
                if quests.is_empty() {
                    "nothing".into()
                } else {
                    Text::list(realm, quests, "and")
                }
            };
            let doubt = (*verdict == Verdict::Undetermined).then_some(", if visible,");
            (
                LineKind::Plain,
                text!(realm; spawn, doubt, " offers ", quests(offers), ", and takes in ", quests(takes)),
            )
        }
        Event::Notice { message, .. } => (LineKind::Warning, message.as_str().into()),
        _ => return None,
    };
    Some(LogLine {
        kind,
        text: text.capitalised(),
    })
}

fn packet(
    realm: &Realm,
    flags: u32,
    phases: &[PhaseId],
    visible_maps: &[MapId],
    ui_maps: &[u32],
) -> PacketView {
    let shift = PhaseShift::new(
        flags,
        phases
            .iter()
            .map(|&phase| (phase, PhaseKind::Normal))
            .collect(),
    );
    let packet = Packet::phase_shift(realm.rules(), Session::GUID, &shift, visible_maps, ui_maps);
    let mut rest = packet.bytes.as_slice();
    let fields = packet.fields.iter().map(|&(name, size)| {
        let bytes = rest.split_off(..size).unwrap_or_default();
        let number = bytes
            .iter()
            .rev()
            .fold(0_u64, |number, &byte| number << 8 | u64::from(byte));
        let value = match name {
            "flags" if flags != 0 => format!(
                "{number}: {}",
                words::flags(words::SHIFT_FLAGS, flags).join(", ")
            ),
            _ if name.contains("guid") => String::new(),
            _ => number.to_string(),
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
