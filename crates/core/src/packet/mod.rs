//! The message that tells a client its phases, and its bytes.

mod decode;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use crate::behaviour::PacketForm;
use crate::{MapId, PhaseKind, PhaseShift, Rules};

pub use decode::PacketError;

/// In which order the 4.3.4 client's mask tells which bytes of a guid follow, highest bit first.
const GUID_BITS: [usize; 8] = [2, 3, 1, 6, 4, 5, 0, 7];
/// The flags of each phase, where a packet has them.
const KINDS: [PhaseKind; 3] = [PhaseKind::Normal, PhaseKind::Cosmetic, PhaseKind::Personal];

/// What a phase packet says. Each server's packet holds only some of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhaseMessage {
    /// The player.
    pub guid: u64,
    /// The player's phases.
    pub shift: PhaseShift,
    /// The active terrain swaps.
    pub visible_maps: Vec<MapId>,
    /// The world map pictures that go with them.
    pub ui_maps: Vec<u32>,
    /// Maps that the client should load ahead.
    pub preload_maps: Vec<MapId>,
}

/// The body of a phase packet, without its header.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packet {
    /// The opcode's name.
    pub name: &'static str,
    /// The opcode; 0 for a client whose opcodes change with each build.
    pub opcode: u16,
    /// The body.
    pub bytes: Vec<u8>,
    /// What each run of the body is, and how many bytes it takes.
    pub fields: Vec<(&'static str, usize)>,
    /// What each of those runs holds.
    pub values: Vec<FieldValue>,
}

/// What one run of a [`Packet`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldValue {
    /// An id, a count or a mask.
    Number(u32),
    /// The bits of [`flag`](crate::flag).
    Flags(u32),
    /// Some of a guid, which means nothing by itself.
    Guid,
}

