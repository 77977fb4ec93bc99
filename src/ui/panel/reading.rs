//! One value of a stat, gauge or bar gauge, and how it is written.

use yew::prelude::*;

use super::ViewProps;
use crate::model::{Caption, Color, Duration, Reducer, Series, Shown, Style, Value};

/// Prometheus itself forgets a series after this long.
const LONGEST_SILENCE: f64 = 300_000.0;

pub struct Reading<'a> {
    pub series: &'a Series,
    /// With the ends of its gauge set.
    pub style: Style,
    pub value: Value,
    pub shown: Shown,
    /// Left out where the panel's title says it all.
    pub name: Option<String>,
    /// How long before the range's end the value is from, if that is too long to pass for current.
    pub age: Option<Duration>,
}

pub fn readings(ViewProps { content, frame, .. }: &ViewProps) -> Vec<Reading<'_>> {
    let values: Vec<Value> =
        frame.series.iter().map(|series| content.reducer.apply(series)).collect();
    let numbers: Vec<f64> = values.iter().filter_map(Value::number).collect();
    let extent = content.style.bounds.and_then(|_| frame.extent());
    let readings = frame.series.iter().zip(&values).enumerate().map(|(index, (series, value))| {
        let style = content.style_of(series).fitted(&mut series.values.iter().copied(), extent);
        let style = style.among(index, numbers.iter().copied());
        let is_named = match content.caption {
            Caption::Auto => style.title.is_some() || values.len() > 1,
            caption => matches!(caption, Caption::Name | Caption::Both),
        };
        let silence = series
            .silent_for()
            .filter(|_| matches!(content.reducer, Reducer::LastValue | Reducer::LastSample));
        Reading {
            series,
            value: value.clone(),
            shown: style.show(value),
            name: is_named.then(|| style.title.as_ref().unwrap_or(&series.name).clone()),
            age: silence
                .filter(|silence| *silence > LONGEST_SILENCE)
                .map(|silence| Duration(silence as i64)),
            style,
        }
    });
    readings.collect()
}

/// The CSS that gives an element its colour, if it has one.
pub fn tone(color: Option<&Color>) -> String {
    let color = color.filter(|color| !color.is_transparent());
    color.map(|color| format!("--tone: {};", color.css())).unwrap_or_default()
}

impl Reading<'_> {
    pub fn tone(&self) -> String {
        tone(self.shown.color.as_ref().filter(|_| self.age.is_none()))
    }

    /// How far along its gauge the value lies, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.value.number().map_or(0.0, |number| self.style.fraction_of(number))
    }

    pub fn value_html(&self) -> Html {
        let Shown { text, suffix, .. } = &self.shown;
        let level = self.style.level(&self.value, &self.shown).filter(|_| self.age.is_none());
        // The font is sized by this, so that the text always fits. A suffix is set smaller.
        let width = text.chars().count() as f64
            + 0.6 * suffix.chars().count() as f64
            + level.map_or(0.0, |_| 0.9);
        html! {
            <span class="value" data-value={self.value.to_string()} data-level={level} data-old={self.age.map(|age| format!("{} ago", age.roughly()))}
                ~style={format!("{}--chars: {width:.1}", self.tone())}>
                { text }<small>{ suffix }</small>
            </span>
        }
    }

    pub fn name_html(&self) -> Html {
        html! { if let Some(name) = &self.name { <span class="name" title={name.clone()}>{ name }</span> } }
    }
}
