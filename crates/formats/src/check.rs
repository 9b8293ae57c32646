//! Reads a whole file of any known format, to find its faults and the files that it needs.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::path::without_extension;
use crate::{Result, adt, blp, db2, dbc, m2, server_map, vmap, wdl, wdt, wmo};

/// What [`check`] found in a file that can be read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The in-game paths of the files that it needs, sorted, each once.
    pub references: Vec<String>,
    /// Faults that do not keep it from being used.
    pub warnings: Vec<String>,
}

type Checker = fn(&str, &[u8], &mut Report) -> Result<()>;

/// Whether [`check`] knows files of this name.
pub fn is_checked(path: &str) -> bool {
    checker(path).is_some()
}

/// Reads all of a file, as the format that its name gives. `None` for a name of no known format.
pub fn check(path: &str, bytes: &[u8]) -> Option<Result<Report>> {
    let mut report = Report::default();
    let checked = checker(path)?(path, bytes, &mut report);
    report.references.retain(|path| !path.is_empty());
    report.references.sort();
    report.references.dedup();
    Some(checked.map(|()| report))
}

fn checker(path: &str) -> Option<Checker> {
    let path = path.to_ascii_lowercase();
    let (stem, extension) = path.rsplit_once('.')?;
    let suffix = stem.rsplit_once('_').map_or("", |(_, suffix)| suffix);
    Some(match (suffix, extension) {
        // These hold other things under a known extension, and come with clients after 4.3.4.
        ("lod", "adt") | ("occ" | "lgt" | "fogs" | "mpv", "wdt") => return None,
        ("tex0" | "tex1", "adt") => tile_textures,
        ("obj0" | "obj1", "adt") => tile_objects,
        (_, "adt") => tile,
        (_, "blp") => |_, bytes, _| blp::Blp::parse(bytes).map(drop),
        // Clients from 4.0 to 7.3 have other tables by this extension.
        (_, "db2") if db2::table_hash(stem.rsplit(['/', '\\']).next()?).is_some() => {
            |_, bytes, _| db2::Db2::parse(bytes)?.columns().map(drop)
        }
        (_, "dbc") => table,
        // See `vmap::Placement::model_file`.
        (_, "m2") if stem.rsplit(['/', '\\']).nth(1) == Some("vmaps") => vmap_model,
        (_, "m2") => model,
        (_, "map") => |_, bytes, _| server_map::ServerMap::parse(bytes).map(drop),
        (_, "skin") => |_, bytes, _| m2::Skin::parse(bytes).map(drop),
        (_, "vmo") => vmap_model,
        (_, "vmtile") => vmap_tile,
        (_, "vmtileidx") => |_, bytes, _| vmap::check_slots(bytes),
        (_, "vmtree") => vmap_tree,
        (_, "wdl") => |_, bytes, _| wdl::Wdl::parse(bytes).map(drop),
        (_, "wdt") => map_index,
        (_, "wmo") => building,
        _ => return None,
    })
}

fn table(path: &str, bytes: &[u8], _: &mut Report) -> Result<()> {
    // Every client has a few tables of no bytes at all, such as CharVariations.dbc.
    if bytes.is_empty() && dbc::schema_for(path).is_none() {
        return Ok(());
    }
    let table = dbc::Dbc::parse(bytes)?;
    dbc::schema_for(path).map_or(Ok(()), |schema| schema.newest_fitting(&table).map(drop))
}

fn map_index(path: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    let index = wdt::Wdt::parse(bytes)?;
    let stem = without_extension(path);
    let tiles = index
        .tiles()
        .map(|(row, column)| format!("{stem}_{column}_{row}.adt"));
    match index.global_building() {
        Some((building, _)) => report.references.push(building.into()),
        None => report.references.extend(tiles),
    }
    Ok(())
}

fn tile(path: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    let terrain = adt::Terrain::parse(bytes)?;
    terrain.liquids()?;
    if terrain.is_split() {
        report
            .references
            .extend([adt::textures_path(path), adt::objects_path(path)]);
        return Ok(());
    }
    tile_textures(path, bytes, report)?;
    tile_objects(path, bytes, report)
}

fn tile_textures(_: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    let textures = adt::Textures::parse(bytes)?;
    for chunk in textures.chunks() {
        for mask in chunk
            .layers()
            .filter_map(|layer| layer.mask)
            .chain(chunk.shadow())
        {
            mask.decode(true)?;
        }
    }
    report
        .references
        .extend(textures.paths().iter().map(ToString::to_string));
    Ok(())
}

fn tile_objects(_: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    let objects = adt::Objects::parse(bytes)?;
    let models = objects.model_paths.iter().map(|name| m2::model_path(name));
    let buildings = objects.building_paths.iter().map(ToString::to_string);
    report.references.extend(models.chain(buildings));
    Ok(())
}

fn building(path: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    if wmo::is_group(bytes) {
        return wmo::Group::parse(bytes).map(drop);
    }
    let root = wmo::Root::parse(bytes)?;
    let groups = (0..root.header.group_count as usize).map(|group| wmo::group_path(path, group));
    let textures = root
        .materials
        .iter()
        .flat_map(|material| root.textures(&material));
    report
        .references
        .extend(groups.chain(textures.flatten().map(String::from)));
    let mut nameless = 0;
    for doodad in root.doodads.iter() {
        match root.model_path(&doodad) {
            Some(name) => report.references.push(m2::model_path(&name)),
            None => nameless += 1,
        }
    }
    if nameless > 0 {
        report
            .warnings
            .push(format!("doodads that name no model: {nameless}"));
    }
    Ok(())
}

fn model(path: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    let model = m2::Model::parse(bytes)?;
    let textures = model
        .textures
        .iter()
        .map(|texture| texture.path.to_string());
    report.references.extend(textures);
    report
        .references
        .extend(model.needs_skin_file().then(|| m2::skin_path(path)));
    Ok(())
}

fn vmap_model(_: &str, bytes: &[u8], _: &mut Report) -> Result<()> {
    vmap::Model::parse(bytes).map(drop)
}

fn vmap_tile(_: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    report.references = vmap_paths(&vmap::Tile::parse(bytes)?.placements);
    Ok(())
}

fn vmap_tree(_: &str, bytes: &[u8], report: &mut Report) -> Result<()> {
    report.references = vmap_paths(&vmap::Tree::parse(bytes)?.placements);
    Ok(())
}

fn vmap_paths(placements: &[vmap::Placement<'_>]) -> Vec<String> {
    let path = |placement: &vmap::Placement<'_>| format!("vmaps/{}", placement.model_file());
    placements.iter().map(path).collect()
}
