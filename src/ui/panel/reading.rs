//! One value of a stat, gauge or bar gauge, and how it is written.

use yew::prelude::*;

use super::ViewProps;
use crate::model::{Color, Series, Shown, Style, Value};

pub struct Reading<'a> {
    pub series: &'a Series,
    pub style: Style,
    pub value: Value,
    pub shown: Shown,
    /// Left out where the panel's title says it all.
    pub name: Option<String>,
    /// The ends of its gauge.
    pub bounds: (f64, f64),
}

pub fn readings(ViewProps { content, frame }: &ViewProps) -> Vec<Reading<'_>> {
    let values: Vec<Value> =
        frame.series.iter().map(|series| content.reducer.apply(series)).collect();
    let readings = frame.series.iter().zip(&values).map(|(series, value)| {
        let style = content.style_of(&series.name);
        Reading {
            series,
            value: value.clone(),
            shown: style.show(value),
            name: style.title.clone().or_else(|| (values.len() > 1).then(|| series.name.clone())),
            bounds: style.bounds(values.iter().filter_map(Value::number)),
            style,
        }
    });
    readings.collect()
}

/// The CSS that gives an element its colour, if it has one.
pub fn tone(color: Option<&Color>) -> String {
    color.map(|color| format!("--tone: {};", color.css())).unwrap_or_default()
}

impl Reading<'_> {
    pub fn tone(&self) -> String {
        tone(self.shown.color.as_ref())
    }

    /// How far along its gauge `number` lies, from 0 to 1.
    pub fn fraction_of(&self, number: f64) -> f64 {
        let (min, max) = self.bounds;
        ((number - min) / (max - min)).clamp(0.0, 1.0)
    }

    pub fn fraction(&self) -> f64 {
        self.value.number().map_or(0.0, |number| self.fraction_of(number))
    }

    pub fn value_html(&self) -> Html {
        let Shown { text, suffix, .. } = &self.shown;
        // The font is sized by this, so that the text always fits. A suffix is set smaller.
        let width = text.chars().count() as f64 + 0.6 * suffix.chars().count() as f64;
        html! {
            <span class="value" data-value={self.value.to_string()} ~style={format!("{}--chars: {width:.1}", self.tone())}>
                { text }<small>{ suffix }</small>
            </span>
        }
    }

    pub fn name_html(&self) -> Html {
        html! { if let Some(name) = &self.name { <span class="name" title={name.clone()}>{ name }</span> } }
    }
}
