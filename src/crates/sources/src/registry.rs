//! The one list of source types.

use leader_proto::Registry;
use lookout_dashboard::{Source, SourceKind};

use crate::{
    action::ActionRequest,
    alertmanager::AlertmanagerSource,
    endpoint::endpoint,
    health::HealthSource,
    json::JsonSource,
    loki::LokiSource,
    moment::Moment,
    prometheus::PrometheusSource,
    source_type::SourceType,
    stream::{StreamSource, add_invalidator},
    tabs::TabsSource,
};

pub fn source_type(kind: SourceKind) -> &'static dyn SourceType {
    match kind {
        SourceKind::Json => &JsonSource,
        SourceKind::Prometheus => &PrometheusSource,
        SourceKind::Loki => &LokiSource,
        SourceKind::Alertmanager => &AlertmanagerSource,
        SourceKind::Sse | SourceKind::WebSocket => &StreamSource,
        SourceKind::Health => &HealthSource,
        SourceKind::Tabs => &TabsSource,
    }
}

/// Tells a client of these sources, and of every kind of query and mutation that a dashboard has.
pub fn register(registry: &mut Registry, sources: &[Source]) {
    sources.iter().for_each(|source| registry.add_endpoint(endpoint(source)));
    SourceKind::ALL.iter().for_each(|kind| source_type(*kind).register(registry));
    sources.iter().for_each(|source| add_invalidator(registry, source));
    registry.add_query::<Moment>();
    registry.add_mutation::<ActionRequest>();
}
