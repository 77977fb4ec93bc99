//! Thresholds and value mappings.

use serde_json::Value as Json;

use crate::{
    audit::mark,
    color::{COLOR, color},
    json::{self, Paths, object, spelled},
    rule::{Findings, NUMBER, Read, Rule},
};

/// The first step is the base, whatever value it has. A value passes the steps in their order, so
/// one that is out of order begins no lower than those before it.
pub fn thresholds(steps: &Json, findings: &mut Findings) -> Json {
    let (mut own, mut floor) = (Json::Null, None::<f64>);
    for (index, step) in steps.list("").iter().enumerate() {
        let (from, color) = (step.number("value"), color(step.at("color"), findings));
        if index == 0 {
            mark(step.at("value"));
        }
        floor = from
            .map(|from| floor.map_or(from, |floor| floor.max(from)))
            .filter(|_| index > 0)
            .or(floor);
        if !color.is_null() && (index == 0 || from.is_some()) {
            own.push("", object("value", json::number(floor)).with("color", color));
        }
    }
    own
}

/// Also reads the older form, which has no `options`.
pub fn mappings(written: &Json, findings: &mut Findings) -> Json {
    // An empty text hides the value.
    const TEXT: Read = Read::With(|text, _| spelled(text).into());
    const RESULT: &[Rule] = &[("text", "text", TEXT), ("color", "color", COLOR)];
    const RANGE: &[Rule] = &[("from", "from", NUMBER), ("to", "to", NUMBER)];
    let mut own = Json::Null;
    let mut add = |mut matcher: Json, result: &Json, findings: &mut Findings| {
        mark(result.at("index"));
        findings.copy(RESULT, result, &mut matcher);
        if ["value", "from", "to", "regex"].iter().any(|key| matcher.get(key).is_some()) {
            own.push("", matcher);
        }
    };
    let equal_to = |value: Option<&str>| Json::from_iter([("value", value)]);
    for mapping in written.list("") {
        let (options, result) = (mapping.at("options"), mapping.at("options.result"));
        match spelled(mapping.at("type")).as_str() {
            "value" => {
                for (value, result) in options.entries("") {
                    add(equal_to(Some(value)), result, findings);
                }
            }
            "range"
                if ["from", "to"]
                    .iter()
                    .any(|end| options.has(end) && options.number(end).is_none()) =>
            {
                findings.skip("range of a mapping", &mark(options).to_string())
            }
            "range" => {
                let range = Some(findings.read(RANGE, options)).filter(|range| !range.is_null());
                add(range.unwrap_or_else(|| object("from", f64::MIN)), result, findings)
            }
            "regex" => {
                let regex = object("regex", findings.pattern(options.text("pattern")));
                add(regex.with("only_text", true), result, findings)
            }
            "special" => {
                for kind in options.text("match").split('+') {
                    let value = match kind {
                        "null" => None,
                        "nan" => Some("NaN"),
                        "empty" => Some(""),
                        flag => Some(flag),
                    };
                    add(equal_to(value), result, findings);
                }
            }
            kind if kind != "2" && mapping.has("value") => {
                let value = spelled(mapping.at("value"));
                add(equal_to(Some(&*value).filter(|value| *value != "null")), mapping, findings);
            }
            _ if mapping.text("from") == "null" => add(equal_to(None), mapping, findings),
            "" | "1" | "2" => add(findings.read(RANGE, mapping), mapping, findings),
            kind => findings.skip("kind of mapping", kind),
        }
    }
    own
}
