//! The queries in the Explore page's address, as a panel and a dashboard to hold it.
//!
//! The first query's main keys are plain parameters, which people can write. All else of a panel is
//! JSON in `panel`, the variables that it needs in `variables`, and what its dashboard adds in `settings`.

use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use crate::{
    load::parse_dashboard,
    model::{Dashboard, PanelKind, Placed, Source, SourceKind, Takes},
    params::Params,
    scope::ALL,
    scope::{Binding, Choice},
    written::{self, items, text},
};

const QUERY_KEYS: [&str; 3] = ["expr", "path", "select"];
/// These tie a panel to its dashboard.
const LEFT_BEHIND: [&str; 6] = ["id", "position", "repeat", "row_actions", "query", "queries"];
/// These keys of a dashboard change what its queries ask for.
const SETTINGS: [&str; 3] = ["week_start", "fiscal_year_start", "keep_unknown_variables"];

pub struct Exploration {
    pub kind: PanelKind,
    /// Each with its source. There is always one.
    pub queries: Vec<(Source, Json)>,
    /// As `dashboard.json` would have it, once there is a query.
    pub panel: Option<Json>,
    pub dashboard: Rc<Dashboard>,
    pub fault: Option<String>,
    /// What needs the user's consent. A plain query, as the page's own form makes it, needs none.
    pub requests: Vec<String>,
}

