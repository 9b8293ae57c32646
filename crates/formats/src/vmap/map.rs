//! A map's tree and tiles.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Hierarchy;
use super::cursor::Cursor;
use crate::Result;

/// Servers refuse a longer one.
const MAX_NAME: u32 = 500;

/// How a family of cores stores a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// AzerothCore, TrinityCore 3.3.5 and MaNGOS. A map that has no terrain has no tiles.
    Plain,
    /// TrinityCore 4.3.4, and master up to `VMAP_4.B`. Every map has tiles, and a terrain swap
    /// takes those that it lacks from its parent.
    Inheriting,
    /// Later TrinityCore master: the same, but it is the model that says whether it is a doodad.
    Foldered,
}

/// A building or a doodad in its place.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Placement<'a> {
    /// The same on every tile that lists this placement.
    pub unique_id: u32,
    /// Doodads have no rooms. See also [`Model::is_doodad`](super::Model::is_doodad).
    pub is_doodad: bool,
    /// Chooses among the building's rows in WMOAreaTable.
    pub name_set: u16,
    /// Where its origin is.
    pub position: [f32; 3],
    /// Degrees about Y, Z and X. It is turned about X first and about Z last.
    pub rotation: [f32; 3],
    /// 1 is its own size.
    pub scale: f32,
    /// The least and the greatest corner of a box around it.
    pub bounds: Option<[[f32; 3]; 2]>,
    name: Cow<'a, str>,
}

impl<'a> Placement<'a> {
    fn parse(cursor: &mut Cursor<'a>, layout: Layout) -> Result<Self> {
        let (flags, name_set) = match layout {
            Layout::Plain => (cursor.read::<u32>()?, cursor.read::<u16>()?),
            _ => (cursor.read::<u8>()?.into(), cursor.read::<u8>()?.into()),
        };
        let (doodad_flag, bounds_flag) = match layout {
            Layout::Plain => (1, 4),
            Layout::Inheriting => (1, 2),
            Layout::Foldered => (0, 1),
        };
        Ok(Self {
            is_doodad: flags & doodad_flag != 0,
            name_set,
            unique_id: cursor.read()?,
            position: cursor.read()?,
            rotation: cursor.read()?,
            scale: cursor.read()?,
            bounds: match flags & bounds_flag {
                0 => None,
                _ => Some(cursor.read()?),
            },
            name: name(cursor)?,
        })
    }

    /// The name of its [`Model`](super::Model)'s file in the `vmaps` folder.
    pub fn model_file(&self) -> String {
        // Extractors leave a zero byte on the names of a building's doodads. It cuts off the
        // extension, both when the file is written and when a server opens it.
        match self.name.split_once('\0') {
            Some((name, _)) => name.into(),
            None => format!("{}.vmo", self.name),
        }
    }
}

fn name<'a>(cursor: &mut Cursor<'a>) -> Result<Cow<'a, str>> {
    let start = cursor.rest;
    match cursor.read()? {
        length @ 1..=MAX_NAME => Ok(String::from_utf8_lossy(cursor.take(length.into())?.bytes)),
        length => Err(start.invalid(format!("a model's name of {length} bytes"))),
    }
}

/// The first reading that succeeds, else the fault of the one that got furthest.
fn first_sound<C, T>(first: C, others: &[C], read: impl Fn(&C) -> Result<T>) -> Result<T> {
    others.iter().fold(read(&first), |best, choice| {
        best.or_else(|earlier| {
            read(choice).map_err(|later| match later.offset > earlier.offset {
                true => later,
                false => earlier,
            })
        })
    })
}

/// A `.vmtree` file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tree<'a> {
    /// Such as `VMAP_4.8`. A server reads only its own.
    pub magic: &'a str,
    /// How the map is stored.
    pub layout: Layout,
    /// Over the placements of all tiles, which it only numbers.
    pub hierarchy: Hierarchy,
    /// For a map that has no tiles: its building, then any doodads.
    pub placements: Vec<Placement<'a>>,
}

impl<'a> Tree<'a> {
    /// Reads and checks the whole file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (magic, mut cursor) = Cursor::open(bytes, "a vmap tree")?;
        let is_plain = !cursor.is_at("NODE");
        let is_tiled = !is_plain || cursor.read::<u8>()? != 0;
        cursor.enter("NODE")?;
        let mut tree = Self {
            magic,
            layout: Layout::Plain,
            hierarchy: Hierarchy::parse(&mut cursor, None)?,
            placements: Vec::new(),
        };
        if is_plain {
            cursor.enter("GOBJ")?;
            if !is_tiled {
                // cMaNGOS puts a number after each.
                tree.placements = first_sound(0, &[4], |&gap| to_the_end(cursor, gap))?;
            }
        } else if cursor.rest.is_empty() && !matches!(magic, "VMAP_4.8" | "VMAP_4.B") {
            tree.layout = Layout::Foldered;
        } else {
            tree.layout = Layout::Inheriting;
            cursor.enter("SIDX")?;
            let count: u32 = cursor.read()?;
            let words_each = if magic == "VMAP_4.8" { 2 } else { 1 };
            cursor.array::<u32>(u64::from(count) * words_each)?;
        }
        Ok(tree)
    }
}

fn to_the_end(mut cursor: Cursor<'_>, gap: u64) -> Result<Vec<Placement<'_>>> {
    let mut placements = Vec::new();
    while placements.is_empty() || !cursor.rest.is_empty() {
        placements.push(Placement::parse(&mut cursor, Layout::Plain)?);
        cursor.take(gap)?;
    }
    Ok(placements)
}

/// A `.vmtile` file. A placement that spans several tiles is in each of them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// Such as `VMAP_4.8`.
    pub magic: &'a str,
    /// How the map is stored.
    pub layout: Layout,
    /// In file order.
    pub placements: Vec<Placement<'a>>,
}

impl<'a> Tile<'a> {
    /// Reads and checks the whole file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (magic, mut cursor) = Cursor::open(bytes, "a vmap tile")?;
        let count: u32 = cursor.read()?;
        cursor.rest = cursor.rest.named("placements");
        let read = |&layout: &Layout| {
            let (mut cursor, mut placements) = (cursor, Vec::new());
            for _ in 0..count {
                placements.push(Placement::parse(&mut cursor, layout)?);
                if layout == Layout::Plain {
                    // Its number in the tree.
                    cursor.read::<u32>()?;
                }
            }
            cursor.finish()?;
            Ok(Self {
                magic,
                layout,
                placements,
            })
        };
        match magic {
            "VMAP_4.E" | "ARGUS_V1" => read(&Layout::Foldered),
            _ => first_sound(Layout::Plain, &[Layout::Inheriting, Layout::Foldered], read),
        }
    }
}

/// A `.vmtileidx` file, which numbers the placements of a [`Layout::Foldered`] tile.
pub(crate) fn check_slots(bytes: &[u8]) -> Result<()> {
    let (_, mut cursor) = Cursor::open(bytes, "a vmap tile's index")?;
    cursor.list::<u32>()?;
    cursor.finish()
}
