//! How a panel queries a JSON source, and reads its reply.

use leader_proto::{AnyQuery, Registry};
use lookout_dashboard::{Lookup, Subject, Unbound};
use lookout_data::{PanelData, RowKind, Transform};

use super::{document::Document, panel::PanelQuery, query::JsonQuery};
use crate::source_type::{QueryContext, ReadContext, ReadError, SourceType};

pub struct JsonSource;

impl SourceType for JsonSource {
    fn register(&self, registry: &mut Registry) {
        registry.add_query::<JsonQuery>();
    }

    fn query(&self, subject: &Subject, cx: QueryContext) -> Result<AnyQuery, Unbound> {
        Ok(AnyQuery::new(&JsonQuery::of_panel(subject, cx)?))
    }

    fn read(&self, cx: &ReadContext) -> Result<PanelData, ReadError> {
        match (&cx.target.subject, cx.data.downcast_ref()) {
            (Subject::Path(lookup), Some(document)) => read_document(cx, lookup, document),
            _ => Ok(PanelData::default()),
        }
    }
}

pub fn read_document(
    cx: &ReadContext,
    lookup: &Lookup,
    document: &Document,
) -> Result<PanelData, ReadError> {
    let &ReadContext { content, legend, range, offset, .. } = cx;
    let mut data = PanelQuery { content, lookup, range, offset }.read(document)?;
    data.notes.extend(document.notes.iter().cloned());
    let needed: Vec<&String> =
        content.transforms.iter().flat_map(Transform::needed_columns).collect();
    for frame in data.frames.iter_mut().filter(|_| !content.shows_rows()) {
        // A field of records that a transformation names keeps that name.
        let are_records = frame.row_kind == RowKind::Record;
        for column in frame.columns.iter_mut().filter(|column| column.holds_values()) {
            if let Some(legend) =
                legend.filter(|_| !(are_records && needed.contains(&&column.name)))
            {
                column.name = column.labels.fill(legend, &column.name);
            }
        }
    }
    Ok(data)
}
