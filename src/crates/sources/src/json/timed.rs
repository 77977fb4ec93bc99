//! Records that have times of their own.

use indexmap::IndexSet;
use lookout_data::{Column, ColumnKind, Frame, Millis, Reducer, Role, Times, Value};

use super::{
    options::{Cut, ReadOptions},
    records::Records,
    roles::{Roles, label_hint, series_field},
    rows,
};

pub(super) const DAY: f64 = 86_400_000.0;

pub(super) enum Timed {
    /// To be put in the order of their times.
    Points(Frame),
    /// To be reduced as they are. Their times do not matter, and so need not be readable.
    Rows(Frame),
}

impl Timed {
    pub fn of(
        records: &Records,
        mut roles: Roles,
        options: ReadOptions,
        notes: &mut IndexSet<String>,
    ) -> Self {
        let ReadOptions { selection, reducer, has_time_axis, cut, offset, .. } = options;
        if roles.label.is_none() && (reducer.is_last() || has_time_axis) {
            roles.label = series_field(records, &roles);
            notes.extend(label_hint(records).filter(|_| roles.label.is_none()));
        }
        let mut frame = rows::values(records, &roles, reducer);
        let written = records.column(roles.time.as_deref().unwrap_or_default());
        if cut.is_none() && reducer.counts() {
            return Self::Rows(frame);
        }
        let Times { column: mut times, note } =
            Times::read(&written, selection.time_format.as_ref(), offset);
        if note.is_some() && cut.is_none() && !has_time_axis {
            if !reducer.depends_on_order() {
                return Self::Rows(frame);
            }
            // Whichever times they are, a larger number is a later one.
            if written.numbers().count() == written.len() {
                frame.pick_rows(&written.order(false));
                return Self::Points(frame);
            }
        }
        notes.extend(note);
        times.rename(Column::TIME.into());
        frame.columns.insert(0, times);
        keep_within(&mut frame, options, notes);
        if reducer.counts() || (frame.rows() == 0 && reducer == Reducer::Sum) {
            frame.columns.remove(0);
            return Self::Rows(frame);
        }
        notes.extend(shared_times_note(&frame, options));
        Self::Points(frame)
    }
}

/// Leaves out the rows without a time, and those outside the options's cut.
pub(super) fn keep_within(frame: &mut Frame, options: ReadOptions, notes: &mut IndexSet<String>) {
    let Some(clock) = frame.of_kind(ColumnKind::Time).next().cloned() else { return };
    let [first, last] = [Reducer::Min, Reducer::Max].map(|end| end.apply(&clock).number());
    let (from, to) = match options.cut {
        Some(Cut::Between(from, to)) => (from, to),
        Some(Cut::EarlierBy(length)) => (f64::MIN, last.unwrap_or_default() - length as f64),
        None => (f64::MIN, f64::MAX),
    };
    let times = clock.samples();
    // A day is within a range that starts on it.
    let from = if clock.is_date { from - DAY + 1.0 } else { from };
    frame.retain_rows(&|row| (from..=to).contains(&times[row]));
    if let (0, Some((first, last))) = (frame.rows(), first.zip(last)) {
        let [first, last] =
            [first, last].map(|time| clock.time_text(time as Millis, options.offset));
        notes.insert(format!("No record lies in this time range. Theirs is {first} to {last}."));
    }
}

/// Where it leaves open which of two values is the later.
fn shared_times_note(frame: &Frame, options: ReadOptions) -> Option<String> {
    let (times, label) = (frame.times(), frame.with_role(Role::Label));
    let end = times.iter().copied().fold(f64::MIN, f64::max);
    let matters = |row: &usize| match options.reducer {
        _ if options.has_time_axis => true,
        reducer if reducer.is_last() => times[*row] == end,
        reducer => reducer.depends_on_order(),
    };
    let key = |row: usize| {
        (times[row].to_bits(), label.map_or(Value::Missing, |label| label.get(row)).to_string())
    };
    let mut seen = IndexSet::new();
    let is_shared = (0..times.len()).filter(matters).any(|row| !seen.insert(key(row)));
    is_shared.then(|| "Some points share a time; set \"label\" to tell their series apart.".into())
}
