//! What this crate works out once for a realm, and keeps with it.

use std::sync::OnceLock;

use phasescope_core::{MapId, Realm, SpellId};

use crate::lint::Vocabulary;
use crate::memo::Memo;
use crate::needs::Shortcuts;
use crate::sources::Parts;

/// Each part is built when it is first asked for.
#[derive(Default)]
pub(crate) struct Indexes {
    pub sources: Parts,
    pub shortcuts: OnceLock<Shortcuts>,
    pub vocabulary: OnceLock<Vocabulary>,
    /// The spells that `spell_area` or a quest casts anywhere.
    pub castable: OnceLock<Vec<SpellId>>,
    /// Whether rows that grant something may apply on a map.
    pub ruled_maps: Memo<MapId, bool>,
}

impl Indexes {
    pub fn of(realm: &Realm) -> &Self {
        realm.attachment()
    }
}
