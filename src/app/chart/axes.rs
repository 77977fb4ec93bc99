//! The labels of a chart's vertical axes.

use lookout_data::{Style, Tick, within_budget};

const PIXELS_PER_CHARACTER: f64 = 6.6;
const LONGEST_LANE_NAME: usize = 24;

/// One for each tick. The error is the refusal of a mapping's regular expression.
pub fn tick_labels(style: &Style, ticks: &[Tick]) -> Result<Vec<Option<String>>, String> {
    let values = ticks.iter().filter(|tick| tick.is_labelled).map(|tick| tick.value);
    let unit = style.unit.clone().unwrap_or_default();
    let mut labels = unit.format_ticks(&values.collect::<Vec<_>>(), None).into_iter();
    let label = |tick: &Tick| {
        let plain = tick.is_labelled.then(|| labels.next())??;
        Some(style.mapping(&tick.value.into()).and_then(|to| to.text.clone()).unwrap_or(plain))
    };
    within_budget(|| ticks.iter().map(label).collect())
}

pub fn lane_label(name: Option<&String>) -> String {
    let name = name.map_or("", String::as_str);
    let end = name.char_indices().nth(LONGEST_LANE_NAME);
    end.map_or_else(|| name.into(), |(end, _)| format!("{}…", &name[..end]))
}

/// In pixels.
pub fn width(labels: impl Iterator<Item = String>) -> f64 {
    labels.map(|label| label.chars().count()).max().unwrap_or(0) as f64 * PIXELS_PER_CHARACTER
        + 14.0
}
