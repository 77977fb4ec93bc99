//! Small choices, in `localStorage`. Where the browser denies that, nothing is remembered.

use std::collections::BTreeMap;

use gloo::utils::window;

pub fn get(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

/// Whether it is remembered.
pub fn set(key: &str, value: &str) -> bool {
    matches!(window().local_storage(), Ok(Some(storage)) if storage.set_item(key, value).is_ok())
}

pub fn remove(key: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        _ = storage.remove_item(key);
    }
}

/// The values by what follows `prefix` in their keys.
pub fn all_under(prefix: &str) -> BTreeMap<String, String> {
    let Ok(Some(storage)) = window().local_storage() else { return BTreeMap::new() };
    let keys =
        (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
    keys.filter_map(|key| Some((key.strip_prefix(prefix)?.into(), get(&key)?))).collect()
}
