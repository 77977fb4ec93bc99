//! Grafana's transformations as Lookout's.

use lookout_dashboard::references;
use lookout_data::sorted_indices;
use serde_json::Value as Json;

use super::rule::*;
use crate::{
    audit::mark,
    json::{self, Paths, object, spelled},
    known,
    reducer::{look_up, reducer},
    rule::Read::*,
};

const JOIN: &[Rule] =
    &[("byField", "by", TEXT), ("mode", "mode", Words("inner=inner outerTabular=full outer="))];
const SELECT: &[Rule] = &[("names", "columns", TEXTS), ("pattern", "regex", PATTERN)];

/// Those that need only their options copied: Grafana's id, Lookout's type, and the rules.
const PLAIN: &[(&str, &str, &[Rule])] = &[
    ("joinByField", "join", JOIN),
    ("seriesToColumns", "join", JOIN),
    ("seriesToRows", "series_to_rows", &[]),
    ("labelsToFields", "labels", &[("keepLabels", "columns", TEXTS), ("valueLabel", "by", TEXT)]),
];

const COMPARISONS: &str = "greater=> greaterOrEqual=>= lower=< lowerOrEqual=<= equal=== \
    notEqual=!= isNull=== isNotNull=!=";

pub fn step(kind: &str) -> Json {
    object("type", kind)
}

pub fn merge() -> Json {
    step("merge").with("first_names", true).with("all", true)
}

/// `is_old` is for files from before `labelsToFields` stopped merging its results.
pub fn transformations(written: &[Json], is_old: bool, findings: &mut Findings) -> Json {
    let mut steps = Json::Array(Vec::new());
    for written in written.iter().filter(|written| !mark(written).is_on("disabled")) {
        let mut own = Json::Null;
        let queries = findings.audit_values(written, known::TRANSFORMATION, |findings| {
            let id = written.text("id");
            if matches!(written.text("topic"), "annotations" | "alertStates")
                || add(id, written.at("options"), &mut own, findings).is_none()
            {
                findings.skip("transformation", id);
                mark(written);
            }
            if is_old && id == "labelsToFields" {
                own.push("", merge());
            }
            if !matches!(written.text("filter.id"), "" | "byRefId") {
                findings.skip("choice of data for the transformation", id);
            }
            query_ids(written.text("filter.options"), findings)
        });
        for step in own.list("") {
            steps.push("", step.clone().with("queries", queries.clone()));
        }
    }
    steps
}

/// Grafana names the result of a step after the step and its queries, as in `merge-A-B`.
fn query_ids(pattern: &str, findings: &mut Findings) -> Json {
    if ["merge-", "Field-", "reduce-", "Rows-", "transpose-"]
        .iter()
        .any(|step| pattern.contains(step))
    {
        findings.skip("choice of an earlier step's result", pattern);
        return Json::Null;
    }
    if references(pattern).next().is_some() && !pattern.starts_with('/') {
        findings.skip("choice of queries by a variable", pattern);
        return Json::Null;
    }
    // Without slashes, it is a list of ids.
    let ids = format!("/^(?:{})$/", Vec::from_iter(pattern.split('|').map(literal)).join("|"));
    let is_list = !pattern.is_empty() && !pattern.starts_with('/');
    findings.pattern(&if is_list { ids + "u" } else { pattern.into() })
}

/// A regular expression for just this text, which needs the flag `u`.
fn literal(text: &str) -> String {
    let one =
        |c: char| if c.is_alphanumeric() { c.into() } else { format!("\\u{{{:x}}}", u32::from(c)) };
    text.chars().map(one).collect()
}

