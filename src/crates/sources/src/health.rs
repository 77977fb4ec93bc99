//! Whether an address answers, with what status, and how soon. A failure is its data.

use leader_proto::{
    AnyQuery, DecodeContext, FetchContext, FetchError, Query, QueryKey, Registry, Request, Response,
};
use lookout_dashboard::{Subject, Unbound};
use lookout_data::PanelData;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    json::{Document, JsonQuery, JsonSource},
    source_type::{QueryContext, ReadContext, ReadError, SourceType},
};

pub struct HealthSource;

impl SourceType for HealthSource {
    fn register(&self, registry: &mut Registry) {
        registry.add_query::<HealthQuery>();
    }

    fn query(&self, subject: &Subject, cx: QueryContext) -> Result<AnyQuery, Unbound> {
        Ok(AnyQuery::new(&HealthQuery(JsonQuery::of_panel(subject, cx)?)))
    }

    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError> {
        JsonSource.read(cx)
    }
}

#[derive(Serialize, Deserialize)]
struct HealthQuery(JsonQuery);

impl HealthQuery {
    fn report(&self, status: Option<u16>, cx: &DecodeContext) -> Result<Document, FetchError> {
        let state = match status {
            Some(200..300) => "up",
            Some(_) => "down",
            None => "unreachable",
        };
        let (available, latency) = (u8::from(state == "up"), status.map(|_| cx.took.as_millis()));
        self.0.document(
            json!({ "state": state, "available": available, "status": status, "latency": latency }),
            cx,
        )
    }
}

impl Query for HealthQuery {
    const KIND: &'static str = "health/1";
    const READS_DENIALS: bool = true;
    type Output = Document;

    fn key(&self) -> QueryKey {
        self.0.key()
    }

    fn request(&self, cx: &FetchContext<Document>) -> Request {
        Request { needs_body: false, bypasses_caches: true, ..self.0.request(cx) }
    }

    fn decode(&self, response: Response, cx: &DecodeContext) -> Result<Document, FetchError> {
        // A page to sign in on says nothing of the service behind it.
        if response.redirected_to.is_some() && response.is_web_page() {
            return Err(FetchError::Redirected);
        }
        self.report(Some(response.status), cx)
    }

    /// A browser that is offline, or may not read the answer, knows nothing of the server.
    fn decode_failure(
        &self,
        error: FetchError,
        cx: &DecodeContext,
    ) -> Result<Document, FetchError> {
        match error {
            FetchError::Unreachable | FetchError::TimedOut(_) => self.report(None, cx),
            error => Err(error),
        }
    }

    fn widen(&self, other: &Self) -> Option<Self> {
        self.0.widen(&other.0).map(Self)
    }

    fn merge(newer: &Document, older: &Document) -> Option<Document> {
        JsonQuery::merge(newer, older)
    }

    fn size(document: &Document) -> Option<usize> {
        JsonQuery::size(document)
    }
}
