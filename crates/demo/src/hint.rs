//! What a first visitor is invited to try.

/// The first quest of the story. Rewarding it brings raiders to the village.
pub const QUEST: u32 = 9001;
pub const QUEST_TITLE: &str = "Sails on the Horizon";
/// The island.
pub const MAP: u32 = 900;
/// Where new characters stand: on the quay, facing south to the village.
pub const START: [f32; 3] = [340.0, 268.0, 4.0];
/// A point on the ground inside the dungeon's portal, straight up the road from [`START`].
pub const PORTAL: [f32; 3] = [240.0, 268.0, 13.0];
pub const PORTAL_TRIGGER: u32 = 9001;
/// Where the portal leads.
pub const DUNGEON_MAP: u32 = 902;

/// A camera that follows the player.
pub struct View {
    /// Radians from north towards west.
    pub yaw: f32,
    /// Radians above the horizontal.
    pub pitch: f32,
    /// Yards behind the player.
    pub distance: f32,
}

/// From over the bay, with the quay, the village and the hills in sight. It looks straight up the
/// road, since the player walks where the camera looks.
pub const VIEW: View = View {
    yaw: std::f32::consts::PI,
    pitch: -0.25,
    distance: 84.0,
};