/// Nothing, if it cannot be honoured.
fn add(id: &str, options: &Json, steps: &mut Json, findings: &mut Findings) -> Option<()> {
    let mut own = Json::Null;
    match id {
        "labelsToFields" if options.text("mode") == "rows" => return None,
        "merge" => own = merge(),
        "concatenate" => own = step("concatenate"),
        "transpose" => {
            own = step("transpose").with("name", json::text(options.text("firstFieldName")))
        }
        "organize" if options.text("orderByMode") == "auto" => return None,
        "organize" => organize(options, steps),
        "extractFields" => own = extract(options, findings)?,
        "configFromData" => own = bounds(options)?,
        "timeSeriesTable" => {
            for (id, set) in options.entries("").into_iter().filter(|(_, set)| set.has("stat")) {
                let trends = step("trends").with("queries", query_ids(id, findings));
                steps.push(
                    "",
                    trends.with("reduce", json::text(&reducer(set.text("stat"), findings))),
                );
            }
            // Each series has only the one column of times.
            options.entries("").iter().for_each(|(_, set)| _ = mark(set.at("timeField")));
            own = step("trends");
        }
        "joinByLabels" => {
            let join = step("join_labels").with("columns", json::texts(options.at("join")));
            own = needing(join, "by", json::text(options.text("value")));
        }
        "groupingToMatrix" => own = pivot(options)?,
        "prepareTimeSeries" => {
            let kinds: &[&str] = match options.text("format") {
                "" | "wide" => &["split", "join"],
                "multi" | "many" => &["split"],
                "long" => &["labels", "merge", "sort"],
                _ => return None,
            };
            for kind in kinds {
                steps.push("", step(kind).with("by", (*kind == "sort").then_some("Time")));
            }
        }
        "filterFieldsByName" if options.has("byVariable") => return None,
        "filterFieldsByName" => {
            for side in ["include", "exclude"] {
                let mut select = step("select").with("invert", side == "exclude");
                findings.copy(SELECT, options.at(side), &mut select);
                if select.has("columns") || select.has("regex") {
                    steps.push("", select);
                }
            }
        }
        "filterByRefId" if options.has("exclude") => return None,
        "filterByRefId" => {
            own = needing(step("queries"), "regex", query_ids(options.text("include"), findings))
        }
        "renameByRegex" => {
            let rename = step("rename").with("name", options.text("renamePattern"));
            own = needing(rename, "regex", findings.pattern(options.text("regex")));
        }
        "sortBy" => {
            let sort = step("sort").with("invert", options.has("sort.0.desc"));
            own = needing(sort, "by", json::text(options.text("sort.0.field")));
        }
        "limit" if options.has("limitField") => {
            own = step("limit").with("rows", json::number(Some(options.number("limitField")?)));
        }
        "limit" => own = step("limit").with("rows", 10),
        "convertFieldType" => {
            for conversion in options.list("conversions") {
                let (kind, column) =
                    (conversion.text("destinationType"), conversion.text("targetField"));
                match translate("number=to_number string=to_text time=to_time", kind) {
                    _ if column.is_empty() => {}
                    Some(kind) if !conversion.has("dateFormat") => {
                        steps.push("", step(kind).with("columns", column))
                    }
                    _ => findings.skip("conversion to", kind),
                }
            }
        }
        "filterByValue" => own = filter(options, findings)?,
        "reduce" => own = reduce(options, findings)?,
        "groupBy" => own = group(options, findings),
        "calculateField" => own = calculate(options)?,
        _ => {
            let (_, kind, rules) = PLAIN.iter().find(|plain| plain.0 == id)?;
            own = step(kind);
            findings.copy(rules, options, &mut own);
        }
    }
    steps.push("", own);
    Some(())
}

/// Null without the value: a step that was never filled in does nothing.
fn needing(step: Json, key: &str, value: Json) -> Json {
    if value.has("") { step.with(key, value) } else { Json::Null }
}

fn pivot(options: &Json) -> Option<Json> {
    let fields = [("rowField", "Time"), ("columnField", "Time"), ("valueField", "Value")];
    let names = fields
        .map(|(key, usual)| Some(options.text(key)).filter(|it| !it.is_empty()).unwrap_or(usual));
    let pivot = step("pivot").with("columns", names.to_vec());
    match options.text("emptyValue") {
        "null" => Some(pivot),
        word => Some(
            pivot.with("fill", vec![translate("= empty= zero=0 true=true false=false", word)?]),
        ),
    }
}

