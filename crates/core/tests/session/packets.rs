//! The phase packet as a message.

use phasescope_core::{MapId, Options, PhaseId, PhaseMessage, Realm, Rules};

fn message(rules: Rules) -> PhaseMessage {
    let realm = Realm::new(Default::default(), Options::new(rules));
    let mut message = PhaseMessage::default();
    if realm.behaviour().uses_masks() {
        message.shift = realm.held_shift([PhaseId(2), PhaseId(64)], 0);
    } else {
        message.shift = realm.held_shift([PhaseId(170), PhaseId(361)], 0);
        message.guid = 0x0100_0000_0000_2A07;
    }
    if realm.behaviour().swaps_terrain {
        (message.visible_maps, message.ui_maps) = (vec![MapId(655)], vec![678]);
    }
    message
}

#[test]
fn a_packet_decodes_to_what_was_encoded() {
    for &rules in Rules::ALL.iter() {
        let (sent, packet) = (message(rules), message(rules).encode(rules));
        let read = PhaseMessage::decode_hex(rules, &packet.hex()).unwrap();
        assert!(read.shift.ids().eq(sent.shift.ids()), "{rules}: {read:?}");
        assert_eq!(
            (read.guid, &read.visible_maps, &read.ui_maps),
            (sent.guid, &sent.visible_maps, &sent.ui_maps)
        );
        assert_eq!(read.encode(rules).bytes, packet.bytes);
    }
}

#[test]
fn a_packet_that_is_cut_short_or_too_long_is_refused() {
    for &rules in Rules::ALL.iter() {
        let bytes = message(rules).encode(rules).bytes;
        for length in 0..bytes.len() {
            assert!(
                PhaseMessage::decode(rules, &bytes[..length]).is_err(),
                "{rules}: {length}"
            );
        }
        assert!(PhaseMessage::decode(rules, &[&bytes[..], &[0]].concat()).is_err());
    }
}
