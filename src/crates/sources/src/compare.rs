//! Lays the series of an earlier range over those of a chart.

use lookout_data::{Column, ColumnKind, Millis, PanelData};

/// Moves the earlier series forward by `length`, and cuts them to the chart. `notes` are theirs.
pub(crate) fn overlay_earlier(data: &mut PanelData, length: Millis, notes: Vec<String>) {
    let first =
        data.frames.iter().filter_map(|series| series.times().first().copied()).reduce(f64::min);
    let start = data.span.map(|(from, _)| from).or(first).unwrap_or(f64::MIN);
    for series in &mut data.earlier {
        let times: Vec<f64> = series.times().iter().map(|time| time + length as f64).collect();
        if let Some(clock) =
            series.columns.iter_mut().find(|column| column.kind == ColumnKind::Time)
        {
            *clock = Column::of_times(times.as_slice().into());
        }
        series.retain_rows(&|row| times.get(row).is_some_and(|time| *time >= start));
    }
    data.earlier.retain(|series| series.rows() > 0);
    if !data.earlier.is_empty() {
        let own = Vec::from_iter(notes.into_iter().filter(|note| !data.notes.contains(note)));
        data.notes.extend(own.iter().map(|note| format!("In the earlier range: {note}")));
    } else if !data.is_empty() {
        data.notes.push("There is no data from the earlier range to compare with.".into());
    }
}
