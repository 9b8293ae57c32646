//! Numbers, paths and places as people read them.

pub use phasescope_analysis::{counted, grouped};
use phasescope_core::Point;

/// The last part of a path with `/` separators.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// To the tenth of a yard.
pub fn coordinates(Point { x, y, z }: Point) -> String {
    format!("{x:.1} {y:.1} {z:.1}")
}

/// `a, b, c and 4 more`.
pub fn some_of(names: &[String]) -> String {
    match names {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] if names.len() <= 4 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} more", names[..3].join(", "), names.len() - 3),
    }
}
