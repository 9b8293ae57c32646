//! Which of several places is the nearest.

use phasescope_core::Location;

/// A sort key: places on the same map first, then by whole yards.
pub fn remoteness(from: Location, to: Location) -> (bool, u32) {
    (to.map != from.map, to.point.distance(from.point) as u32)
}
