//! Draws meshes and markers with wgpu.
//!
//! Internal to Phasescope: its interface may change in any release.
