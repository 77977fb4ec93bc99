//! Loki. Its numbers and labels are asked for and read as Prometheus's are, and only lines are its own.

mod lines;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use leader_proto::{AnyQuery, Registry};
use lookout_dashboard::{Format, PanelKind, Subject, Unbound};
use lookout_data::PanelData;

use crate::{
    output::Output,
    prometheus::{ApiCall, PrometheusQuery, PrometheusSource},
    source_type::{QueryContext, ReadContext, ReadError, SourceType},
};

const NO_NUMBERS: &str = "This query gives log lines, and a chart needs numbers. Show it as logs, or count the lines with count_over_time.";

/// It has no companion query, since `$__auto` would mean another length at one instant.
pub struct LokiSource;

impl SourceType for LokiSource {
    /// Its kind of query is Prometheus's.
    fn register(&self, _: &mut Registry) {}

    fn query(&self, subject: &Subject, cx: QueryContext) -> Result<AnyQuery, Unbound> {
        PrometheusSource.query(subject, cx)
    }

    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError> {
        let call = cx.query.downcast().map(|query: PrometheusQuery| query.call);
        let (Some(ApiCall::Lines { limit, .. }), Some(reply)) = (call, cx.data.document()) else {
            return PrometheusSource.read(cx);
        };
        let kind = cx.content.kind;
        if kind.has_time_axis() && cx.content.transforms.is_empty() {
            return Err(ReadError::Refused(NO_NUMBERS.into()));
        }
        let is_table =
            matches!(&cx.target.subject, Subject::Expression(it) if it.format == Format::Table);
        let nests_labels = is_table && kind != PanelKind::Logs;
        let mut data =
            lines::read(reply.json(), limit.into(), kind == PanelKind::Table, nests_labels);
        data.notes.extend(cx.data.warnings());
        Ok(data)
    }
}
