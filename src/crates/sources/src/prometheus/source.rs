//! How a panel queries Prometheus, and reads its reply.

use leader_proto::{AnyQuery, Registry};
use lookout_dashboard::{Expression, Format, PanelKind, SourceKind, Subject, Target, Unbound};
use lookout_data::{Column, Edge, Frame, PanelData, Reducer, RowKind, name_by_labels};

use super::{
    call::ApiCall,
    exemplars,
    expression::{call_for, looks_along_the_range},
    frame::{self, Layout},
    native_histogram::LOWER,
    query::PrometheusQuery,
    reply::NATIVE_HISTOGRAMS,
};
use crate::source_type::{QueryContext, ReadContext, ReadError, SourceType, unsuited};

pub struct PrometheusSource;

impl SourceType for PrometheusSource {
    fn register(&self, registry: &mut Registry) {
        registry.add_query::<PrometheusQuery>();
    }

    fn query(&self, subject: &Subject, mut cx: QueryContext) -> Result<AnyQuery, Unbound> {
        let Subject::Expression(expression) = subject else { return Err(unsuited()) };
        let (call, warnings) = call_for(expression, cx.source, cx.scope)?;
        cx.warn(warnings);
        Ok(AnyQuery::new(&PrometheusQuery::new(cx.source, call)))
    }

    /// A range ends on a multiple of its step. A panel that shows the last value asks for that
    /// apart, unless no sample can have come since. A chart may ask for exemplars.
    fn companion_query(
        &self,
        subject: &Subject,
        range: &AnyQuery,
        cx: QueryContext,
    ) -> Result<Option<AnyQuery>, Unbound> {
        let (content, call) =
            (cx.content, range.downcast().map(|range: PrometheusQuery| range.call));
        let (Subject::Expression(expression), Some(ApiCall::Range { step, window, expr, .. })) =
            (subject, call)
        else {
            return Ok(None);
        };
        if matches!(content.kind, PanelKind::TimeSeries | PanelKind::Heatmap) {
            let query = PrometheusQuery::new(cx.source, ApiCall::Exemplars { expr, window });
            return Ok(expression.has_exemplars.then(|| AnyQuery::new(&query)));
        }
        if matches!(window.to, Edge::At(end) if end % step == 0 && end < cx.scope.now) {
            return Ok(None);
        }
        let shows_last = !content.kind.has_time_axis()
            && !content.kind.shows_tables()
            && content.kind != PanelKind::Histogram
            && !content.each_row
            && expression.format == Format::Series
            && content.reducer.is_last();
        let lags = step > cx.source.scrape_interval
            || (content.sparkline && content.reducer == Reducer::Last);
        let instant = Expression { is_instant: true, ..expression.clone() };
        let (latest, _) = call_for(&instant, cx.source, cx.scope)?;
        // MetricsQL's `running_sum` and its kin mean something else at one instant.
        let is_alike = !looks_along_the_range(latest.expr().unwrap_or_default());
        Ok((shows_last && lags && is_alike)
            .then(|| AnyQuery::new(&PrometheusQuery::new(cx.source, latest))))
    }

    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError> {
        let &ReadContext { content, target, query, legend, data, companion, .. } = cx;
        let Subject::Expression(Expression { format, is_instant, .. }) = target.subject else {
            return Ok(PanelData::default());
        };
        let mut data = frame::series(data);
        match companion {
            Some(reply) if content.kind.has_time_axis() => {
                reply.downcast_ref().into_iter().for_each(|reply| exemplars::add(reply, &mut data))
            }
            Some(latest) => frame::end_with(&mut data, frame::series(latest)),
            None => {}
        }
        let is_native = |series: &Frame| series.values().labels.get(LOWER).is_some();
        let shows_buckets = matches!(content.kind, PanelKind::Heatmap | PanelKind::Histogram);
        let has_native = data.frames.iter().any(is_native);
        if has_native && !shows_buckets {
            data.frames.retain(|series| !is_native(series));
            data.notes.push(NATIVE_HISTOGRAMS.into());
        }
        let format = if has_native && shows_buckets { Format::Heatmap } else { format };
        let call = query.downcast().map(|query: PrometheusQuery| query.call);
        let expr = call.as_ref().and_then(ApiCall::expr).unwrap_or_default();
        for values in data.frames.iter_mut().map(Frame::values_mut) {
            let bound = frame::bound_of(&values.labels).filter(|_| format == Format::Heatmap);
            values.name =
                bound.map_or_else(|| frame::name(&values.labels, legend, expr), Into::into);
            values.alias = Some(Column::VALUE.into());
        }
        if format == Format::Rows {
            name_by_labels(data.frames.iter_mut().map(Frame::values_mut).collect());
        }
        let is_alike = |other: &&Target| matches!(&other.subject, Subject::Expression(other) if other.format == format);
        // Grafana's tables from Loki always name the query.
        let is_loki_table = target.source.kind == SourceKind::Loki && format == Format::Table;
        let value_name = match content.targets.iter().filter(is_alike).count() {
            1 if !is_loki_table => Column::VALUE.into(),
            _ => format!("Value #{}", target.id),
        };
        match format {
            Format::Series => {}
            Format::Heatmap => frame::into_buckets(&mut data.frames),
            Format::Rows => {
                let heading = legend.filter(|legend| !legend.contains("{{"));
                // Only their times tell apart the samples that a range selector gives.
                let is_range_vector = is_instant
                    && data.frames.iter().any(|series| series.row_kind == RowKind::Sample);
                frame::label_rows(&mut data.frames, heading != legend);
                frame::into_table(
                    &mut data,
                    heading.unwrap_or(&value_name),
                    is_range_vector,
                    Layout::Rows,
                )
            }
            Format::Table if is_loki_table => {
                frame::into_table(&mut data, &value_name, true, Layout::Loki)
            }
            Format::Table => frame::into_table(&mut data, &value_name, true, Layout::Prometheus),
        }
        // A reducer that counts missing values must not take a step without a sample for one.
        let counts_missing = !content.kind.has_time_axis()
            && (content.reducer == Reducer::Rows || content.style.missing_as.is_some());
        if (content.shows_rows() || counts_missing)
            && matches!(format, Format::Series | Format::Heatmap)
        {
            data.frames.iter_mut().for_each(frame::drop_gaps);
        }
        Ok(data)
    }
}