/// Of all that Grafana can take from a query, the ends of the scale of all numbers.
fn bounds(options: &Json) -> Option<Json> {
    let target = (options.text("applyTo.id"), options.text("applyTo.options"));
    let mut names = Json::Null;
    for mapping in options.list("mappings") {
        match (mapping.text("handlerKey"), mapping.text("reducerId")) {
            ("__ignore", _) => _ = mark(mapping),
            (end @ ("min" | "max"), "" | "lastNotNull") => {
                names[mapping.text("fieldName")] = end.into()
            }
            _ => return None,
        }
    }
    let query = Some(options.text("configRefId")).filter(|id| !id.is_empty()).unwrap_or("config");
    let is_honoured = names.has("") && matches!(target, ("", "") | ("byType", "number"));
    is_honoured.then(|| step("bounds").with("by", query).with("names", names))
}

fn extract(options: &Json, findings: &mut Findings) -> Option<Json> {
    let (mut own, format) = (step("extract"), options.text("format"));
    let (paths, pattern) = (mark(options.at("jsonPaths")), options.text("regExp"));
    mark(options.at("delimiter"));
    own.put("format", json::text(translate("= auto= json=json kvp=pairs regexp=", format)?));
    if format == "regexp" {
        let usual = "/(?<NewField>.*)/";
        own.put("regex", findings.pattern(if pattern.is_empty() { usual } else { pattern }));
    }
    for entry in paths.list("").iter().filter(|entry| format == "json" && entry.has("path")) {
        let (path, alias) = (entry.text("path"), entry.text("alias"));
        let dotted = path.replace('[', ".").replace([']', '"', '\''], "");
        own["names"][dotted.trim_start_matches('.')] =
            if alias.is_empty() { path } else { alias }.into();
    }
    own.set("fill", own.has("names").then_some("Not Found"));
    own = own.with("replace", options.has("replace")).with("all", !options.has("keepTime"));
    Some(needing(own, "by", json::text(options.text("source"))))
}

fn organize(options: &Json, steps: &mut Json) {
    for (key, invert) in [("includeByName", false), ("excludeByName", true)] {
        let mut names = Json::Null;
        for (name, _) in options.entries(key).into_iter().filter(|(_, flag)| flag.has("")) {
            names.push("", name.into());
        }
        steps.push("", needing(step("select").with("invert", invert), "columns", names));
    }
    let (places, mut order, mut names) = (options.entries("indexByName"), Json::Null, Json::Null);
    let place = |index: usize| places[index].1.number("").unwrap_or(f64::INFINITY);
    for index in sorted_indices(places.len(), &|a, b| place(a).total_cmp(&place(b))) {
        order.push("", places[index].0.into());
    }
    steps.push("", needing(step("order"), "columns", order));
    for (old, new) in options.entries("renameByName") {
        if !new.text("").is_empty() {
            names[old] = new.clone();
        }
    }
    steps.push("", needing(step("rename"), "names", names));
}

fn filter(options: &Json, findings: &mut Findings) -> Option<Json> {
    let mut conditions = Json::Null;
    for written in options.list("filters") {
        let (given, mut own) =
            (written.at("config.options"), object("column", written.text("fieldName")));
        let value = spelled(given.at("value"));
        match written.text("config.id") {
            "regex" => own.put("regex", findings.pattern(&format!("/{value}/"))),
            "substring" => own.set("contains", value),
            "notSubstring" => own.set("lacks", value),
            "range" | "between" => {
                own = own.with("from", given.number("from")?).with("to", given.number("to")?);
            }
            id => {
                own.set("is", translate(COMPARISONS, id)?);
                own.put("value", json::text(if id.starts_with("is") { "" } else { &value }));
            }
        }
        conditions.push("", own);
    }
    let filter = step("filter").with("any", options.text("match") != "all");
    Some(needing(
        filter.with("invert", options.text("type") == "exclude"),
        "conditions",
        conditions,
    ))
}

/// A column of the result, under the heading that overrides know it by.
pub fn summary(id: &str, name: &str, findings: &mut Findings) -> Json {
    needing(object("name", name), "reduce", json::text(&reducer(id, findings)))
}

fn reduce(options: &Json, findings: &mut Findings) -> Option<Json> {
    let (has_time, has_labels) = (options.has("includeTimeField"), options.has("labelsToFields"));
    let mut own = match options.text("mode") {
        "reduceFields" if has_time || options.list("reducers").len() > 1 => return None,
        "reduceFields" => step("collapse"),
        _ => step("reduce")
            .with("all", true)
            .with("labels", has_labels)
            .with("first_names", has_labels),
    };
    let usual = ["max".into()];
    for id in if options.at("reducers").is_null() { &usual } else { options.list("reducers") } {
        let (_, heading) = look_up(id.text("")).unwrap_or_default();
        own.push("values", summary(id.text(""), &heading, findings));
    }
    Some(if own.has("values") { own } else { Json::Null })
}

