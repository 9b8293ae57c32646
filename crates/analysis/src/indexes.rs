//! What this crate works out once for a realm, and keeps with it.

use std::sync::OnceLock;

use phasescope_core::Realm;

use crate::lint::Vocabulary;
use crate::needs::Shortcuts;
use crate::sources::Parts;

/// Each part is built when it is first asked for.
#[derive(Default)]
pub(crate) struct Indexes {
    pub sources: Parts,
    pub shortcuts: OnceLock<Shortcuts>,
    pub vocabulary: OnceLock<Vocabulary>,
}

impl Indexes {
    pub fn of(realm: &Realm) -> &Self {
        realm.attachment()
    }
}
