//! WowPacketParser's text, as people save and paste it.

use phasescope_capture::{Event, Loss};
use phasescope_core::{MapId, PhaseId, Point, QuestId, QuestState};
use phasescope_demo::capture::text;

use crate::{events, read, try_read};

const PRIVATE: &str = "\
# File name: SECRET.pkt
ClientToServer: CMSG_AUTH_SESSION (0x0449) Length: 9 ConnIdx: 0 Time: 06/01/2012 12:00:00.000 Number: 0
Account name: SECRET
ServerToClient: SMSG_CHAT (0x2026) Length: 9 ConnIdx: 0 Time: 06/01/2012 12:00:00.000 Number: 0
Text: SECRET
Position: X: 1 Y: 2 Z: 3
";

#[test]
fn the_way_that_a_file_was_saved_changes_nothing() {
    let (text, clean) = (text(), read(text()));
    assert!(clean.objects.len() > 50 && clean.unread.is_empty());
    let utf16 = "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
    let commas = text.lines().map(|line| match line.contains("Position") {
        true => line.replace('.', ",") + "\n",
        false => format!("{line}\n"),
    });
    let long_line = format!("\n# {}\n\nServerToClient: SMSG_LOGIN", "x".repeat(3 << 20));
    let saved = [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}{}", text.trim_end()).into_bytes(),
        utf16.flat_map(u16::to_le_bytes).collect(),
        String::from_iter(commas).into_bytes(),
        text[text.find("ClientToServer").unwrap()..]
            .replace('\n', "\n> ")
            .into_bytes(),
        text.replace("\n\nServerToClient: SMSG_LOGIN", &long_line)
            .into_bytes(),
        // As the parser of 2014 printed it.
        text.replace("PHASE_SHIFT_CHANGE", "SET_PHASE_SHIFT")
            .replace("QUEST_GIVER", "QUESTGIVER")
            .replace("] Id:", "] Phase id:")
            .replace("PhaseShiftFlags", "UInt32")
            .replace("ConnIdx: 0", "ConnIdx: 0 EP: ")
            .into_bytes(),
    ];
    for (index, bytes) in saved.into_iter().enumerate() {
        assert!(read(bytes) == clean, "{index}");
    }
}

#[test]
fn nothing_private_is_kept() {
    let text = text()
        .replace("Low: 7", "Low: 7 Name: SECRET")
        .replace("0x00000007", "0x0BADCAFE");
    let failure = "\nSystem.IO.EndOfStreamException\nSECRET\n   at C:\\Users\\SECRET\\Packet.cs\n";
    let text = format!("{PRIVATE}{text}")
        .replacen("\nCount: 1\n", failure, 1)
        .replace("ConnIdx: 0", "ConnIdx: 0 EP: 192.0.2.77:50123");
    let capture = read(text);
    assert_eq!((capture.unread_count, capture.is_server_log), (1, true));
    let kept = format!("{capture:?}");
    for secret in ["SECRET", "192.0.2", "50123,", &0x0BAD_CAFE.to_string()] {
        assert!(!kept.contains(secret), "{secret}");
    }
}

#[test]
fn an_excerpt_of_retail_text_is_read_with_its_failures() {
    let capture = read(
        "ServerToClient: SMSG_MULTIPLE_PACKETS (0x0001) Length: 9 ConnIdx: 1 Time: 01/01/2020 00:00:00.000 Number: 40
{
[0] ServerToClient: SMSG_PHASE_SHIFT_CHANGE (0x2577) Length: 9 ConnIdx: 1 Time: 01/01/2020 00:00:00.000 Number: 40 (part of another packet)
Client: Full: 0x08000400000000000000000000000009 Player/0 R1/S0 Map: 0 Low: 9
PhaseShiftFlags: 24 (Unphased, NoCosmetic)
[0] Id: 5 (A name: with (brackets))
PhaseGroup: 367 Phases: 171 - 172
}
ServerToClient: SMSG_UPDATE_OBJECT (0x280D) Length: 9 ConnIdx: 1 Time: 01/01/2020 00:00:01.000 Number: 41
MapID: 1 (Kalimdor)
[0] UpdateType: CreateObject1
[0] Object Guid: Full: 0x20000451C0237B0000000000000004DE; HighType: Creature; Low: 1246
[0] Position: X: 1E+02 Y: -2.5 Z: 0.699999988079071044
[0] Health: 5
[1] UpdateType: Values
[1] Object Guid: Full: 0x08000400000000000000000000000009 Player/0 R1/S0 Map: 0 Low: 9
[1] PLAYER_QUEST_LOG + 32: 14375/2.0144E-41
[1] PLAYER_QUEST_LOG + 33: 1/1E-45
[2] UpdateType: CreateObject1
[2] Object Guid: Full: 0x20000451C0237B0000000000000004DF Creature/0 R1/S0 Map: 1 Entry: 36332 Low: 1247
[2] Position: X: 1 Y: 2 Z: 3
System.IO.EndOfStreamException
ServerToClient: SMSG_NEW_WORLD (0x25A9) Length: 9 ConnIdx: 1 Time: 01/01/2020 00:00:02.000 Number: 42
| 00 01 02 |
",
    );
    let expected = [
        Event::Phases(0),
        Event::Map(MapId(1)),
        Event::Came(0, Point::new(100.0, -2.5, 0.7)),
        Event::Quest(QuestId(14375), QuestState::Complete),
        Event::Lost(Loss::Objects),
        Event::Lost(Loss::Map),
    ];
    assert_eq!(events(&capture), expected);
    assert_eq!(
        (&capture.shifts[0].phases[..], capture.shifts[0].flags),
        (&[PhaseId(5)][..], Some(24))
    );
    assert_eq!(capture.objects[0].template.entry, 36332);
    assert_eq!(
        Vec::from_iter(capture.unread.iter().map(|it| it.packet)),
        [41, 42]
    );
}

#[test]
fn what_is_no_capture_is_refused() {
    for bytes in [
        &b""[..],
        b"PKT is a format",
        b"INSERT INTO `quest_template` (`ID`) VALUES (1);",
    ] {
        let error = try_read(bytes).unwrap_err().to_string();
        assert!(error.starts_with("it is not a capture"), "{error}");
    }
}
