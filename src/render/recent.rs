//! What is kept from one picture to the next, for as long as it is used.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

/// A map that drops what the last few pictures have not asked for.
pub(super) struct Recent<K, V> {
    /// With the number of pictures that have ended since each was used.
    entries: HashMap<K, (V, u32)>,
    most_idle_pictures: u32,
}

impl<K: Eq + Hash, V> Recent<K, V> {
    /// For uploads, which cost much to make again.
    pub fn patient() -> Self {
        Self { entries: HashMap::new(), most_idle_pictures: 4 }
    }

    /// For large textures. It still holds those of two views that are drawn in turn.
    pub fn brief() -> Self {
        Self { entries: HashMap::new(), most_idle_pictures: 2 }
    }

    /// It does not count as a use.
    pub fn get(&self, key: &K) -> Option<&V> {
        self.entries.get(key).map(|(value, _)| value)
    }

    pub fn get_or_make(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (value, idle_pictures) = self.entries.entry(key).or_insert_with(|| (make(), 0));
        *idle_pictures = 0;
        value
    }

    pub fn get_or_try(&mut self, key: K, make: impl FnOnce() -> crate::Result<V>) -> crate::Result<&mut V> {
        let (value, idle_pictures) = match self.entries.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert((make()?, 0)),
        };
        *idle_pictures = 0;
        Ok(value)
    }

    pub fn end_picture(&mut self) {
        self.entries.retain(|_, (_, idle_pictures)| {
            *idle_pictures += 1;
            *idle_pictures <= self.most_idle_pictures
        });
    }
}
