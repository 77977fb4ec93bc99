//! The number of open tabs. The leader writes this document itself, and sends no request.

use leader_proto::{AnyQuery, DecodeContext, FetchError, Query, QueryKey, Registry, Response};
use lookout_dashboard::{Subject, Unbound};
use lookout_data::PanelData;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    json::{Document, JsonQuery, JsonSource},
    source_type::{QueryContext, ReadContext, ReadError, SourceType},
};

pub struct TabsSource;

impl SourceType for TabsSource {
    fn register(&self, registry: &mut Registry) {
        registry.add_query::<TabsQuery>();
    }

    fn query(&self, subject: &Subject, cx: QueryContext) -> Result<AnyQuery, Unbound> {
        Ok(AnyQuery::new(&TabsQuery(JsonQuery::of_panel(subject, cx)?)))
    }

    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError> {
        JsonSource.read(cx)
    }
}

#[derive(Serialize, Deserialize)]
struct TabsQuery(JsonQuery);

impl Query for TabsQuery {
    const KIND: &'static str = "tabs/1";
    const IS_LOCAL: bool = true;
    type Output = Document;

    fn key(&self) -> QueryKey {
        self.0.key()
    }

    fn decode(&self, _: Response, cx: &DecodeContext) -> Result<Document, FetchError> {
        self.0.document(json!({ "tabs": cx.tabs.open, "visible": cx.tabs.visible }), cx)
    }

    fn widen(&self, other: &Self) -> Option<Self> {
        self.0.widen(&other.0).map(Self)
    }

    fn merge(newer: &Document, older: &Document) -> Option<Document> {
        JsonQuery::merge(newer, older)
    }
}
