//! Names for series that have no legend.

use super::column::Column;
use crate::labels::{Labels, METRIC_NAME};

/// Gives each series that has labels and no name its first name, and the labels that tell it from
/// the others. Where all have only one label, its value is enough.
pub fn name_by_labels(mut series: Vec<&mut Column>) {
    let all: Vec<Labels> = series.iter().map(|column| column.labels.clone()).collect();
    let mut keys = all.iter().flat_map(Labels::iter).map(|(key, _)| key);
    let only_key = keys.next().filter(|first| keys.all(|key| key == *first));
    let is_shared = |(key, value): &(&str, &str)| all.iter().all(|it| it.get(key) == Some(value));
    let shared = Vec::from_iter(all.first().into_iter().flat_map(Labels::iter).filter(is_shared));
    for column in series.iter_mut().filter(|it| it.name.is_empty() && !it.labels.is_empty()) {
        let own = column.labels.iter().filter(|label| label.0 != METRIC_NAME);
        let own = own.filter(|label| all.len() == 1 || !shared.contains(label));
        let pairs = Vec::from_iter(own.map(|(key, value)| format!("{key}=\"{value}\"")));
        let labels = match only_key.and_then(|key| column.labels.get(key)) {
            Some(value) if only_key != Some(METRIC_NAME) => value.into(),
            _ if pairs.is_empty() => String::new(),
            _ => format!("{{{}}}", pairs.join(", ")),
        };
        column.name = match column.first_name() {
            Column::VALUE if !labels.is_empty() => labels,
            first => format!("{first} {labels}").trim_end().into(),
        };
    }
}
