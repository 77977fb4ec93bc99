//! From a reply and its history to the frames of one query of a panel.

use indexmap::IndexSet;
use lookout_dashboard::{Content, Lookup, PanelKind};
use lookout_data::{
    Column, Coverage, Duration, Edge, Frame, Millis, Offset, PanelData, Reducer, Role, Times,
    Transform, Window,
};

use super::{
    document::{Document, Tracked},
    options::{Cut, ReadOptions},
    readings::{MAX_SERIES, Readings},
    records::Records,
    roles::{Roles, Wanted},
    rows,
    select::Found,
    timed::{DAY, keep_within},
};
use crate::source_type::{PanelRange, ReadError};

/// A history that has just begun still gets an axis this long.
const SHORTEST_SPAN: Millis = 30_000;
/// A value that is younger passes for the current one.
const CURRENT_FOR: f64 = 300_000.0;

pub struct PanelQuery<'a> {
    pub content: &'a Content,
    pub lookup: &'a Lookup,
    pub range: PanelRange,
    pub offset: Offset<'a>,
}

impl PanelQuery<'_> {
    pub fn read(&self, document: &Document) -> Result<PanelData, ReadError> {
        let (content, selection) = (self.content, &self.lookup.selection);
        let select = &selection.select;
        let found = document.find(selection).map_err(ReadError::Refused)?;
        if let Some(message) = document.error_for(selection, content.reducer) {
            return Err(ReadError::Lost(message));
        }
        let absence = select.absence(document.first_page(), found.is_empty());
        let unmatched = format!("The selector {} matches nothing in the reply.", select.text());
        if let Some(absence) = absence.as_ref().filter(|absence| absence.is_fatal) {
            let message = format!("{unmatched} {}", absence.message);
            return match select.is_singular() {
                true => Err(ReadError::Lost(document.after_notes(message))),
                false => Ok(PanelData { notes: vec![message], ..PanelData::default() }),
            };
        }
        let named = self.named_fields();
        let records = || rows::all_records(&found, selection);
        let mut data = if content.shows_rows() {
            self.table(&records(), &named, document)?
        } else if self.transforms_rows(&found, &named) {
            self.rows(&records(), &found.name(), &named, document)?
        } else {
            self.readings(&found, document)?
        };
        let is_unmatched = found.is_empty() && data.is_empty() && data.notes.is_empty();
        data.notes.extend(document.paging_note(selection, content.reducer));
        data.notes.extend(is_unmatched.then_some(unmatched));
        data.notes.extend(absence.map(|absence| absence.message));
        Ok(data)
    }

    /// The fields that the panel speaks of outside its query.
    fn named_fields(&self) -> Vec<&str> {
        let Content { transforms, category, sort, .. } = self.content;
        let others = category.iter().chain(sort.iter().map(|sort| &sort.column));
        transforms
            .iter()
            .flat_map(Transform::needed_columns)
            .chain(others)
            .map(String::as_str)
            .collect()
    }

    /// Whether the transformations are about the records of a list. If not, they are about series.
    fn transforms_rows(&self, found: &Found, named: &[&str]) -> bool {
        let transforms = &self.content.transforms;
        if transforms.is_empty() {
            return false;
        }
        let selection = &self.lookup.selection;
        let records = match found.single() {
            Some(json) => Records::of(json, selection.time.as_deref()),
            None => Some(found.records(true)),
        };
        records.is_some_and(|records| {
            let is_untimed = || Roles::time(&records, selection, None).is_none();
            named.iter().any(|field| records.has(field))
                || (transforms.iter().any(Transform::works_on_rows)
                    && (self.content.reducer.counts() || is_untimed()))
        })
    }

    fn options(&self, document: &Document) -> ReadOptions<'_> {
        let PanelRange { window, is_asked_for, compared_by } = self.range;
        let (from, to) = window.at(document.history.until);
        let cut = match compared_by {
            _ if self.lookup.holds_range() => None,
            _ if is_asked_for => Some(Cut::Between(from as f64, to as f64)),
            0 => None,
            length => Some(Cut::EarlierBy(length)),
        };
        let Tracked { reducer, shows_states, shows_parts, .. } =
            Tracked::new(self.content, &self.lookup.selection);
        ReadOptions {
            selection: &self.lookup.selection,
            reducer,
            shows_states,
            shows_parts,
            looks_back: self.content.needs_history(),
            has_time_axis: self.content.kind.has_time_axis(),
            cut,
            offset: self.offset,
        }
    }

    /// Whether the range has ended before the reply came, and the server knew nothing of it.
    fn is_past(&self, document: &Document) -> bool {
        let has_ended = match self.range.window.to {
            Edge::Ago(age) => age > 0,
            Edge::At(end) => end < document.history.until,
        };
        has_ended && !self.lookup.holds_range()
    }

    /// For data that is the same whatever the range.
    fn as_present(&self, mut data: PanelData, document: &Document) -> Result<PanelData, ReadError> {
        if self.content.time_shift != 0 && !self.lookup.holds_range() {
            return Err(ReadError::Refused(
                "time_shift cannot look back on these rows: only the latest are known. \
                 Put $__from and $__to into the path, or take time_shift out."
                    .into(),
            ));
        }
        if self.range.compared_by != 0 && !self.lookup.holds_range() {
            return Ok(PanelData::default());
        }
        if self.is_past(document) {
            data.notes.push("This is the latest reply, and not that of the time range.".into());
        }
        Ok(data)
    }

    fn table(
        &self,
        records: &Records,
        named: &[&str],
        document: &Document,
    ) -> Result<PanelData, ReadError> {
        let selection = &self.lookup.selection;
        let mut data = rows::table(records, selection, named, self.offset);
        rows::note_absent_fields(records, selection, &mut data.notes);
        if !matches!(self.content.kind, PanelKind::Table | PanelKind::Logs) {
            rows::assign_roles(&mut data.frames[0], records, selection, self.offset);
        }
        let Content { kind, reducer, transforms, .. } = self.content;
        if *kind == PanelKind::BarChart
            && selection.label.is_some()
            && *reducer != Reducer::Last
            && transforms.is_empty()
        {
            data.frames = vec![rows::by_label(records, selection, *reducer)];
        }
        self.as_present(data, document)
    }

    /// `list` is what the selector calls the rows.
    fn rows(
        &self,
        records: &Records,
        list: &str,
        named: &[&str],
        document: &Document,
    ) -> Result<PanelData, ReadError> {
        let options @ ReadOptions { selection, reducer, .. } = self.options(document);
        let wanted = if options.shows_states { Wanted::States } else { Wanted::Numbers };
        let roles = Roles::of(records, selection, selection.value.as_deref(), wanted);
        let mut frame = rows::values(records, &roles, reducer);
        let (mut data, mut notes) = (PanelData::default(), IndexSet::new());
        rows::note_absent_fields(records, selection, &mut data.notes);
        let needs_times =
            options.has_time_axis || reducer.depends_on_order() || options.cut.is_some();
        if let Some(time) = roles.time.as_ref().filter(|_| needs_times) {
            let Times { column, note } =
                Times::read(&records.column(time), selection.time_format.as_ref(), self.offset);
            notes.extend(note);
            let mut times = column.with_role(Role::Ignored);
            if !named.contains(&time.as_str()) {
                times.rename(Column::TIME.into());
            }
            frame.columns.insert(0, times);
        }
        if records.are_single_values() && named.contains(&list) {
            frame.values_mut().rename(list.into());
        }
        rows::add_other_fields(&mut frame, records, &roles, named);
        keep_within(&mut frame, options, &mut notes);
        data.notes.extend(notes);
        data.coverage = self.coverage(roles.time.is_some());
        let is_timed = frame.time_column().is_some();
        data.frames.push(frame);
        if is_timed {
            Ok(self.with_own_times(data, document))
        } else {
            self.as_present(data, document)
        }
    }

    fn readings(&self, found: &Found, document: &Document) -> Result<PanelData, ReadError> {
        let (content, until) = (self.content, document.history.until);
        let options = self.options(document);
        let mut readings = Readings::of(found, options);
        let is_cut = readings.has_timed_records && options.cut.is_some();
        let notes = std::mem::take(&mut readings.notes).into_iter().collect();
        let mut data = PanelData {
            frames: std::mem::take(&mut readings.series),
            notes,
            coverage: self.coverage(readings.has_timed_records),
            ..PanelData::default()
        };
        data.note_left_out(readings.left_out, MAX_SERIES);
        let has_own_times = is_cut || readings.lacks_time || !data.frames.is_empty();
        if has_own_times {
            data = self.with_own_times(data, document);
        }
        if has_own_times && readings.values.is_empty() {
            return Ok(data);
        }
        let is_reduced = readings.values.iter().any(|reading| reading.is_reduced);
        if is_reduced && !is_cut && self.range.is_asked_for && !self.lookup.holds_range() {
            data.coverage = (!content.kind.has_time_axis()).then_some(Coverage::AllRecords);
        }
        let has_history = content.needs_history() && !is_cut;
        let window = match self.range.window {
            _ if !has_history => Window::last(0),
            // The server has applied the range, and its answers came since.
            window if self.lookup.holds_range() => Window::last(window.length(until)),
            window => window,
        };
        let (from, to) = window.at(until);
        let key =
            has_history.then(|| Tracked::new(content, &self.lookup.selection).key(is_reduced));
        let mut past = document.history.past(key.as_deref(), &readings.values, (from, to));

        let is_over_time =
            !is_reduced && content.reducer != Reducer::Last && !content.reducer.is_total();
        if let Some(length) = past.whole_length().map(Duration) {
            let is_derived = !content.transforms.is_empty();
            let is_chart = content.kind.has_time_axis();
            let mut reducers = content
                .legend
                .values
                .iter()
                .filter(|_| is_chart)
                .chain(is_over_time.then_some(&content.reducer));
            if let Some(reducer) =
                reducers.find(|by| by.needs_every_sample() || (is_derived && !by.is_last()))
            {
                let reach = match is_derived && is_chart {
                    true => format!("is exact only for the last {}", length.roughly()),
                    false => format!("covers the last {}", length.roughly()),
                };
                data.notes.push(format!(
                    "{} {reach}; older samples are thinned to their extremes.",
                    reducer.title()
                ));
                if is_derived && !is_chart {
                    past.drop_thinned();
                }
            }
        }
        let polled_for = past.length().filter(|_| is_over_time && !content.kind.has_time_axis());
        data.coverage = polled_for.map(Coverage::Polls).or(data.coverage);
        let names = match content.kind.has_time_axis() {
            true => past.names(MAX_SERIES),
            false => past.latest_names(),
        };
        if past.length().is_none() {
            data.notes.push("Nothing was polled in this time range.".into());
        } else if !names.is_empty() {
            let frame = past.frame(&names, is_reduced);
            // A history that has just begun would be a dot in the corner of the dashboard's range.
            let start = (frame.times()[0] as Millis).min(until - SHORTEST_SPAN).max(from);
            let start = if self.range.is_asked_for { from } else { start };
            data.extend(PanelData {
                span: Some((start as f64, to.min(until) as f64)),
                ..PanelData::default()
            });
            data.frames.splice(..0, frame.series_by_column(&Column::holds_values));
        }
        if !content.kind.has_time_axis() && content.reducer.is_last() {
            data.notes.extend(self.age_of_record(found, until));
        }
        if has_history || is_cut { Ok(data) } else { self.as_present(data, document) }
    }

    fn follows_range(&self) -> bool {
        self.range.is_asked_for || self.lookup.holds_range()
    }

    /// The toolbar names a range even while none cuts the records. A chart's axis says so itself.
    fn coverage(&self, has_timed_records: bool) -> Option<Coverage> {
        let Content { kind, reducer, .. } = self.content;
        (has_timed_records && !self.follows_range() && !kind.has_time_axis() && !reducer.is_last())
            .then_some(Coverage::AllRecords)
    }

    fn with_own_times(&self, mut data: PanelData, document: &Document) -> PanelData {
        let Self { content, range, .. } = self;
        let until = document.history.until;
        let (from, to) = range.window.at(until);
        let follows_range = self.follows_range();
        data.span = follows_range.then_some((from as f64, to.min(until).max(from) as f64));
        if !content.kind.has_time_axis() && content.reducer.is_last() {
            let end = if follows_range { to.min(until) } else { until };
            data.notes.extend(age_note(&data.frames, end as f64));
        }
        data
    }

    /// Of a single record that says when it was made.
    fn age_of_record(&self, found: &Found, now: Millis) -> Option<String> {
        let selection = &self.lookup.selection;
        let record = Records::of_items(vec![found.single().filter(|json| json.is_object())?]);
        let time = record.column(&Roles::time(&record, selection, selection.value.as_deref())?);
        let clock = Times::read(&time, selection.time_format.as_ref(), self.offset).column;
        let age = overdue(&vec![clock].into(), now as f64)?;
        Some(format!("Its own time is {} old.", Duration(age as Millis).roughly()))
    }
}

