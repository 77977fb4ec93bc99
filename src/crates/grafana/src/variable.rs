//! An export's `templating`.

use lookout_dashboard::SourceKind;
use lookout_data::Duration;
use serde_json::Value as Json;

use super::rule::*;
use crate::{
    audit::mark,
    json::{self, Paths, object, spelled},
    known,
    origins::{Origins, kind_of},
    rule::Read::*,
};

const COMMON: &[Rule] = &[
    ("label", "label", TEXT),
    ("description", "description", TEXT),
    (
        "hide",
        "hidden",
        Words(
            "2=true hideVariable=true 0= 1= 3= dontHide= hideLabel= inControlsMenu= label= variable=true",
        ),
    ),
    ("multi", "multi", IF_ON),
    ("includeAll", "all", IF_ON),
    ("allValue", "all_value", TEXT),
    ("current.value", "default", TEXTS),
];

const QUERY: &[Rule] = &[
    ("definition", "query", TEXT),
    ("query", "query", TEXT),
    ("query.query", "query", TEXT),
    ("regex", "regex", With(|regex, _| json::text(&anchored(regex.text(""))))),
    ("staticOptions", "A query variable's static options", Lost),
    (
        "sort",
        "sort",
        Words(
            "1=alphabetical 2=alphabetical 3=numeric 4=numeric 5=caseless 6=caseless 7=natural \
             8=natural 0=",
        ),
    ),
    ("sort", "descending", Words("2=true 4=true 6=true 8=true *=")),
];

/// Its `warnings` are for every panel.
pub fn variables(origins: &Origins, findings: &mut Findings) -> Json {
    let mut variables = Json::Null;
    // A source has to be chosen before it is asked for options.
    for is_source in [true, false] {
        for written in origins.export.list("templating.list") {
            if (written.text("type") == "datasource") == is_source {
                let own = findings
                    .audit(written, &[known::VARIABLE], |it| variable(written, origins, it));
                variables.push("", own);
            }
        }
    }
    variables
}

/// The part of an address that carries every variable's values.
pub fn as_query(export: &Json) -> String {
    let known = export.list("templating.list").iter().filter(|written| {
        matches!(written.text("type"), "query" | "custom" | "interval" | "textbox" | "adhoc")
    });
    let parts = known.map(|written| format!("${{{}:queryparam}}", shortened(written.text("name"))));
    parts.collect::<Vec<_>>().join("&")
}

