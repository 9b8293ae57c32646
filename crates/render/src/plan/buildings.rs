//! Buildings, with the liquids and furniture of the groups that can be seen.

use phasescope_mesh::{Doodad, IndoorLight};

use super::batch::sphere;
use super::{Instance, Look, Plan, portals};
use crate::store::{Furniture, Resident, Store};
use crate::surroundings::Site;

/// Furniture is asked for as if it were this large, since its size is unknown until it is loaded.
const FURNITURE_RADIUS: f32 = 2.0;

impl Plan {
    pub(super) fn add_buildings(&mut self, store: &mut Store) {
        let sites = std::mem::take(&mut self.surroundings.sites);
        for site in &sites {
            if self.lens.frustum.sees(site.bounds) {
                self.add_building(store, site);
            }
        }
        self.surroundings.sites = sites;
    }

    fn add_building(&mut self, store: &mut Store, site: &Site) {
        let structure = &site.structure;
        let shown = portals::visible_groups(site, &self.lens, self.view.layers.portal_culling);
        let instance = Instance::new(&self.lens, site.world_from_building);
        for (section, _) in structure
            .sections
            .iter()
            .zip(&shown)
            .filter(|(_, shown)| **shown)
        {
            self.groups_drawn += 1;
            self.pools
                .extend(section.pool.clone().map(|pool| (pool, instance)));
        }
        if self.view.layers.doodads {
            for furniture in &structure.furniture {
                self.add_furniture(store, site, furniture, &shown);
            }
        }
        if let Some(mesh) = &structure.mesh {
            self.batches
                .of(mesh, Look::Solid, Some(shown.into()))
                .push(instance);
        }
    }

    fn add_furniture(
        &mut self,
        store: &mut Store,
        site: &Site,
        furniture: &Furniture,
        shown: &[bool],
    ) {
        let lens = &self.lens;
        let is_present = |(doodad, groups): &&(Doodad, Vec<usize>)| {
            // An outdoor group can be out of the picture while its lamp or sign reaches into it.
            let is_seen =
                |&group: &usize| shown[group] || site.structure.sections[group].room.is_none();
            (doodad.set == 0 || doodad.set == site.doodad_set)
                && (groups.is_empty() || groups.iter().any(is_seen))
        };
        let present = furniture.doodads.iter().filter(is_present);
        let placed = present.map(|(one, _)| {
            (
                site.world_from_building * one.building_from_model,
                one.light,
            )
        });
        let Resident::Model(mesh) = store.peek(&furniture.model).clone() else {
            let places = placed.map(|(world_from_model, _)| world_from_model.w_axis.truncate());
            let near = places.filter(|&place| lens.resolves(place, FURNITURE_RADIUS));
            if let Some(nearest) = near.map(|place| lens.distance_to(place)).reduce(f32::min) {
                store.want(&furniture.model, nearest);
            }
            return;
        };
        store.want(&furniture.model, 0.0);
        for (world_from_model, light) in placed {
            let (centre, radius) = sphere(mesh.bounds, &world_from_model);
            if lens.shows(centre, radius) {
                let instance = Instance::new(lens, world_from_model);
                let lit = light.map_or(instance, |light| {
                    let towards_light = site
                        .world_from_building
                        .transform_vector3(light.towards_light);
                    instance.indoors(IndoorLight {
                        towards_light,
                        ..light
                    })
                });
                self.batches.add(&mesh, Look::Solid, lit);
            }
        }
    }
}
