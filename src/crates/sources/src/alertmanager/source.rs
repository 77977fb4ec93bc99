//! All panels share one request, and each filters the alerts for itself.

use leader_proto::{AnyQuery, Registry};
use lookout_dashboard::{Subject, Unbound};
use lookout_data::PanelData;

use super::{
    alert::Alert,
    api::{ALERTS, NOT_ALERTMANAGER},
    change::SilenceMutation,
    matcher::Filter,
};
use crate::{
    json::{Document, JsonQuery},
    source_type::{QueryContext, ReadContext, ReadError, SourceType, unsuited},
};

pub struct AlertmanagerSource;

impl SourceType for AlertmanagerSource {
    fn register(&self, registry: &mut Registry) {
        registry.add_query::<JsonQuery>();
        registry.add_mutation::<SilenceMutation>();
    }

    fn query(&self, subject: &Subject, cx: QueryContext) -> Result<AnyQuery, Unbound> {
        let Subject::Filter(filter) = subject else { return Err(unsuited()) };
        Filter::parse_within(filter, cx.scope)?;
        Ok(AnyQuery::new(&JsonQuery::new(cx.source, ALERTS)))
    }

    /// Alerts are neither series nor rows, so their panel reads the reply itself. It also names a
    /// source that answers with something else, beside the alerts of the others.
    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError> {
        let alerts = || Alert::list(cx.data.downcast_ref::<Document>()?.json());
        match cx.content.targets.len() > 1 || alerts().is_some() {
            true => Ok(PanelData::default()),
            false => Err(ReadError::Refused(NOT_ALERTMANAGER.into())),
        }
    }
}