/// For the oldest of the values that are shown as current, or one that has yet to come true.
fn age_note(frames: &[Frame], now: f64) -> Option<String> {
    let shown = frames.iter().filter(|frame| frame.rows() > 0 && !frame.values().last().is_blank());
    let ahead = shown.clone().filter_map(|frame| {
        let clock = frame.time_column()?;
        Some(Reducer::Max.apply(clock).number()? - now)
            .filter(|lead| *lead > if clock.is_date { DAY } else { CURRENT_FOR })
    });
    if let Some(lead) = ahead.reduce(f64::max) {
        return Some(format!("The last point lies {} ahead.", Duration(lead as Millis).roughly()));
    }
    let ages: Vec<(f64, &Frame)> =
        shown.clone().filter_map(|frame| Some((overdue(frame, now)?, frame))).collect();
    let (age, oldest) = ages.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let whose = if ages.len() < shown.count() {
        format!(" of {}", oldest.values().name)
    } else {
        String::new()
    };
    Some(format!("The last point{whose} is {} old.", Duration(*age as Millis).roughly()))
}

/// How long before `end` the last row is, if by its own pace another should have come.
fn overdue(frame: &Frame, end: f64) -> Option<f64> {
    let clock = frame.time_column()?;
    let [first, last] = [Reducer::Min, Reducer::Max].map(|by| by.apply(clock).number());
    let step = (last? - first?) / (clock.len() - 1).max(1) as f64;
    let shortest = if clock.is_date { 2.0 * DAY } else { CURRENT_FOR };
    Some(end - last?).filter(|age| *age > shortest.max(2.0 * step.min(DAY)))
}
