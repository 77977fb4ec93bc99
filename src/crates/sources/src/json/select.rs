//! What a selector has found in a reply, and what to call each match.

use std::cell::{Cell, RefCell};

use indexmap::IndexMap;
use lookout_data::{Located, OverBudget, Selection, Step, Value, field_at, looks_like_number};
use serde_json::Value as Json;

use super::{
    records::{Records, is_nested},
    roles::name_field,
};

pub(super) struct Found<'a> {
    root: &'a Json,
    is_paged: bool,
    selection: &'a Selection,
    matches: Vec<Located<'a>>,
    /// For each step, whether it tells one match from the others.
    is_telling: Vec<bool>,
    /// For each list, by its address, the field that names its records.
    name_fields: RefCell<IndexMap<usize, Option<String>>>,
    has_unnamed_record: Cell<bool>,
}

impl<'a> Found<'a> {
    pub fn new(root: &'a Json, selection: &'a Selection) -> Result<Self, OverBudget> {
        Ok(Self::of(root, selection, selection.select.find(root)?))
    }

    /// `root` is the list of pages. A list that the selector names gives its items.
    pub fn in_pages(root: &'a Json, selection: &'a Selection) -> Result<Self, OverBudget> {
        let mut matches = Vec::new();
        for (number, page) in root.as_array().into_iter().flatten().enumerate() {
            for Located { mut steps, json } in selection.select.find(page)? {
                steps.insert(0, Step::Index(number));
                let item = |(index, json)| Located {
                    steps: [&steps[..], &[Step::Index(index)]].concat(),
                    json,
                };
                match json.as_array().filter(|_| selection.select.is_singular()) {
                    Some(items) => matches.extend(items.iter().enumerate().map(item)),
                    None => matches.push(Located { steps, json }),
                }
            }
        }
        let mut firsts = IndexMap::new();
        matches.retain(|found| !is_repeat(root, &found.steps, &mut firsts));
        let mut found = Self { is_paged: true, ..Self::of(root, selection, matches) };
        found.is_telling.first_mut().into_iter().for_each(|page| *page = false);
        Ok(found)
    }

    fn of(root: &'a Json, selection: &'a Selection, matches: Vec<Located<'a>>) -> Self {
        // A step that the selector spells out tells nothing, unless it spells several.
        let spelled: Vec<&str> =
            selection.select.text().split(['.', '[', ']', '\'', '"', ',']).collect();
        let steps = matches.first().map_or(&[][..], |first| &first.steps);
        let is_telling = steps.iter().enumerate().map(|(depth, step)| {
            !spelled.contains(&step.to_string().as_str())
                || matches.iter().any(|other| other.steps.get(depth) != Some(step))
        });
        let is_telling = is_telling.collect();
        Self {
            is_paged: false,
            root,
            selection,
            matches,
            is_telling,
            name_fields: RefCell::default(),
            has_unnamed_record: Cell::new(false),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.matches.is_empty()
    }

    /// The value at the one place that the selector names.
    pub fn single(&self) -> Option<&'a Json> {
        Some(
            self.matches
                .first()
                .filter(|_| self.selection.select.is_singular() && !self.is_paged)?
                .json,
        )
    }

    /// The last step to all matches, such as `amount`.
    pub fn name(&self) -> String {
        let last =
            self.matches.first().and_then(|first| first.steps.iter().enumerate().next_back());
        // The position of a list says nothing of what is in it.
        let is_list_position =
            |step: &Step| matches!(step, Step::Index(_)) && self.single().is_some_and(is_nested);
        let last = last.filter(|(_, step)| !is_list_position(step));
        let shared = last.filter(|(depth, _)| self.single().is_some() || !self.is_telling[*depth]);
        shared.map(|(_, step)| step.to_string()).unwrap_or_default()
    }

