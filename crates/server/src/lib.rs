//! Hosts the viewer and sessions over HTTP and WebSocket.
//!
//! Internal to Phasescope: its interface may change in any release.