fn group(options: &Json, findings: &mut Findings) -> Json {
    let (mut own, mut by) = (step("group"), Json::Null);
    for (column, field) in options.entries("fields") {
        let (ids, operation) = (mark(field).list("aggregations"), field.text("operation"));
        if ids.is_empty() && field.has("aggregations") {
            findings.skip("aggregations", &field.at("aggregations").to_string());
        }
        if operation == "groupby" {
            by.push("", column.into());
        }
        let is_summed = operation == "aggregate" || operation == "groupby" && ids == ["count"];
        for id in ids.iter().map(|id| id.text("")).filter(|_| is_summed) {
            let mut summary = summary(id, &format!("{column} ({id})"), findings);
            // The last row of a group is its last, even if its cell is missing.
            summary.put("reduce", (id == "last").then_some("last").into());
            if !summary.is_null() {
                own.push("values", summary.with("column", column));
            }
        }
    }
    needing(own, "columns", by)
}

fn calculate(options: &Json) -> Option<Json> {
    let mut own = step("calculate").with("replace", options.has("replaceFields"));
    let usual_name = match options.text("mode") {
        "" | "reduceRow" => {
            let (reducer, heading) =
                look_up(options.at("reduce.reducer").as_str().unwrap_or("sum"))?;
            own = own
                .with("reduce", reducer)
                .with("columns", json::texts(options.at("reduce.include")));
            if options.has("reduce.nullValueMode") {
                return None;
            }
            heading
        }
        "binary" => {
            let is_for_all = options.text("binary.left.matcher.id") == "byType";
            let left = if is_for_all { String::new() } else { operand(options.at("binary.left"))? };
            let right = operand(options.at("binary.right"))?;
            let operator = translate("+=+ -=- /=/ =+ *=*", options.text("binary.operator"))?;
            let name = format!("{left} {operator} {right}");
            own = own
                .with("operator", operator)
                .with("columns", vec![Json::from(left), right.into()]);
            if is_for_all {
                return Some(own.with("name", name.trim_start()));
            }
            name
        }
        "unary" => {
            let operator = translate(
                "=abs abs=abs floor=floor ceil=ceil round=round ln=ln exp=exp",
                options.text("unary.operator"),
            )?;
            let column = options.text("unary.fieldName");
            own = own.with("operator", operator).with("columns", column);
            format!("{operator}({column})")
        }
        "cumulativeFunctions" => {
            let reducer = translate("=sum sum=sum mean=mean", options.text("cumulative.reducer"))?;
            let column = options.text("cumulative.field");
            own = own.with("reduce", reducer).with("columns", column).with("rows", u32::MAX);
            running_name("cumulative", reducer, column)
        }
        "windowFunctions" if options.text("window.windowAlignment") != "centered" => {
            let reducer = translate("=mean mean=mean", options.text("window.reducer"))?;
            let (column, size) =
                (options.text("window.field"), options.number("window.windowSize"));
            let rows = match (options.text("window.windowSizeMode"), size.unwrap_or(0.1)) {
                ("fixed", rows) => rows.ceil(),
                (_, 1.0..) => u32::MAX.into(),
                (_, share) => share,
            };
            own = own.with("reduce", reducer).with("columns", column).with("rows", rows);
            running_name("trailing moving", reducer, column)
        }
        "index" if !options.has("index.asPercentile") => "Row".into(),
        _ => return None,
    };
    Some(own.with("name", usual_name).with("name", json::text(options.text("alias"))))
}

fn running_name(kind: &str, reducer: &str, column: &str) -> String {
    if column.is_empty() {
        format!("{kind} {reducer}")
    } else {
        format!("{kind} {reducer}({column})")
    }
}

fn operand(written: &Json) -> Option<String> {
    let forms = ["", "fixed", "matcher.options"].map(|path| spelled(written.at(path)));
    forms.into_iter().find(|form| !form.is_empty() && written.text("matcher.id") != "byType")
}
