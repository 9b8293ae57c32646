//! What Phasescope's own crates need beyond the library's interface. Anything here, and any method
//! marked `#[doc(hidden)]`, may change in any release.

pub use crate::behaviour::*;
pub use crate::world::code::{
    CallKind, CallTarget, CodeCall, CodeId, CodeIndex, CodeSite, CodeTables,
};
