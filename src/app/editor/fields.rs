//! The form for any part of a config, drawn from its schema.

use lookout_dashboard::{
    SourceKind, Takes,
    written::{items, text},
};
use lookout_data::Hue;
use lookout_editor::{
    Edit,
    form::{self, Control, Field},
    pointer::{child, get},
    starters,
};
use serde_json::Value as Json;
use yew::prelude::*;

use super::input::Input;
use crate::app::{
    added_sources::Sources,
    controls::{PromqlField, Select},
    icon::Icon,
    zone,
};

const CODE_KEYS: [&str; 9] =
    ["path", "select", "next", "filter", "regex", "url", "query", "cursor", "event_name"];
const COMMON_UNITS: &str = "short percent percentunit bytes decbytes Bps bps ms s reqps ops celsius watt currencyUSD currencyEUR none";

/// The JSON that a form edits.
pub struct Target<'a> {
    pub json: &'a Json,
    pub sources: &'a Sources,
    pub edit: &'a Callback<Edit>,
}

/// One value in it.
#[derive(Clone, Copy)]
struct Spot<'a> {
    pointer: &'a str,
    key: &'a str,
    schema: &'a Json,
    is_required: bool,
    /// The type of the panel, source, variable or transformation that it is part of.
    kind: &'a str,
}

/// The suggestions of the fields that have some.
pub fn datalists() -> Html {
    let list = |id: &'static str, values: Vec<String>| html! { <datalist {id}>{ for values.into_iter().map(|value| html! { <option {value} /> }) }</datalist> };
    html! {
        <>
            { list("units", COMMON_UNITS.split(' ').map(String::from).collect()) }
            { list("colors", Hue::ALL.iter().map(|hue| hue.word().into()).collect()) }
            { list("zones", ["browser", "utc"].map(String::from).into_iter().chain(zone::names()).collect()) }
        </>
    }
}