fn json_in(params: &Params, name: &str) -> Json {
    params.get(name).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

fn settings_in(dashboard: &Json) -> Map<String, Json> {
    SETTINGS.iter().filter_map(|key| Some(((*key).into(), dashboard.get(key)?.clone()))).collect()
}

impl Exploration {
    pub const ID: &str = "explore";
    const PARAMETERS: [&str; 8] =
        ["source", "type", "expr", "path", "select", "panel", "variables", "settings"];

    /// Those of `params` that say what is explored.
    pub fn own_params(params: Params) -> Params {
        params.only(&|name| Self::PARAMETERS.contains(&name) || name.starts_with("var-"))
    }

    pub fn suits(source: &Source) -> bool {
        source.kind.takes() != Takes::Filter
    }

    /// Nothing, if no source can be explored.
    pub fn new(params: &Params, sources: &[Source]) -> Option<Self> {
        let find = |is_it: &dyn Fn(&Source) -> bool| {
            sources.iter().find(|source| Self::suits(source) && is_it(source))
        };
        let source = find(&|source| params.get("source") == Some(&source.id))
            .or(find(&|source| source.kind == SourceKind::Prometheus))
            .or(find(&|source| source.kind != SourceKind::Tabs))?;
        let is_json = source.kind.takes() == Takes::Path;
        let kind = params.get("type").and_then(|word| word.to_owned().try_into().ok());
        let kind = kind.unwrap_or(match params.get("expr") {
            _ if is_json => PanelKind::Table,
            Some(expr) if source.kind.asks_for_lines(expr) => PanelKind::Logs,
            _ => PanelKind::TimeSeries,
        });

        let carried = json_in(params, "panel");
        let mut queries: Vec<Json> =
            items(&carried["queries"]).iter().filter(|query| query.is_object()).cloned().collect();
        let is_carried = !queries.is_empty();
        queries.resize(queries.len().max(1), json!({}));
        queries[0]["source"] = source.id.as_str().into();
        for key in if is_json { &QUERY_KEYS[1..] } else { &QUERY_KEYS[..1] } {
            if let Some(text) = params.get(key).filter(|text| !text.is_empty()) {
                queries[0][key] = text.into();
            }
        }
        let is_written = |query: &Json| QUERY_KEYS.iter().any(|key| query[key].is_string());
        let has_query = (is_carried && is_json) || queries.iter().any(is_written);
        if has_query && !is_json && queries[0]["expr"].is_null() {
            queries[0]["expr"] = "".into();
        }

        let mut panel = json!({ "id": "result", "title": "Result", "type": kind.word() });
        if kind == PanelKind::TimeSeries {
            panel["legend"] = json!({ "table": true });
        }
        for (key, value) in carried.as_object().into_iter().flatten() {
            if key != "type" && !LEFT_BEHIND.contains(&key.as_str()) {
                panel[key] = value.clone();
            }
        }
        match &queries[..] {
            [query] => panel["query"] = query.clone(),
            several => panel["queries"] = several.into(),
        }
        let mut shown = panel.clone();
        shown["position"] = json!({ "w": 24, "h": 11 });
        let (variables, settings) =
            (json_in(params, "variables"), settings_in(&json_in(params, "settings")));
        let parse = |panels: &[Json], variables: &[Json]| {
            let mut dashboard = json!({ "id": Self::ID, "title": "Explore", "refresh": "15s", "variables": variables, "panels": panels });
            for (key, value) in settings.iter().filter(|_| !panels.is_empty()) {
                dashboard[key] = value.clone();
            }
            parse_dashboard(&dashboard, sources).map(|(dashboard, _)| dashboard)
        };
        let parsed = match parse(has_query.then_some(shown).as_slice(), items(&variables)) {
            Ok(dashboard) if dashboard.has_path_out_of_source() => {
                Err("A path may not leave its source with \"..\".".into())
            }
            parsed => parsed.map_err(|problem| {
                format!("The address has a fault at {}: {}.", problem.place, problem.cause)
            }),
        };
        let with_source = |query: Json| {
            (find(&|source| query["source"] == *source.id).unwrap_or(source).clone(), query)
        };
        let is_plain = carried.is_null() && variables.is_null();
        let carrying = parsed.iter().filter(|_| !is_plain);
        Some(Self {
            kind,
            requests: carrying.flat_map(|it| it.sensitive_requests(sources, params)).collect(),
            queries: queries.into_iter().map(with_source).collect(),
            panel: (has_query && parsed.is_ok()).then_some(panel),
            fault: parsed.as_ref().err().cloned(),
            dashboard: parsed.or_else(|_| parse(&[], &[])).ok()?.into(),
        })
    }

    /// The parameters that explore one copy of a panel, with its variables as they stand.
    pub fn of_panel(dashboard: &Dashboard, Placed { panel, scope, .. }: &Placed) -> Option<Params> {
        let content = panel.content.as_ref().ok()?;
        let written =
            written::panels(&dashboard.written).find(|written| written["id"] == *panel.id)?;
        let keys =
            written.as_object()?.iter().filter(|(key, _)| !LEFT_BEHIND.contains(&key.as_str()));
        let mut carried = Json::from_iter(keys.map(|(key, value)| (key, value.clone())));
        let mut queries: Vec<Map<_, _>> =
            written::queries(written).filter_map(Json::as_object).cloned().collect();
        for (query, target) in queries.iter_mut().zip(&content.targets) {
            let source =
                scope.source(&target.source, target.switch.as_ref()).unwrap_or(&target.source);
            query.insert("source".into(), source.id.as_str().into());
        }
        carried["queries"] = json!(queries);
        let all = items(&dashboard.written["variables"]);
        // Filters apply without being named.
        let filters = all.iter().filter(|it| text(&it["type"]).eq_ignore_ascii_case("filters"));
        let filters = Vec::from_iter(filters.map(|it| format!("${{{}}}", text(&it["name"]))));
        let variables: Vec<Json> =
            written::variables_of(&json!([carried, filters]), all).into_iter().cloned().collect();

        let mut params = Params::default().with("type", &[content.kind.word()]);
        for key in ["source"].into_iter().chain(QUERY_KEYS) {
            let value = queries.first_mut()?.shift_remove(key);
            params = params.with(key, value.as_ref().map(text).as_slice());
        }
        carried["queries"] = json!(queries);
        for binding in variables.iter().filter_map(|variable| scope.get(text(&variable["name"]))) {
            params = params.with(&format!("var-{}", binding.name), &binding.in_address());
        }
        let variables = (!variables.is_empty()).then(|| Json::from(variables).to_string());
        let settings = Some(settings_in(&dashboard.written)).filter(|keys| !keys.is_empty());
        let settings = settings.map(|keys| Json::from(keys).to_string());
        Some(
            params
                .with("settings", settings.as_deref().as_slice())
                .with("panel", &[&carried.to_string()])
                .with("variables", variables.as_deref().as_slice()),
        )
    }

    /// With another text for one key of the query at `index`.
    pub fn with_text(params: Params, index: usize, key: &str, text: &str) -> Params {
        let mut carried = json_in(&params, "panel");
        let query = carried.pointer_mut(&format!("/queries/{index}")).and_then(Json::as_object_mut);
        match query.filter(|_| index > 0) {
            Some(query) if text.is_empty() && key != "expr" => _ = query.shift_remove(key),
            Some(query) => _ = query.insert(key.into(), text.into()),
            None => return params.with(key, &[text]),
        }
        params.with("panel", &[&carried.to_string()])
    }
}

impl Binding {
    /// The values of its parameter that choose the same again.
    pub fn in_address(&self) -> Vec<&str> {
        fn value(choice: &Choice) -> &str {
            if choice.text == "auto" { &choice.text } else { &choice.value }
        }
        if self.is_all { vec![ALL] } else { self.chosen.iter().flatten().map(value).collect() }
    }
}

#[cfg(test)]
mod tests {
    use lookout_data::Window;

    use super::*;
    use crate::{model::lay_out, scope::Scope};

    #[test]
    fn a_panel_keeps_the_settings_of_its_dashboard() {
        let sources = [Source::json("api", "http://host.test/")];
        let panel = json!({ "id": "p", "type": "stat", "query": { "source": "api" } });
        let written = json!({ "id": "d", "week_start": "sunday", "keep_unknown_variables": true, "panels": [panel] });
        let (own, _) = parse_dashboard(&written, &sources).unwrap();
        let placed = lay_out(&own.rows[0].panels, &Scope::new(0, Window::last(1)).into());
        let params = Exploration::of_panel(&own, &placed[0]).unwrap();
        let explored = Exploration::new(&params, &sources).unwrap().dashboard;
        assert_eq!((explored.calendar, explored.keeps_unknown_variables), (own.calendar, true));
    }
}
