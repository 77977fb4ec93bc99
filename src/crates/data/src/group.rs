//! Grouping.

use std::hash::Hash;

use indexmap::IndexMap;

/// The items that share each key, with the keys in the order in which they first appear.
pub fn group_by<K: Hash + Eq, T>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key_of(&item)).or_default().push(item));
    groups
}