fn parent_of(pointer: &str) -> &str {
    pointer.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn help(schema: &Json) -> Html {
    Some(form::help(schema))
        .filter(|help| !help.is_empty())
        .map(|help| html! { <small>{ help }</small> })
        .unwrap_or_default()
}

impl Target<'_> {
    /// The fields of the object at `pointer` whose keys are `shown`.
    pub fn object(
        &self,
        pointer: &str,
        schema: &Json,
        outer_kind: &str,
        is_shown: &dyn Fn(&str) -> bool,
    ) -> Html {
        let value = get(self.json, pointer);
        let has = |key: &str| schema["properties"][key].is_object();
        let kind = match self.sources.get(text(&value["source"])) {
            // An override's `type` is that of a column.
            _ if has("type") && !has("unset") => text(&value["type"]),
            Some(source) if has("expr") => source.kind.word(),
            None if has("expr")
                && (value["expr"].is_string() || text(&value["source"]).starts_with('$')) =>
            {
                "prometheus"
            }
            None if has("expr") => "json",
            _ => outer_kind,
        };
        let fields =
            form::fields(schema, value, kind).into_iter().filter(|field| is_shown(field.key));
        let (main, more): (Vec<_>, Vec<_>) = fields.partition(|field| field.is_main);
        let set = more.iter().filter(|field| !value[field.key].is_null()).count();
        let draw = |Field { key, schema: own, is_required, .. }: Field| {
            let spot = Spot { pointer: &child(pointer, key), key, schema: own, is_required, kind };
            let field = if key == "source" { self.source(spot, schema) } else { self.field(spot) };
            html! { <div key={key} class="entry-field" data-key={key.to_owned()}>{ field }</div> }
        };
        html! {
            <>
                <>{ for main.into_iter().map(draw) }</>
                if !more.is_empty() {
                    <details class="more-options">
                        <summary>{ "More options" }if set > 0 { <span class="muted">{ format!(" · {set} set") }</span> }</summary>
                        <div class="fields">{ for more.into_iter().map(draw) }</div>
                    </details>
                }
            </>
        }
    }

    /// One key of the object at `pointer`, where it has a page to itself.
    pub fn whole(&self, pointer: &str, schema: &Json, key: &str) -> Html {
        let kind = text(&get(self.json, pointer)["type"]);
        self.field(Spot {
            pointer: &child(pointer, key),
            key,
            schema: &schema["properties"][key],
            is_required: false,
            kind,
        })
    }

    fn source(&self, spot: Spot, owner: &Json) -> Html {
        let variables =
            items(&self.json["variables"]).iter().filter(|variable| variable["type"] == "source");
        let ids = self
            .sources
            .all
            .iter()
            .map(|source| source.id.clone())
            .chain(variables.map(|it| format!("${}", text(&it["name"]))));
        let none = (!spot.is_required).then(|| (String::new(), "Default".to_owned()));
        let options = Vec::from_iter(none.into_iter().chain(ids.map(|id| (id.clone(), id))));
        let parent = parent_of(spot.pointer).to_owned();
        let query = owner["properties"]["expr"]
            .is_object()
            .then(|| (get(self.json, &parent).clone(), owner.clone()));
        let (pointer, sources) = (spot.pointer.to_owned(), self.sources.clone());
        let on_change = self.edit.reform(move |id: String| match &query {
            Some((query, schema)) => {
                let kind = sources.get(&id).map_or(SourceKind::Prometheus, |source| source.kind);
                Edit::Set(parent.clone(), Some(starters::with_source(query, schema, &id, kind)))
            }
            None => Edit::Set(pointer.clone(), (!id.is_empty()).then(|| id.into())),
        });
        html! { <label>{ "Source" }<Select name={spot.pointer.to_owned()} value={text(get(self.json, spot.pointer)).to_owned()} {options} {on_change} /></label> }
    }

    fn field(&self, mut spot: Spot) -> Html {
        let (value, label) = (get(self.json, spot.pointer), form::label(spot.key));
        let source = self.sources.get(text(&get(self.json, parent_of(spot.pointer))["source"]));
        let usual = self.sources.all.iter().find(|it| it.kind.takes() == Takes::Expression);
        let described = help(spot.schema);
        // A variable's query is a text for Prometheus or Loki, and an object for any other source.
        let is_object = value.is_object()
            || (value.is_null() && source.is_some_and(|it| it.kind.takes() == Takes::Path));
        let alternative =
            form::alternative(spot.schema, if is_object { "object" } else { "string" });
        spot.schema = alternative.unwrap_or(spot.schema);
        let (name, pointer) = (spot.pointer.to_owned(), spot.pointer.to_owned());
        let nested = |body: Html| html! { <fieldset><legend>{ label.clone() }</legend>{ described.clone() }{ body }</fieldset> };
        match form::control(spot.schema, value) {
            Control::Text if spot.key == "expr" && usual.is_some() => html! {
                <div class="labelled">
                    if let Some(source) = source.or(usual) {
                        <span>{ source.kind.language() }</span>
                        <PromqlField source={source.clone()} expr={text(value).to_owned()}
                            on_input={self.edit.reform(move |expr: String| Edit::Type(pointer.clone(), Some(expr.into())))} />
                    }
                </div>
            },
            Control::Checkbox => {
                let checked = *value == true;
                let onchange = self
                    .edit
                    .reform(move |_| Edit::Set(pointer.clone(), (!checked).then_some(true.into())));
                html! { <><label class="check"><input type="checkbox" {name} {checked} {onchange} />{ label }</label>{ described }</> }
            }
            Control::Group => nested(self.object(spot.pointer, spot.schema, spot.kind, &|key| {
                key != "source" || alternative.is_none() || source.is_none()
            })),
            Control::List(item) => nested(self.list(spot, item)),
            Control::Map(item) => nested(self.map(spot, item)),
            _ => html! { <><label>{ label }{ self.control(spot, None) }</label>{ described }</> },
        }
    }

    /// A field for one value. A key that must be there is never removed, only emptied.
    fn control(
        &self,
        Spot { pointer, key, schema, is_required, .. }: Spot,
        label: Option<String>,
    ) -> Html {
        let (value, name) = (self.json.pointer(pointer), pointer.to_owned());
        let control = form::control(schema, value.unwrap_or(&Json::Null));
        let (typed, pointer) = (form::typed_form(&control, value), pointer.to_owned());
        if let Control::Choice(choices) = &control {
            let word = |choice: &Json| form::typed_form(&Control::Text, Some(choice));
            let none = (!is_required).then(|| (String::new(), "Default".to_owned()));
            let options = Vec::from_iter(
                none.into_iter()
                    .chain(choices.iter().map(|choice| (word(choice), form::label(&word(choice))))),
            );
            let choices = Vec::from_iter(choices.iter().copied().cloned());
            let on_change = self.edit.reform(move |chosen: String| {
                Edit::Set(pointer.clone(), choices.iter().find(|it| word(it) == chosen).cloned())
            });
            return html! { <Select {name} {label} value={typed} {options} {on_change} /> };
        }
        let plain = match control {
            Control::Text => Control::Text,
            Control::Lines => Control::Lines,
            Control::Number => Control::Number,
            _ => Control::Any,
        };
        let is_long = plain == Control::Lines
            || matches!(key, "body" | "subscribe" | "description")
            || (key == "text" && !pointer.contains("/mappings/") && pointer.contains("/panels/"));
        let is_code = CODE_KEYS.contains(&key) || matches!(key, "body" | "subscribe");
        let list = match key {
            "unit" => Some("units"),
            "color" | "gradient" => Some("colors"),
            "timezone" => Some("zones"),
            _ => None,
        };
        let keeps = is_required || (key == "title" && value.is_some());
        let read = Callback::from(move |typed: String| form::read(&plain, &typed));
        let on_value = self.edit.reform(move |value: Option<Json>| {
            Edit::Type(pointer.clone(), value.or(keeps.then(|| "".into())))
        });
        html! { <Input {name} {label} text={typed} {read} {on_value} {is_long} {is_code} {list} /> }
    }

    fn list(&self, spot: Spot, item: &Json) -> Html {
        let (all, noun) = (
            items(get(self.json, spot.pointer)),
            form::label(spot.key.strip_suffix('s').unwrap_or(spot.key)).to_lowercase(),
        );
        let change = |change: &dyn Fn(&mut Vec<Json>)| {
            let mut items = all.to_vec();
            change(&mut items);
            let edit = Edit::Set(spot.pointer.into(), (!items.is_empty()).then(|| items.into()));
            self.edit.reform(move |_: MouseEvent| edit.clone())
        };
        let entries = all.iter().enumerate().map(|(index, value)| {
            let (pointer, label) = (child(spot.pointer, index), format!("{noun} {}", index + 1));
            let body = match form::control(item, value) {
                Control::Group => self.object(&pointer, item, spot.kind, &|_| true),
                _ => self.control(Spot { pointer: &pointer, schema: item, is_required: true, ..spot }, Some(label.clone())),
            };
            html! {
                <li>
                    <div class="fields">{ body }</div>
                    <div class="item-tools">
                        <button type="button" class="button square" data-do="remove-item" title="Remove" aria-label={format!("Remove {label}")}
                            onclick={change(&|items| _ = items.remove(index))}>{ Icon::Trash.html() }</button>
                        if index > 0 {
                            <button type="button" class="button square" data-do="raise-item" title="Move up" aria-label={format!("Move {label} up")}
                                onclick={change(&|items| items.swap(index - 1, index))}>{ Icon::Up.html() }</button>
                        }
                    </div>
                </li>
            }
        });
        let new = starters::item(
            spot.key,
            item,
            get(self.json, spot.pointer),
            &starters::query(self.json, &self.sources.all),
        );
        html! {
            <>
                <ol class="items">{ for entries }</ol>
                <button type="button" class="button add" data-add={spot.pointer.to_owned()} onclick={change(&|items| items.push(new.clone()))}>{ Icon::Plus.html() }{ format!("Add {noun}") }</button>
            </>
        }
    }

    fn map(&self, spot: Spot, item: &Json) -> Html {
        let all = get(self.json, spot.pointer).as_object().cloned().unwrap_or_default();
        let entries = all.keys().enumerate().map(|(index, key)| {
            let (pointer, own, keys) = (child(spot.pointer, key), key.clone(), all.clone());
            let rename = Callback::from(move |typed: String| match typed != own && keys.contains_key(&typed) {
                true => Err("That name is used already.".into()),
                false => Ok(Some(keys.iter().map(|(key, value)| (if *key == own { &typed } else { key }, value.clone())).collect())),
            });
            let (whole, removed) = (spot.pointer.to_owned(), pointer.clone());
            html! {
                <li>
                    <div class="fields pair">
                        <Input name={format!("{whole} name {index}")} label={format!("Name {}", index + 1)} text={key.clone()} read={rename}
                            on_value={self.edit.reform(move |renamed| Edit::Type(whole.clone(), renamed))} />
                        { self.control(Spot { pointer: &pointer, schema: item, is_required: true, ..spot }, Some(format!("Value {}", index + 1))) }
                    </div>
                    <div class="item-tools">{ Icon::Trash.button("remove-item", "Remove", self.edit.reform(move |_| Edit::Set(removed.clone(), None))) }</div>
                </li>
            }
        });
        let new = child(spot.pointer, "");
        html! {
            <>
                <ol class="items">{ for entries }</ol>
                <button type="button" class="button add" data-add={spot.pointer.to_owned()} disabled={all.contains_key("")}
                    onclick={self.edit.reform(move |_| Edit::Set(new.clone(), Some("".into())))}>{ Icon::Plus.html() }{ "Add" }</button>
            </>
        }
    }
}