impl PhaseMessage {
    /// The packet that a server sends. Lists are written in the order given.
    pub fn encode(&self, rules: Rules) -> Packet {
        let form = rules.behaviour().packet;
        let (name, opcode) = match form {
            PacketForm::Counted | PacketForm::BitPacked => ("SMSG_PHASE_SHIFT_CHANGE", 0x70A0),
            PacketForm::Retail => ("SMSG_PHASE_SHIFT_CHANGE", 0),
            PacketForm::Mask => ("SMSG_SET_PHASE_SHIFT", 0x47C),
        };
        let mut packet = Packet {
            name,
            opcode,
            bytes: Vec::new(),
            fields: Vec::new(),
            values: Vec::new(),
        };
        match form {
            PacketForm::Counted => packet.write_counted(self),
            PacketForm::BitPacked => packet.write_bit_packed(self),
            PacketForm::Retail => packet.write_retail(self),
            PacketForm::Mask => packet.long("phase mask", self.shift.mask()),
        }
        packet
    }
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
        let message = PhaseMessage {
            guid,
            shift: shift.clone(),
            visible_maps: visible_maps.to_vec(),
            ui_maps: ui_maps.to_vec(),
            preload_maps: Vec::new(),
        };
        message.encode(rules)
    }

    /// The body as lower-case hexadecimal.
    pub fn hex(&self) -> String {
        self.bytes.iter().fold(String::new(), |mut text, byte| {
            let _infallible = write!(text, "{byte:02x}");
            text
        })
    }

    fn write_counted(&mut self, PhaseMessage { guid, shift, .. }: &PhaseMessage) {
        self.packed_guid("player guid", *guid);
        self.flags(shift.flags);
        self.long("phase count", shift.phases.len() as u32);
        for &(id, kind) in &shift.phases {
            self.long(
                "phase flags",
                KINDS.iter().position(|&own| own == kind).unwrap_or(0) as u32,
            );
            self.short("phase", id.0);
        }
        self.packed_guid("owner guid", shift.owner);
        for _ in 0..3 {
            self.long("unused", 0);
        }
    }

    fn write_retail(&mut self, message: &PhaseMessage) {
        let shift = &message.shift;
        self.wide_guid("player guid", message.guid);
        self.flags(shift.flags);
        self.long("phase count", shift.phases.len() as u32);
        let is_owner = shift.phases.iter().any(|one| one.1 == PhaseKind::Personal);
        self.wide_guid(
            "owner guid",
            if is_owner { message.guid } else { shift.owner },
        );
        for &(id, kind) in &shift.phases {
            self.long(
                "phase flags",
                KINDS.iter().position(|&own| own == kind).unwrap_or(0) as u32,
            );
            self.short("phase", id.0);
        }
        self.list(
            "visible map bytes",
            "visible map",
            message.visible_maps.iter().map(|map| map.0),
        );
        self.list(
            "preload map bytes",
            "preload map",
            message.preload_maps.iter().map(|map| map.0),
        );
        self.list("UI map bytes", "UI map", message.ui_maps.iter().copied());
    }

    /// A mask for each half, then the bytes that are not 0. The upper half says: a player, of realm 1.
    fn wide_guid(&mut self, name: &'static str, guid: u64) {
        let halves = [guid, if guid == 0 { 0 } else { 2 << 58 | 1 << 42 }].map(u64::to_le_bytes);
        let mask = |bytes: [u8; 8]| {
            bytes
                .iter()
                .rev()
                .fold(0, |mask, &byte| mask << 1 | u8::from(byte != 0))
        };
        let present = halves.into_iter().flatten().filter(|&byte| byte != 0);
        self.field(
            name,
            FieldValue::Guid,
            halves.map(mask).into_iter().chain(present),
        );
    }

    fn write_bit_packed(&mut self, message: &PhaseMessage) {
        let guid = message.guid.to_le_bytes();
        let present = |mask, index: usize| mask << 1 | u8::from(guid[index] != 0);
        self.field(
            "guid mask",
            FieldValue::Guid,
            [GUID_BITS.into_iter().fold(0, present)],
        );
        self.guid_bytes(guid, &[7, 4]);
        self.list("UI map bytes", "UI map", message.ui_maps.iter().copied());
        self.guid_bytes(guid, &[1]);
        self.flags(message.shift.flags);
        self.guid_bytes(guid, &[2, 6]);
        self.list(
            "preload map bytes",
            "preload map",
            message.preload_maps.iter().map(|map| map.0),
        );
        self.list(
            "phase bytes",
            "phase",
            message.shift.ids().map(|phase| phase.0),
        );
        self.guid_bytes(guid, &[3, 0]);
        self.list(
            "visible map bytes",
            "visible map",
            message.visible_maps.iter().map(|map| map.0),
        );
        self.guid_bytes(guid, &[5]);
    }

    fn field(
        &mut self,
        name: &'static str,
        value: FieldValue,
        bytes: impl IntoIterator<Item = u8>,
    ) {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.fields.push((name, self.bytes.len() - start));
        self.values.push(value);
    }

    fn flags(&mut self, flags: u32) {
        self.field("flags", FieldValue::Flags(flags), flags.to_le_bytes());
    }

    fn long(&mut self, name: &'static str, number: u32) {
        self.field(name, FieldValue::Number(number), number.to_le_bytes());
    }

    fn short(&mut self, name: &'static str, number: u32) {
        let number = number as u16;
        self.field(
            name,
            FieldValue::Number(number.into()),
            number.to_le_bytes(),
        );
    }

    fn packed_guid(&mut self, name: &'static str, guid: u64) {
        let bytes = guid.to_le_bytes();
        let mask = bytes
            .iter()
            .rev()
            .fold(0, |mask, &byte| mask << 1 | u8::from(byte != 0));
        let present = bytes.into_iter().filter(|&byte| byte != 0);
        self.field(name, FieldValue::Guid, [mask].into_iter().chain(present));
    }

    fn guid_bytes(&mut self, guid: [u8; 8], indexes: &[usize]) {
        for byte in indexes
            .iter()
            .map(|&index| guid[index])
            .filter(|&byte| byte != 0)
        {
            self.field("guid byte", FieldValue::Guid, [byte ^ 1]);
        }
    }

    fn list(
        &mut self,
        length: &'static str,
        item: &'static str,
        ids: impl Iterator<Item = u32> + Clone,
    ) {
        self.long(length, ids.clone().count() as u32 * 2);
        for id in ids {
            self.short(item, id);
        }
    }
}
