//! From a click on a part of a reply to a selector, and the panels that suit what it selects.

use lookout_dashboard::PanelKind;
use lookout_data::{Times, Value, looks_like_number};
use serde_json::Value as Json;

use crate::{form, pointer::set, starters::PANEL_TITLE};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub label: &'static str,
    pub kind: PanelKind,
    pub select: String,
    /// The query's `value`.
    value: Option<String>,
    reduce: Option<&'static str>,
    title: String,
}

pub fn selector(path: &[Step]) -> String {
    let is_plain = |key: &str| {
        key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    path.iter().fold("$".into(), |selector, step| match step {
        Step::Key(key) if is_plain(key) => format!("{selector}.{key}"),
        // Escaped, so that no part of a key is taken for a variable.
        Step::Key(key) => {
            let quoted = Json::from(key.as_str())
                .to_string()
                .replace('$', "\\u0024")
                .replace('[', "\\u005B");
            format!("{selector}[{quoted}]")
        }
        Step::Index(index) => format!("{selector}[{index}]"),
    })
}

fn at<'a>(reply: &'a Json, path: &[Step]) -> &'a Json {
    path.iter().fold(reply, |json, step| match step {
        Step::Key(key) => &json[key],
        Step::Index(index) => &json[index],
    })
}

fn is_amount(json: &Json) -> bool {
    json.is_number() || json.as_str().is_some_and(looks_like_number)
}

fn fields(record: &Json) -> Vec<&Json> {
    record.as_object().map_or_else(
        || record.as_array().into_iter().flatten().collect(),
        |keys| keys.values().collect(),
    )
}

fn is_time(json: &Json) -> bool {
    Times::is_evident(&Value::from(json))
}

/// The best first.
pub fn suggestions(reply: &Json, path: &[Step]) -> Vec<Suggestion> {
    use PanelKind::{BarChart, BarGauge, Gauge, PieChart, Stat, StateTimeline, Table, TimeSeries};
    let name =
        path.iter().rev().find_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
    let title = name.map_or("Result".into(), |name| form::label(&name.replace('-', " ")));
    let own = |label, kind| Suggestion {
        label,
        kind,
        select: selector(path),
        value: None,
        reduce: None,
        title: title.clone(),
    };
    let has = |record: &Json, test: fn(&Json) -> bool| fields(record).into_iter().any(test);
    let has_amount = |record: &Json| has(record, |field| is_amount(field) && !is_time(field));
    match (at(reply, path), path) {
        (Json::Array(items), _) => {
            let record = items.first().unwrap_or(&Json::Null);
            let count = Suggestion {
                select: selector(path) + "[*]",
                reduce: Some("count"),
                ..own("Count", Stat)
            };
            let mut all = vec![own("Table", Table), count];
            match (has_amount(record), has(record, is_time)) {
                (true, true)
                    if fields(record)
                        .into_iter()
                        .all(|field| is_amount(field) || is_time(field)) =>
                {
                    all.insert(0, own("Chart", TimeSeries))
                }
                (true, true) => all.push(own("Chart", TimeSeries)),
                (true, false) => all.push(own("Bar chart", BarChart)),
                _ => {}
            }
            all
        }
        (object @ Json::Object(_), _) if has_amount(object) => vec![
            own("Table", Table),
            own("Bars", BarGauge),
            own("Pie chart", PieChart),
            own("Chart", TimeSeries),
        ],
        (Json::Object(_), _) => vec![own("Table", Table)],
        (value, [list @ .., Step::Index(_), Step::Key(field)]) if is_amount(value) => {
            let all = |label, kind, reduce| Suggestion {
                select: selector(list),
                value: Some(field.clone()),
                reduce,
                ..own(label, kind)
            };
            let is_timed = has(at(reply, &path[..path.len() - 1]), is_time);
            let each = if is_timed {
                all("Chart of all", TimeSeries, None)
            } else {
                all("Bar chart of all", BarChart, None)
            };
            vec![own("This value", Stat), all("Sum of all", Stat, Some("sum")), each]
        }
        (value, _) if is_amount(value) => {
            vec![own("Stat", Stat), own("Chart", TimeSeries), own("Gauge", Gauge)]
        }
        _ => vec![own("Stat", Stat), own("State timeline", StateTimeline)],
    }
}

impl Suggestion {
    /// The panel with only the selector of its query at `query` changed.
    pub fn selected_in(&self, panel: &Json, query: &str) -> Json {
        let mut panel = panel.clone();
        set(&mut panel, &format!("{query}/select"), Some(self.select.as_str().into()));
        set(&mut panel, &format!("{query}/value"), self.value.as_deref().map(Json::from));
        panel
    }

    /// With its type too. A title that the user typed stays; that of the `earlier` suggestion does not.
    pub fn applied_to(&self, panel: &Json, query: &str, earlier: Option<&Self>) -> Json {
        let mut panel = self.selected_in(panel, query);
        set(&mut panel, "/type", Some(self.kind.word().into()));
        set(&mut panel, "/reduce", self.reduce.map(Json::from));
        if panel["title"] == PANEL_TITLE
            || earlier.is_some_and(|earlier| panel["title"] == *earlier.title)
        {
            panel["title"] = self.title.as_str().into();
        }
        panel
    }

    pub fn is_applied_to(&self, panel: &Json, query: &str) -> bool {
        self.applied_to(panel, query, None) == *panel
    }
}
