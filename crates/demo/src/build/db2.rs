//! Tables of later clients, for tests.

use super::bytes::{bytes, each};

/// A field and its values, one for each record.
#[derive(Clone)]
pub enum Field {
    /// Bits of an item, and each record's items.
    Plain(u16, Vec<Vec<u64>>),
    Packed(u16, Vec<u64>),
    Signed(u16, Vec<i64>),
    /// The first value is the default.
    Common(Vec<u32>),
    Palette(Vec<Vec<u32>>),
    Text(Vec<&'static str>),
}

#[derive(Clone, Default)]
pub struct Table {
    /// From 2 to 5.
    pub version: u8,
    pub hashes: [u32; 2],
    pub ids: Vec<u32>,
    /// The field that holds the ids. Without one they are listed beside the records.
    pub id_field: Option<u16>,
    pub fields: Vec<Field>,
    pub parents: Vec<u32>,
    /// A new id, and the one that it copies.
    pub copies: Vec<[u32; 2]>,
    /// How many records a section before the others has, which is encrypted and left as zeros.
    pub locked: usize,
}

const INDEX_BITS: u16 = 7;

impl Field {
    /// The bits of an item, and a record's items.
    fn items(&self, record: usize) -> (u16, Vec<u64>) {
        match self {
            Self::Plain(bits, values) => (*bits, values[record].clone()),
            Self::Packed(bits, values) => (*bits, vec![values[record]]),
            Self::Signed(bits, values) => (*bits, vec![values[record].cast_unsigned()]),
            Self::Common(_) => (0, Vec::new()),
            Self::Palette(_) => (INDEX_BITS, vec![record as u64]),
            Self::Text(_) => (32, vec![0]),
        }
    }
}

impl Table {
    pub fn bytes(&self) -> Vec<u8> {
        let (mut shapes, mut packings, mut palettes, mut common) = (vec![], vec![], vec![], vec![]);
        let mut record_bits = 0;
        for field in &self.fields {
            let (item_bits, items) = field.items(0);
            let (kind, extra, default, last): (u32, _, _, _) = match field {
                Field::Plain(..) | Field::Text(_) => (0, Vec::new(), 0, 0),
                Field::Packed(..) => (1, Vec::new(), 0, 0),
                Field::Signed(..) => (5, Vec::new(), 0, 1),
                Field::Common(values) => {
                    let odd = self
                        .ids
                        .iter()
                        .zip(values)
                        .filter(|pair| *pair.1 != values[0]);
                    (2, each(odd, |(id, value)| bytes![id, value]), values[0], 0)
                }
                Field::Palette(values) => (
                    if values[0].len() > 1 { 4 } else { 3 },
                    bytes![values.concat()],
                    0,
                    values[0].len(),
                ),
            };
            let bits = item_bits * items.len() as u16;
            shapes.extend(bytes![32 - item_bits as i16, record_bits / 8]);
            packings.extend(bytes![
                record_bits,
                bits,
                extra.len(),
                kind,
                default,
                0_u32,
                last
            ]);
            record_bits += bits;
            if kind == 2 {
                &mut common
            } else {
                &mut palettes
            }
            .extend(extra);
        }
        let (count, size) = (self.ids.len(), usize::from(record_bits).div_ceil(8));
        let (records, strings) = self.records(size);
        let ids = if self.id_field.is_some() {
            Vec::new()
        } else {
            bytes![self.ids]
        };
        let copies = bytes![self.copies.concat()];
        let children = if self.version < 4 {
            (0..count as u32).collect()
        } else {
            self.ids.clone()
        };
        let mut parents = each(self.parents.iter().zip(children), |(parent, child)| {
            bytes![parent, child]
        });
        if !parents.is_empty() {
            parents = bytes![count, 0_u32, 0_u32, parents];
        }

        let sections = 1 + usize::from(self.locked > 0);
        let build = vec![0_u8; if self.version == 5 { 132 } else { 0 }];
        let flags: u16 = if self.version < 4 { 0 } else { 2 };
        let fields = self.fields.len();
        let header = bytes![
            [b'W', b'D', b'C', b'0' + self.version],
            build,
            count + self.locked,
            fields,
            size,
            strings.len(),
            self.hashes,
            [0_u32; 3],
            flags,
            self.id_field.unwrap_or(0),
            fields,
            [0_u32; 2],
            packings.len(),
            common.len(),
            palettes.len(),
            sections
        ];
        let locked_ids = vec![
            0;
            if self.version >= 4 && self.locked > 0 {
                4 + 4 * self.locked
            } else {
                0
            }
        ];
        let description = [shapes, packings, palettes, common, locked_ids].concat();
        let start =
            header.len() + sections * if self.version == 2 { 36 } else { 40 } + description.len();
        let zeros = vec![0; self.locked * size];
        let locked = bytes![[1_u32, 0], start, self.locked, [0_u32; 6]];
        let own = bytes![[0_u32; 2], start + zeros.len(), count, strings.len()];
        let sizes = match self.version {
            2 => bytes![copies.len(), 0_u32, ids.len(), parents.len()],
            _ => bytes![0_u32, ids.len(), parents.len(), 0_u32, self.copies.len()],
        };
        let locked = if self.locked > 0 { locked } else { Vec::new() };
        [
            header,
            locked,
            own,
            sizes,
            description,
            zeros,
            records,
            strings,
            ids,
            copies,
            parents,
        ]
        .concat()
    }

    /// The records, and the strings that follow them.
    fn records(&self, size: usize) -> (Vec<u8>, Vec<u8>) {
        let (mut records, mut strings) = (vec![0; self.ids.len() * size], vec![0]);
        for record in 0..self.ids.len() {
            let mut at = 8 * record * size;
            for field in &self.fields {
                let (bits, mut items) = field.items(record);
                if let Field::Text(texts) = field {
                    items[0] = (records.len() - at / 8 + strings.len()) as u64;
                    strings.extend(texts[record].bytes().chain([0]));
                }
                for bit in items
                    .iter()
                    .flat_map(|item| (0..bits).map(move |bit| item >> bit & 1))
                {
                    records[at / 8] |= (bit as u8) << (at % 8);
                    at += 1;
                }
            }
        }
        (records, strings)
    }
}

/// A table of every way of packing, as Map.db2 of client 8.3 has them.
pub fn maps(version: u8) -> Table {
    let texts = |texts: [&'static str; 2]| Field::Text(texts.into());
    let zeros = |count| vec![Field::Packed(1, vec![0; 2]); count];
    let fields = [
        vec![
            texts(["Isle", "Isle2"]),
            texts(["The Isle", "The Isle, aflame"]),
        ],
        vec![texts(["", ""]); 4],
        vec![Field::Plain(
            32,
            vec![
                vec![1.5_f32.to_bits().into(), 0],
                vec![0, (-2.0_f32).to_bits().into()],
            ],
        )],
        vec![
            Field::Packed(3, vec![1, 5]),
            Field::Palette(vec![vec![0], vec![2]]),
        ],
        zeros(1),
        vec![Field::Common(vec![0, 40_000])],
        zeros(2),
        vec![
            Field::Signed(12, vec![-1, 900]),
            Field::Common(vec![0xFFFF, 0xFFFF]),
        ],
        zeros(7),
        vec![Field::Palette(vec![vec![1, 2], vec![3, u32::MAX]])],
    ];
    Table {
        version,
        hashes: [0xBD84_CD62, 0xB290_D217],
        ids: vec![900, 901],
        fields: fields.concat(),
        copies: vec![[902, 901]],
        locked: if version > 2 { 3 } else { 0 },
        ..Table::default()
    }
}
