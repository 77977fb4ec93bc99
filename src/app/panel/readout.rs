//! How one value of a stat, gauge or bar gauge is written.

use lookout_dashboard::Readout;
use lookout_data::{Color, Shown};
use yew::prelude::*;

use super::view_props::ViewProps;
use crate::app::time::offset;

pub fn readouts(ViewProps { content, data, zone, .. }: &ViewProps) -> Vec<Readout<'_>> {
    content.readouts(data, &|at| offset(*zone, at))
}

/// The CSS that gives an element its colour, if it has one.
pub fn tone(color: Option<&Color>) -> String {
    let color = color.filter(|color| !color.is_transparent());
    color.map(|color| format!("--tone: {};", color.legible().css())).unwrap_or_default()
}

pub trait ReadoutView {
    fn tone(&self) -> String;
    fn value_html(&self) -> Html;
    fn name_html(&self) -> Html;
}

impl ReadoutView for Readout<'_> {
    fn tone(&self) -> String {
        tone(self.shown.color.as_ref().filter(|_| self.age.is_none()))
    }

    fn value_html(&self) -> Html {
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

    fn name_html(&self) -> Html {
        html! { if let Some(name) = &self.name { <span class="name" title={name.clone()}>{ name }</span> } }
    }
}
