//! Tells a creature's own name from that of its kind, by how the database uses its words.

use std::collections::{BTreeSet, HashMap};

use phasescope_core::{Realm, SpawnKind};

use crate::indexes::Indexes;

/// Among fewer names than this, every word is rare.
const FEWEST_NAMES: usize = 1000;
/// A word that ends in another of so many letters is a compound, such as "Bearhandler".
const STEM: usize = 6;

/// In how many names each word stands.
pub(crate) struct Vocabulary {
    names: usize,
    words: HashMap<String, usize>,
}

/// Whether a name ends in a word that no other has, or has one before "the": "Overseer Faedris".
pub(super) fn is_proper_name(realm: &Realm, name: &str) -> bool {
    let vocabulary = Indexes::of(realm)
        .vocabulary
        .get_or_init(|| Vocabulary::new(realm));
    let own: Vec<String> = words(name).take_while(|word| word != "the").collect();
    let Some(word) = own.last().filter(|_| vocabulary.names >= FEWEST_NAMES) else {
        return false;
    };
    let mut endings = word.char_indices().skip(1).map(|(at, _)| &word[at..]);
    vocabulary.words.get(word) == Some(&1)
        && !endings
            .any(|ending| ending.chars().count() >= STEM && vocabulary.words.contains_key(ending))
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split_whitespace().map(str::to_lowercase)
}

impl Vocabulary {
    fn new(realm: &Realm) -> Self {
        let creatures = realm
            .world()
            .templates
            .iter()
            .filter(|(id, _)| id.kind == SpawnKind::Creature);
        // A heroic entry is the same name with a number after it.
        let names: BTreeSet<&str> = creatures
            .filter_map(|(_, row)| row.name.split(" (").next())
            .collect();
        let mut counts = HashMap::new();
        for word in names.iter().flat_map(|name| words(name)) {
            *counts.entry(word).or_default() += 1;
        }
        Self {
            names: names.len(),
            words: counts,
        }
    }
}