fn variable(written: &Json, origins: &Origins, findings: &mut Findings) -> Json {
    let (name, query) = (written.text("name"), spelled(written.at("query")));
    let mut own = object("name", name);
    findings.copy(COMMON, written, &mut own);
    let kind = match written.text("type") {
        "query" => match origins.source_for(written.at("datasource")) {
            Ok((source, kind)) => {
                findings.copy(QUERY, written, &mut own);
                if kind == SourceKind::Loki {
                    own.put("query", loki_query(written.at("query")));
                }
                own.set("source", source);
                "query"
            }
            Err(cause) => {
                findings.note(format!("${name} keeps the value that was saved. {cause}"));
                own.put("options", own.at("default").clone());
                mark(written);
                "custom"
            }
        },
        "custom" | "switch" => {
            if written.text("valuesFormat") == "json" {
                findings.skip("JSON of the variable", name);
            }
            own.put("options", options(&query, written));
            "custom"
        }
        "interval" => {
            interval(written, &query, &mut own);
            "interval"
        }
        "constant" => {
            own.put("default", json::text(&query));
            "constant"
        }
        "textbox" => {
            if !own.has("default") {
                own.set("default", query);
            }
            "text"
        }
        "datasource" => {
            // Its regex picks among Grafana's data sources, which are not Lookout's.
            mark(written.at("regex"));
            own = object("name", name)
                .with("label", own["label"].take())
                .with("hidden", own["hidden"].take());
            let (offer, known) = (origins.offer, kind_of(&query));
            let kind = known.unwrap_or(SourceKind::Prometheus);
            let saved = ["current.text", "current.value"].map(|path| written.text(path));
            let is_saved = |id: &&str| saved.iter().any(|saved| saved.eq_ignore_ascii_case(id));
            let meant = offer.assigned_to(name, kind).or(offer.of_kind(kind).find(is_saved));
            own.set("default", meant.or(offer.usual(kind)));
            if known.is_some() && offer.has_choice(kind) {
                // Where several have to be guessed, their pickers show the guess and let it be changed.
                let all = origins.export.list("templating.list").iter();
                let peers =
                    all.filter(|it| it["type"] == "datasource" && it["query"] == written["query"]);
                if meant.is_none() && peers.count() > 1 {
                    own.as_object_mut().map(|keys| keys.shift_remove("hidden"));
                }
                own.set("source_type", (kind == SourceKind::Loki).then(|| kind.word()));
                "source"
            } else {
                "constant"
            }
        }
        "adhoc" => match origins.source_for(written.at("datasource")) {
            Ok((source, _)) => {
                own = own.with("source", source).with("default", filters(written, findings));
                "filters"
            }
            Err(cause) => {
                findings.note(format!("The filters ${name} are left out. {cause}"));
                mark(written);
                return Json::Null;
            }
        },
        kind => {
            findings.lose("kind of variable", kind);
            if written.has("filters") || written.has("current.value") {
                findings.skip("filter", name);
            }
            mark(written);
            return Json::Null;
        }
    };
    // A variable keeps these from its time as another type.
    for key in ["regex", "sort", "auto"].iter().filter(|_| kind != "query") {
        mark(written.at(key));
    }
    own.with("type", kind)
}

/// Null unless it is written in parts.
fn loki_query(written: &Json) -> Json {
    match (written.number("type"), written.text("stream"), written.text("label")) {
        (Some(0.0), ..) => "label_names()".into(),
        (Some(1.0), "", label) => format!("label_values({label})").into(),
        (Some(1.0), stream, label) => format!("label_values({stream}, {label})").into(),
        _ => Json::Null,
    }
}

fn filters(written: &Json, findings: &mut Findings) -> Json {
    let mut own = Json::Array(Vec::new());
    // The base filters only narrow what Grafana suggests.
    mark(written.at("baseFilters"));
    for filter in written.list("filters") {
        let (label, value) = (filter.text("key"), spelled(filter.at("value")));
        let values = json::texts(filter.at("values"));
        let any = Vec::from_iter(values.list("").iter().map(|value| value.text(""))).join("|");
        match filter.text("operator") {
            "=|" => own.push("", format!("{label}|=~|{any}").into()),
            "!=|" => own.push("", format!("{label}|!~|{any}").into()),
            operator @ ("=" | "!=" | "=~" | "!~") => {
                own.push("", format!("{label}|{operator}|{value}").into())
            }
            operator => findings.skip("filter", &format!("{label} {operator} {value}")),
        }
    }
    own
}

/// Separated by commas, unless a backslash comes before one.
fn options(query: &str, written: &Json) -> Json {
    let mut options = Json::Null;
    for option in query.replace("\\,", "\0").split(',') {
        options.push("", json::text(option.replace('\0', ",").trim()));
    }
    if options.is_null() {
        for option in written.list("options") {
            options.push("", json::text(&spelled(option.at("value"))));
        }
    }
    options
}

fn interval(written: &Json, query: &str, own: &mut Json) {
    let auto = if written.has("auto") { "auto," } else { "" };
    own.put("options", options(&format!("{auto}{query}"), written));
    if own.text("default.0").starts_with("$__auto") {
        own.set("default", "auto");
    }
    if written.has("auto") {
        own.put("auto_points", whole(written.at("auto_count"), 11_000.0));
        let shortest = written.text("auto_min");
        own.set("auto_min", shortest.parse::<Duration>().is_ok().then_some(shortest));
    }
}
