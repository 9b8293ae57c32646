//! Plain data for drawing: vertex buffers, textures and portals.
//!
//! Internal to Phasescope: its interface may change in any release.