    /// The matches as rows. With `joins_lists`, lists of records give their records.
    pub fn records(&self, joins_lists: bool) -> Records<'a> {
        let items = || self.matches.iter().map(|found| found.json);
        let is_list =
            |json: &Json| json.as_array().is_some_and(|items| items.iter().all(Json::is_object));
        if joins_lists && items().all(is_list) {
            return Records::of_items(items().filter_map(Json::as_array).flatten().collect());
        }
        let has_key =
            |found: &Located| self.telling(found).any(|(_, step)| matches!(step, Step::Name(_)));
        let path = |found: &Located| {
            self.telling(found).map(|(_, step)| step.to_string()).collect::<Vec<_>>().join(" ")
        };
        let records = match self.matches.iter().any(has_key) {
            true => Records::of_entries(self.matches.iter().map(|found| (path(found), found.json))),
            false => Records::of_items(items().collect()),
        };
        let Selection { time, label, .. } = self.selection;
        if (time.is_none() && label.is_none()) || items().any(is_nested) {
            return records;
        }
        let parent = |found: &Located| self.at(&found.steps[..found.steps.len().saturating_sub(1)]);
        records.with_parents(self.matches.iter().map(parent).collect())
    }

    /// The keys on the way to a match, with the name of each record in place of its position.
    pub fn name_of(&self, index: usize) -> String {
        let Some(found) = self.matches.get(index) else { return index.to_string() };
        let name = |(depth, step): (usize, &Step)| {
            let record =
                matches!(step, Step::Index(_)).then(|| self.record_name(&found.steps[..=depth]));
            record.flatten().unwrap_or_else(|| step.to_string())
        };
        let names: Vec<String> = self.telling(found).map(name).collect();
        if names.is_empty() { self.name() } else { names.join(" ") }
    }

    fn record_name(&self, steps: &[Step]) -> Option<String> {
        let (list, record) = (self.at(&steps[..steps.len() - 1]), self.at(steps));
        let labelled = self.selection.label.as_ref().and_then(|label| field_at(record, label));
        let name = labelled.or_else(|| field_at(record, &self.name_field(list)?));
        let has_others = list.as_array().is_some_and(|items| items.len() > 1);
        self.has_unnamed_record
            .update(|has| has || (name.is_none() && record.is_object() && has_others));
        Some(Value::from(name?).to_string())
    }

    fn name_field(&self, list: &Json) -> Option<String> {
        let mut known = self.name_fields.borrow_mut();
        known
            .entry(std::ptr::from_ref(list).addr())
            .or_insert_with(|| name_field(&Records::of(list, None)?))
            .clone()
    }

    /// Whether [`Self::name_of`] has had to name a record by its position.
    pub fn has_unnamed_record(&self) -> bool {
        self.has_unnamed_record.get()
    }

    /// Whether a filter has picked one record by its name, as `[?@.name == 'web']` does.
    pub fn picks_one_record(&self) -> bool {
        let ([found], text) = (&self.matches[..], self.selection.select.text().replace(' ', ""))
        else {
            return false;
        };
        let mut lists = self.telling(found).map(|(depth, _)| self.at(&found.steps[..depth]));
        let is_compared = |field: &str| {
            [format!(".{field}=="), format!("{field}']==")].iter().any(|test| text.contains(test))
        };
        let is_by_name = |list| self.name_field(list).is_some_and(|field| is_compared(&field));
        !text.contains("||")
            && (["id", "name"].into_iter().any(is_compared) || lists.any(is_by_name))
    }

    fn telling<'s>(&self, found: &'s Located<'a>) -> impl Iterator<Item = (usize, &'s Step<'a>)> {
        found
            .steps
            .iter()
            .enumerate()
            .filter(|(depth, _)| self.is_telling.get(*depth) != Some(&false))
    }

    fn at(&self, steps: &[Step]) -> &'a Json {
        steps.iter().fold(self.root, |json, step| step.within(json))
    }
}

/// Whether a match lies in a row that an earlier page has too: a row of names, or a record that a new
/// one has pushed on to the next page. `firsts` has the first of each such row, with its page.
fn is_repeat<'a>(
    pages: &'a Json,
    steps: &[Step<'a>],
    firsts: &mut IndexMap<String, (Step<'a>, &'a Json)>,
) -> bool {
    let Some(depth) = steps.iter().skip(1).position(|step| matches!(step, Step::Index(_))) else {
        return false;
    };
    let row = steps[..depth + 2].iter().fold(pages, |json, step| step.within(json));
    let are_names = |cells: &Vec<Json>| {
        cells.iter().all(|it| it.as_str().is_some_and(|it| !looks_like_number(it)))
    };
    let is_heading = steps[depth + 1] == Step::Index(0) && row.as_array().is_some_and(are_names);
    let Some(id) = row.get("id").filter(|id| !id.is_null()).or(is_heading.then_some(row)) else {
        return false;
    };
    let (page, first) = *firsts.entry(id.to_string()).or_insert((steps[0], row));
    page != steps[0] && first == row
}
