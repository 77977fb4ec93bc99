//! Checks the file's panels. A fault in one costs that panel alone.

use std::rc::Rc;

use super::{
    Problem, file,
    site::{Sources, claim_id},
};
use crate::model::{
    Content, GRID_COLUMNS, Mapping, Matcher, Panel, PanelKind, Place, Selection, Selector, Sort,
    Style, Target, Threshold, Unavailable, Unit, nearest,
};

const MAX_DECIMALS: u8 = 12;
const MAX_HEIGHT: u32 = 100;

/// Builds the panels of one dashboard.
pub(super) struct Panels<'a> {
    pub sources: &'a Sources,
    pub problems: &'a mut Vec<Problem>,
    pub ids: Vec<String>,
}

impl Panels<'_> {
    pub fn build(
        &mut self,
        written: Vec<file::Panel>,
        parent: &str,
    ) -> Result<Vec<Rc<Panel>>, Problem> {
        let mut panels = Vec::new();
        for (index, panel) in written.into_iter().enumerate() {
            let place = format!("{parent}.panels[{index}]");
            claim_id(&mut self.ids, &panel.id, &place)?;
            let content = self.content(&panel, &place).map(Rc::new);
            let kind = content.as_ref().map_or(PanelKind::Stat, |content| content.kind);
            panels.push(Rc::new(Panel {
                place: grid_place(panel.position.as_ref(), kind),
                title: panel.title.unwrap_or_else(|| panel.id.clone()),
                id: panel.id,
                description: panel.description,
                content,
            }));
        }
        Ok(panels)
    }

    fn report(&mut self, place: String, cause: String) -> Unavailable {
        self.problems.push(Problem::error(place, &cause));
        Unavailable::Misconfigured(cause)
    }

    fn content(&mut self, panel: &file::Panel, place: &str) -> Result<Content, Unavailable> {
        let kind = PanelKind::try_from(panel.kind.clone()).map_err(|cause| {
            self.problems.push(Problem::error(format!("{place}.type"), &cause));
            Unavailable::Unsupported(format!("The panel type {cause}."))
        })?;
        let mut targets = Vec::new();
        if let Some(query) = &panel.query {
            targets.push(self.target(query, &format!("{place}.query"))?);
        }
        for (index, query) in panel.queries.iter().enumerate() {
            targets.push(self.target(query, &format!("{place}.queries[{index}]"))?);
        }
        if targets.is_empty() {
            return Err(self.report(place.into(), "the panel has no query".into()));
        }
        let mut overrides = Vec::new();
        for (index, over) in panel.overrides.iter().enumerate() {
            let style = self.style(over.style(), &format!("{place}.overrides[{index}]"))?;
            let style = Style { title: over.title.clone(), hidden: over.hidden, ..style };
            overrides.push((over.name.clone(), style));
        }
        Ok(Content {
            kind,
            targets,
            style: self.style(panel.style(), place)?,
            overrides,
            reducer: panel.reduce.unwrap_or_default(),
            sparkline: panel.sparkline,
            stack: panel.stack,
            sort: (panel.sort.as_ref())
                .map(|sort| Sort { column: sort.by.clone(), descending: sort.descending }),
        })
    }

    fn target(&mut self, query: &file::Query, place: &str) -> Result<Target, Unavailable> {
        let source = match self.sources.iter().find(|(id, _)| *id == query.source) {
            Some((_, Ok(source))) => source.clone(),
            Some((_, Err(cause))) => {
                return Err(Unavailable::Unsupported(format!("The source type {cause}.")));
            }
            None => {
                let meant = nearest(&query.source, self.sources.iter().map(|(id, _)| id.as_str()));
                let hint = meant.map(|id| format!("; the nearest known one is \"{id}\""));
                let cause =
                    format!("unknown source \"{}\"{}", query.source, hint.unwrap_or_default());
                return Err(self.report(format!("{place}.source"), cause));
            }
        };
        let select = query.select.clone().map_or(Ok(Selector::default()), Selector::try_from);
        Ok(Target {
            source,
            path: query.path.clone().unwrap_or_default(),
            selection: Selection {
                select: select.map_err(|cause| self.report(format!("{place}.select"), cause))?,
                time: query.time.clone(),
                label: query.label.clone(),
                value: query.value.clone(),
            },
            legend: query.legend.clone(),
        })
    }

    fn style(&mut self, keys: file::StyleKeys, place: &str) -> Result<Style, Unavailable> {
        if keys.decimals > Some(MAX_DECIMALS) {
            return Err(self.report(
                format!("{place}.decimals"),
                format!("the limit is {MAX_DECIMALS} decimals"),
            ));
        }
        if keys.min.zip(keys.max).is_some_and(|(min, max)| min >= max) {
            return Err(self.report(format!("{place}.max"), "max must be greater than min".into()));
        }
        let mut thresholds: Vec<_> = (keys.thresholds.iter())
            .map(|step| Threshold {
                from: step.value.unwrap_or(f64::NEG_INFINITY),
                color: step.color.clone(),
            })
            .collect();
        crate::model::sort_by(&mut thresholds, |a, b| a.from.total_cmp(&b.from));
        let mut mappings = Vec::new();
        for (index, mapping) in keys.mappings.iter().enumerate() {
            let matcher = match (&mapping.value, mapping.from, mapping.to) {
                (Some(value), None, None) => Matcher::Equals(value.clone()),
                (None, from, to) if from.or(to).is_some() => {
                    Matcher::Between(from.unwrap_or(f64::NEG_INFINITY), to.unwrap_or(f64::INFINITY))
                }
                _ => {
                    let cause = "a mapping needs either a value, or a range with from or to".into();
                    return Err(self.report(format!("{place}.mappings[{index}]"), cause));
                }
            };
            mappings.push(Mapping {
                matcher,
                text: mapping.text.clone(),
                color: mapping.color.clone(),
            });
        }
        Ok(Style {
            unit: keys.unit.map(Unit::named),
            decimals: keys.decimals,
            min: keys.min,
            max: keys.max,
            color: keys.color.cloned(),
            thresholds,
            mappings,
            ..Style::default()
        })
    }
}

fn grid_place(position: Option<&file::Position>, kind: PanelKind) -> Place {
    let (width, height) = match kind {
        PanelKind::Stat | PanelKind::Gauge => (6, 5),
        _ => (12, 8),
    };
    let given = |key: fn(&file::Position) -> Option<u16>| position.and_then(key).map(u32::from);
    let width = given(|p| p.w).unwrap_or(width).clamp(1, GRID_COLUMNS);
    Place {
        at: given(|p| p.x).zip(given(|p| p.y)).map(|(x, y)| (x.min(GRID_COLUMNS - width), y)),
        width,
        height: given(|p| p.h).unwrap_or(height).clamp(2, MAX_HEIGHT),
    }
}
