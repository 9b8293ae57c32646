//! Takes a player to a spawn without being carried off by a teleport.

use phasescope_core::{Command, Event, Location, Point, Session};

/// How far from the spot other places to stand are tried, in yards.
const DISTANCES: [f32; 4] = [3.0, 8.0, 16.0, 32.0];

/// The commands that put the player at `to` or, where a teleport fires there, close by in the same
/// area; and the player after them. With `loads_map` they start with `map`. `None` off the map.
pub(crate) fn approach(
    session: &Session,
    to: Location,
    loads_map: bool,
) -> Option<(Vec<Command>, Session)> {
    let arrive = |commands: Vec<Command>, point: Point| {
        let mut there = session.fork();
        let mut events = Vec::new();
        for command in &commands {
            events = there.run(command).ok()?;
        }
        let carries_off =
            |event: &Event| matches!(event, Event::Teleport { .. } | Event::Moved { .. });
        // Not by height, since a terrain swap lifts or lowers the player with the ground.
        let is_there = there.player().map == to.map
            && there.location().point.horizontal_distance(point) == 0.0;
        (is_there && !events.iter().any(carries_off)).then_some((commands, there))
    };
    let go = Command::Go(to.point.into());
    let plain = match () {
        () if loads_map => arrive(vec![Command::Map(to.map), go], to.point),
        () if session.player().map == to.map => arrive(vec![go], to.point),
        () => None,
    };
    let exact = || arrive(vec![Command::GoTo(to)], to.point);
    let nearby = || {
        let area = session.visiting(to).player().area;
        let offsets = DISTANCES
            .into_iter()
            .flat_map(|far| [(far, 0.0), (-far, 0.0), (0.0, far), (0.0, -far)]);
        let points = offsets.map(|(x, y)| Point::new(to.point.x + x, to.point.y + y, to.point.z));
        let mut places =
            points.filter_map(|point| arrive(vec![Command::GoTo(Location { point, ..to })], point));
        // Without terrain, only the spawn's own row knows the area.
        let (mut commands, mut there) =
            places.find(|(_, there)| [area, None].contains(&there.player().area))?;
        if let Some(area) = area
            && there.player().area.is_none()
        {
            commands.push(Command::Area(area));
            there.run(&Command::Area(area)).ok()?;
        }
        Some((commands, there))
    };
    plain.or_else(exact).or_else(nearby)
}
