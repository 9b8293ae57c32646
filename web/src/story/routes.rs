//! The Teleports tab: a graph of the maps that teleports join.

use phasescope_core::MapId;
use phasescope_engine::api::{MapNode, Routes};
use phasescope_engine::question;
use yew::prelude::*;

use super::graph::{Place, lay_out};
use crate::rich;
use crate::state::{App, use_answer, use_app, use_watch};
use crate::words::counted;

/// In pixels: a map's box, and the steps of the grid that the boxes stand on.
const BOX: [usize; 2] = [210, 20];
const GRID: [usize; 2] = [290, 25];

#[component]
pub fn Teleports() -> Html {
    let app = use_app();
    let world_version = *use_watch(&app.world_version);
    use_watch(&app.player_version);
    let here =
        Option::as_ref(&app.scene.get()).map_or(MapId(0), |scene| scene.view.player.location.map);
    let answer = use_answer(Some(question::Routes), world_version);
    match &answer.result {
        Some(Ok(routes)) if routes.routes.is_empty() => {
            html! { <p class="empty">{ "No teleports are loaded. Add the areatrigger_teleport table." }</p> }
        }
        Some(Ok(routes)) => graph(&app, routes, here),
        Some(Err(failure)) => html! { <p class="empty">{ &failure.message }</p> },
        None => Html::default(),
    }
}

fn graph(app: &App, routes: &Routes, here: MapId) -> Html {
    let places = lay_out(routes, here);
    let leads = |from: MapId, to: MapId| {
        routes
            .routes
            .iter()
            .any(|route| (route.from, route.to) == (Some(from), to))
    };
    let pairs = routes
        .routes
        .iter()
        .filter_map(|route| Some((route.from?, route.to)))
        .filter(|(from, to)| from != to);
    let edges = pairs.map(|(from, to)| edge(places[&from], places[&to], leads(to, from)));
    let node = |map: &MapNode| {
        let (column, row) = places[&map.id];
        let style = format!(
            "left: {}px; top: {}px; width: {}px; height: {}px",
            column * GRID[0],
            row * GRID[1],
            BOX[0],
            BOX[1]
        );
        let name = if map.name.is_empty() {
            "Map"
        } else {
            &map.name
        };
        html! {
            <li class={classes!("named", map.is_dungeon.then_some("dungeon"))} aria-current={(map.id == here).then_some("true")} {style}>
                { rich::link(app, map.id.into(), html! { name }) }<span class="id">{ map.id.0 }</span>
            </li>
        }
    };
    let mut maps: Vec<&MapNode> = routes.maps.iter().collect();
    maps.sort_by_key(|map| (places[&map.id].1, places[&map.id].0));
    let (columns, rows) = places
        .values()
        .fold((0, 0), |(columns, rows), &(column, row)| {
            (columns.max(column + 1), rows.max(row + 1))
        });
    let unplaced: usize = routes
        .routes
        .iter()
        .filter(|route| route.from.is_none())
        .map(|route| route.triggers.len())
        .sum();
    html! {
        <div class="scroll routes">
            <p class="id">
                { "Click a map for its teleports. A dashed line has no way back, and a rounded box is a dungeon." }
                if unplaced > 0 {
                    <span class="warn">{ format!(" No line is drawn for {} whose trigger is not loaded.", counted(unplaced, "teleport")) }</span>
                }
            </p>
            <div class="graph" style={format!("width: {}px; height: {}px", columns * GRID[0], rows * GRID[1])}>
                <svg aria-hidden="true">{ for edges }</svg>
                <ul aria-label="Maps">{ for maps.into_iter().map(node) }</ul>
            </div>
        </div>
    }
}

/// A curve between the facing sides of two boxes, or between the right sides of one column's.
fn edge(from: Place, to: Place, has_way_back: bool) -> Html {
    let end = |(column, row): Place, other: Place| {
        let (x, outward) = if column <= other.0 {
            (BOX[0], 1)
        } else {
            (0, -1)
        };
        (
            (column * GRID[0] + x) as i32,
            row * GRID[1] + BOX[1] / 2,
            outward,
        )
    };
    let ((x, y, leaving), (tip_x, tip_y, arriving)) = (end(from, to), end(to, from));
    let reach = (GRID[0] - BOX[0]) as i32 / 2;
    let curve = format!(
        "M{x} {y}C{} {y} {} {tip_y} {tip_x} {tip_y}",
        x + leaving * reach,
        tip_x + arriving * reach
    );
    let head = format!("M{tip_x} {tip_y}l{} -3.5v7z", arriving * 7);
    html! { <g class={(!has_way_back).then_some("one-way")}><path d={curve} /><path class="head" d={head} /></g> }
}
