//! What stands on a tile: models and buildings.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::placement::{BuildingPlacement, ModelPlacement};
use crate::region::Region;
use crate::{Array, Result, chunk};

/// The placements of a monolithic ADT or of an `_obj0` file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Objects<'a> {
    /// M2 files, often named `.mdx`.
    pub model_paths: Vec<Cow<'a, str>>,
    /// Each names one of [`model_paths`](Self::model_paths).
    pub models: Array<'a, ModelPlacement>,
    /// WMO root files.
    pub building_paths: Vec<Cow<'a, str>>,
    /// Each names one of [`building_paths`](Self::building_paths).
    pub buildings: Array<'a, BuildingPlacement>,
}

impl<'a> Objects<'a> {
    /// Reads and checks every placement.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let tags = [b"MMDX", b"MMID", b"MDDF", b"MWMO", b"MWID", b"MODF"];
        let [mmdx, mmid, mddf, mwmo, mwid, modf] =
            chunk::bodies(super::open(bytes)?, tags)?.map(Option::unwrap_or_default);
        let objects = Self {
            model_paths: paths(mmdx, mmid)?,
            models: mddf.values(),
            building_paths: paths(mwmo, mwid)?,
            buildings: modf.values(),
        };
        for placement in objects.models.iter() {
            mddf.check_index("model", placement.model, objects.model_paths.len())?;
        }
        for placement in objects.buildings.iter() {
            modf.check_index("building", placement.building, objects.building_paths.len())?;
        }
        Ok(objects)
    }
}

fn paths<'a>(names: Region<'a>, offsets: Region<'a>) -> Result<Vec<Cow<'a, str>>> {
    let offsets = offsets.limited::<u32>("names", 65_536)?.iter();
    offsets.map(|offset| names.name(offset.into())).collect()
}
