//! The bytes that tell a client its phases.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use crate::behaviour::PacketForm;
use crate::{MapId, PhaseKind, PhaseShift, Rules};

/// The body of a phase packet, without its header.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packet {
    /// The opcode's name.
    pub name: &'static str,
    /// The opcode.
    pub opcode: u16,
    /// The body.
    pub bytes: Vec<u8>,
    /// What each run of the body is, and how many bytes it takes.
    pub fields: Vec<(&'static str, usize)>,
}

impl Packet {
    /// What the server sends the player with this `guid`. Lists are written in the order given.
    pub fn phase_shift(
        rules: Rules,
        guid: u64,
        shift: &PhaseShift,
        visible_maps: &[MapId],
        ui_maps: &[u32],
    ) -> Self {
        let (name, opcode) = match rules.behaviour().packet {
            PacketForm::Counted | PacketForm::BitPacked => ("SMSG_PHASE_SHIFT_CHANGE", 0x70A0),
            PacketForm::Mask => ("SMSG_SET_PHASE_SHIFT", 0x47C),
        };
        let mut packet = Self {
            name,
            opcode,
            bytes: Vec::new(),
            fields: Vec::new(),
        };
        match rules.behaviour().packet {
            PacketForm::Counted => packet.write_firelands(guid, shift),
            PacketForm::BitPacked => packet.write_trinity(guid, shift, visible_maps, ui_maps),
            PacketForm::Mask => packet.field("phase mask", shift.mask().to_le_bytes()),
        }
        packet
    }

    /// The body as lower-case hexadecimal.
    pub fn hex(&self) -> String {
        self.bytes.iter().fold(String::new(), |mut text, byte| {
            let _infallible = write!(text, "{byte:02x}");
            text
        })
    }

    fn write_firelands(&mut self, guid: u64, shift: &PhaseShift) {
        self.packed_guid("player guid", guid);
        self.field("flags", shift.flags.to_le_bytes());
        self.field("phase count", (shift.phases.len() as u32).to_le_bytes());
        for &(id, kind) in &shift.phases {
            let flags: u32 = match kind {
                PhaseKind::Normal => 0,
                PhaseKind::Cosmetic => 1,
                PhaseKind::Personal => 2,
            };
            self.field("phase flags", flags.to_le_bytes());
            self.field("phase", (id.0 as u16).to_le_bytes());
        }
        self.packed_guid("owner guid", shift.owner);
        for _ in 0..3 {
            self.field("unused", [0; 4]);
        }
    }

    fn write_trinity(&mut self, guid: u64, shift: &PhaseShift, maps: &[MapId], ui_maps: &[u32]) {
        let guid = guid.to_le_bytes();
        let present = |mask, index: usize| mask << 1 | u8::from(guid[index] != 0);
        self.field(
            "guid mask",
            [[2, 3, 1, 6, 4, 5, 0, 7].into_iter().fold(0, present)],
        );
        self.guid_bytes(guid, &[7, 4]);
        self.list("UI map bytes", "UI map", ui_maps.iter().copied());
        self.guid_bytes(guid, &[1]);
        self.field("flags", shift.flags.to_le_bytes());
        self.guid_bytes(guid, &[2, 6]);
        self.list("preload map bytes", "preload map", [].into_iter());
        self.list("phase bytes", "phase", shift.ids().map(|phase| phase.0));
        self.guid_bytes(guid, &[3, 0]);
        self.list(
            "visible map bytes",
            "visible map",
            maps.iter().map(|map| map.0),
        );
        self.guid_bytes(guid, &[5]);
    }

    fn field(&mut self, name: &'static str, bytes: impl IntoIterator<Item = u8>) {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.fields.push((name, self.bytes.len() - start));
    }

    fn packed_guid(&mut self, name: &'static str, guid: u64) {
        let bytes = guid.to_le_bytes();
        let mask = bytes
            .iter()
            .rev()
            .fold(0, |mask, &byte| mask << 1 | u8::from(byte != 0));
        self.field(
            name,
            [mask]
                .into_iter()
                .chain(bytes.into_iter().filter(|&byte| byte != 0)),
        );
    }

    fn guid_bytes(&mut self, guid: [u8; 8], indexes: &[usize]) {
        for byte in indexes
            .iter()
            .map(|&index| guid[index])
            .filter(|&byte| byte != 0)
        {
            self.field("guid byte", [byte ^ 1]);
        }
    }

    fn list(
        &mut self,
        length: &'static str,
        item: &'static str,
        ids: impl Iterator<Item = u32> + Clone,
    ) {
        self.field(length, (ids.clone().count() as u32 * 2).to_le_bytes());
        for id in ids {
            self.field(item, (id as u16).to_le_bytes());
        }
    }
}
