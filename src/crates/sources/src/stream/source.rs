//! How a panel subscribes to a stream, and reads its events.

use leader_proto::{AnyQuery, Gap, Registry, WallTime};
use lookout_dashboard::{Content, Lookup, Source, Subject, Unbound};
use lookout_data::{Coverage, Millis, PanelData, Reducer, Selection, date_time};

use super::{
    definition::EventStream,
    events::{Events, Run},
    rows::{Rows, rows},
};
use crate::{
    json::{Document, JsonQuery, read_document},
    moment::Moment,
    source_type::{QueryContext, ReadContext, ReadError, SourceType, unsuited},
};

pub struct StreamSource;

/// Has the source's stream open whenever a tab shows something that it invalidates.
pub fn add_invalidator(registry: &mut Registry, source: &Source) {
    if !source.stream.invalidates.is_empty() {
        registry.add_invalidator(&EventStream::new(source, ""));
    }
}

impl SourceType for StreamSource {
    fn register(&self, registry: &mut Registry) {
        registry.add_stream::<EventStream>();
    }

    fn query(&self, subject: &Subject, cx: QueryContext) -> Result<AnyQuery, Unbound> {
        let (Subject::Path(lookup), source) = (subject, cx.source) else { return Err(unsuited()) };
        if lookup.holds_range() {
            return Err(Unbound::Failed(
                "The path of a stream cannot hold $__from or $__to.".into(),
            ));
        }
        Ok(AnyQuery::of_stream(&EventStream::new(source, JsonQuery::of_panel(subject, cx)?.path())))
    }

    /// A range that ends now moves on while no event comes, so the panel also polls the time.
    fn companion_query(
        &self,
        _: &Subject,
        _: &AnyQuery,
        cx: QueryContext,
    ) -> Result<Option<AnyQuery>, Unbound> {
        let has_range =
            cx.scope.is_range_picked || cx.content.time.is_some() || cx.content.time_shift != 0;
        Ok(has_range.then(|| {
            AnyQuery::new(&Moment { source: cx.source.id.clone(), dashboard: String::new() })
        }))
    }

    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError> {
        let (Subject::Path(lookup), Some(kept)) =
            (&cx.target.subject, cx.data.downcast_ref::<Events>())
        else {
            return Ok(PanelData::default());
        };
        let Run { events, is_cut } = kept.run(lookup.event.as_deref());
        let select = &lookup.selection.select;
        let step = Millis::from(!cx.content.shows_rows());
        let mut rows = rows(&events, &lookup.selection, step)
            .map_err(|_| ReadError::Refused(select.refusal()))?;
        // No poll gives a count its past, as it would for a reply.
        let counts_up = cx.content.reducer == Reducer::Count && cx.content.kind.has_time_axis();
        let of_last = counts_up.then(|| {
            rows.count_up();
            Content { reducer: Reducer::Last, ..cx.content.clone() }
        });
        let Rows { records, selection, until } = rows;
        let polled_at =
            cx.companion.and_then(|it| it.downcast_ref()).copied().map(WallTime::as_millis);
        let now = polled_at.max(until).unwrap_or_default();
        let is_unmatched = records.is_empty();
        let mut data = read_document(
            &ReadContext { content: of_last.as_ref().unwrap_or(cx.content), ..*cx },
            &Lookup { selection, ..Lookup::default() },
            &Document::of_rows(records, now),
        )?;
        if is_unmatched {
            let absence = events.last().and_then(|last| select.absence(last.json(), true));
            let absence =
                absence.map(|it| format!("No event has {}. {}", select.text(), it.message));
            if absence.is_some() {
                data.frames.clear();
            }
            data.notes =
                Vec::from_iter(absence.or_else(|| data.is_empty().then(|| waiting(kept, lookup))));
        }
        let oldest = events.first().map(|first| first.at).filter(|_| is_cut);
        let start = cx.range.is_asked_for.then(|| cx.range.window.at(now).0);
        let is_whole_stream = !is_cut && start.is_none() && !cx.content.reducer.is_last();
        data.coverage = kept.began.filter(|_| is_whole_stream).map(Coverage::EventsSince);
        if has_figure_over_rows(cx.content) {
            let reads_fields =
                !cx.content.reducer.counts() || lookup.selection != Selection::default();
            let broken = events.iter().filter(|it| reads_fields && it.is_broken_json()).count();
            data.notes.extend((broken > 0).then(|| {
                format!("The fields of {broken} of the events cannot be read: they are not JSON.")
            }));
            if is_cut && start.zip(oldest).is_none_or(|(start, oldest)| start < oldest) {
                let count = events.len();
                data.notes.push(format!(
                    "This covers the last {count} events; earlier ones are no longer kept."
                ));
            } else if let Some(began) =
                kept.began.filter(|began| start.is_some_and(|start| start < *began))
            {
                data.notes.push(format!(
                    "This covers the time since {}, when the stream was opened.",
                    clock(began, cx)
                ));
            }
        }
        let gaps = kept.gaps.iter().filter(|gap| Some(gap.to.as_millis()) >= oldest.max(start));
        let gaps = Vec::from_iter(gaps.copied());
        data.notes.splice(..0, gap_note(&gaps, cx));
        data.gaps = gaps
            .iter()
            .map(|gap| (gap.from.as_millis() as f64, gap.to.as_millis() as f64))
            .collect();
        Ok(data)
    }
}

/// Whether it shows anything that more events would change, other than by being longer.
fn has_figure_over_rows(content: &Content) -> bool {
    let mut styles = content.styles();
    let in_legend =
        content.kind.has_time_axis() && content.legend.values.iter().any(|by| !by.is_last());
    !content.reducer.is_last()
        || in_legend
        || !content.transforms.is_empty()
        || styles.any(|it| it.footer.is_some())
}

fn clock(at: Millis, cx: &ReadContext) -> String {
    date_time(at.saturating_add((cx.offset)(at))).rsplit(' ').next().unwrap_or_default().into()
}

fn waiting(kept: &Events, lookup: &Lookup) -> String {
    let names = Vec::from_iter(kept.names().take(10));
    match &lookup.event {
        _ if names.is_empty() => "Connected. No event has come yet.".into(),
        Some(name) if !names.contains(&name.as_str()) => {
            format!(
                "No event is named \"{name}\" so far. The stream has sent: {}.",
                names.join(", ")
            )
        }
        _ => format!("No event has matched {} so far.", lookup.selection.select.text()),
    }
}

fn gap_note(gaps: &[Gap], cx: &ReadContext) -> Option<String> {
    let (last, earlier) = gaps.split_last()?;
    let [from, to] = [last.from, last.to].map(|at| clock(at.as_millis(), cx));
    let when = if from == to { format!("at {to}") } else { format!("from {from} to {to}") };
    let others = if earlier.is_empty() {
        String::new()
    } else {
        format!(", and {} before that", earlier.len())
    };
    Some(format!("Events may be missing: the stream had a gap {when}{others}."))
}
