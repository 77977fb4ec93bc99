//! Lookout's side of the tests that compare it with Grafana's own code.
//!
//! Each line of the input is a [`Case`]. Each line of the output says what the export's first panel
//! asks and shows.

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    for line in std::io::stdin().lines() {
        let case = serde_json::from_str(&line.unwrap()).unwrap();
        let shown = native::evaluate(&case);
        println!("{}", shown.unwrap_or_else(|error| serde_json::json!({ "error": error })));
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use leader_proto::{
        AnyQuery, Data, DecodeContext, Endpoint, FetchContext, Query, Response, TabCount, WallTime,
        millis,
    };
    use lookout_dashboard::{Content, PanelKind, Params, Source, SourceKind, View};
    use lookout_data::{Color, Column, Millis, Offset, PanelData, Reducer, Shown, Value};
    use lookout_grafana::Import;
    use lookout_sources::{
        Plan,
        prometheus::PrometheusQuery,
        variables::{Choices, Fetched, resolve},
    };
    use serde_json::{Value as Json, json};

    #[derive(serde::Deserialize)]
    pub struct Case {
        export: Json,
        now: Millis,
        #[serde(default)]
        address: String,
        /// By the id of each query, and under `options` for variables.
        #[serde(default)]
        replies: Json,
        /// From each time on, the zone is so far ahead of UTC.
        #[serde(default)]
        offsets: Vec<(Millis, Millis)>,
    }

    /// The request's parameters, and what the leader makes of the reply.
    fn fetch(query: &AnyQuery, reply: &Json, now: Millis) -> (Params, Option<Data>) {
        let (query, now) =
            (query.downcast::<PrometheusQuery>().unwrap(), WallTime::from_millis(now));
        let request = query.request(&FetchContext {
            endpoint: &Endpoint::new("prom", "http://prom"),
            server_time: now,
            interval: millis(5_000),
            previous: None,
            is_forced: false,
        });
        let cx = DecodeContext {
            request: &request,
            earlier_pages: &[],
            has_more_pages: false,
            took: millis(0),
            received_at: now,
            interval: millis(5_000),
            is_resumed: false,
            tabs: TabCount::default(),
        };
        let data = query.decode(Response::ok(reply.to_string()), &cx);
        let form = request.body.as_deref().or(request.url.split('?').nth(1));
        (Params::parse(form.unwrap_or_default()), data.ok().map(Data::new::<PrometheusQuery>))
    }

    pub fn evaluate(case: &Case) -> Result<Json, String> {
        let sources = [Source::new(SourceKind::Prometheus, "prom", "http://prom")];
        let Import { dashboard, report } =
            Import::read(&case.export.to_string(), &Json::Null, &sources)?;
        let offset = |at| case.offsets.iter().rfind(|(from, _)| *from <= at).map_or(0, |it| it.1);
        let params = Params::parse(&case.address);
        let view = View::of(&dashboard, &params, case.now, &offset);
        let resolved = resolve(
            &dashboard.variables,
            view.scope(&dashboard, case.now),
            &|name| params.all(&format!("var-{name}")),
            &mut Choices::default(),
            &|query| Fetched {
                data: fetch(query, &case.replies["options"], case.now).1,
                ..Fetched::default()
            },
        );
        let options = resolved.options.iter().map(|options| {
            let options = options.iter().flat_map(|options| options.iter());
            Vec::from_iter(options.map(|option| [&option.text, &option.value]))
        });
        let findings = report.verdicts.iter().flat_map(|verdict| &verdict.findings);
        let mut shown = json!({
            "findings": Vec::from_iter(findings.chain(&report.notes).chain(&view.faults)),
            "range": view.window.at(case.now),
            "options": Vec::from_iter(options),
        });
        let Some((panel, content)) = dashboard.panels().next().zip(dashboard.contents().next())
        else {
            return Ok(shown);
        };
        shown["title"] = resolved.scope.text(&panel.title).into();
        let plan = Plan::new(content, &resolved.scope, &offset).map_err(|it| it.to_string())?;
        let asked = plan.content.targets.iter().zip(&plan.queries);
        let fetched =
            Vec::from_iter(asked.map(|(it, query)| fetch(query, &case.replies[&*it.id], case.now)));
        shown["queries"] = fetched.iter().map(|(params, _)| params.get("query")).collect();
        let reading = plan.read(&Vec::from_iter(fetched.iter().map(|it| it.1.as_ref())), &offset);
        reading.refusal.map_or(Ok(()), Err)?;
        shown["data"] = drawn(&plan.content, &reading.data, &offset);
        Ok(shown)
    }

    fn cell(text: String, value: &Value, shown: &Shown) -> Json {
        json!({ "text": text, "raw": value.to_string(), "color": shown.color.as_ref().map(Color::css) })
    }

    fn drawn(content: &Content, data: &PanelData, offset: Offset) -> Json {
        let name_of =
            |column: &Column| content.style_of(column).title.unwrap_or(column.name.clone());
        match content.kind {
            kind if kind.shows_tables() || kind == PanelKind::Histogram => {
                let tables = data.frames.iter().map(|table| {
                    let mut columns = content.styled_columns(table, data);
                    columns.retain(|styled| styled.style.hidden != Some(true));
                    Json::from_iter(columns.iter().map(|it| {
                        let cells = it.column.cells();
                        let cells = cells.map(|value| cell(it.text(&value, offset), &value, &it.style.show(&value)));
                        json!({ "name": it.style.title.as_ref().unwrap_or(&it.column.name), "cells": Vec::from_iter(cells) })
                    }))
                });
                tables.collect()
            }
            kind if kind.has_time_axis() => Json::from_iter(data.frames.iter().map(|series| {
                let (column, style) = (series.values(), content.style_of(series.values()));
                let reduced = |by: &Reducer| style.show(&by.apply(column)).whole();
                json!({ "name": name_of(column), "legend": Vec::from_iter(content.legend.values.iter().map(reduced)) })
            })),
            _ => Json::from_iter(content.readouts(data, offset).iter().map(|it| {
                let mut value = cell(it.shown.whole(), &it.value, &it.shown);
                (value["name"], value["fraction"]) = (name_of(it.series.values()).into(), it.fraction().into());
                value["percentChange"] = it.percent_change().filter(|_| content.percent_change).into();
                value
            })),
        }
    }
}
