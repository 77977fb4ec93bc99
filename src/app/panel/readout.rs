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
    /// Of its value, in digits. The font is sized by this, so that the text always fits.
    fn width(&self) -> f64;
    fn value_html(&self) -> Html;
    fn name_html(&self) -> Html;
}

impl ReadoutView for Readout<'_> {
    fn tone(&self) -> String {
        tone(self.shown.color.as_ref().filter(|_| self.age.is_none()))
    }

    fn width(&self) -> f64 {
        let Shown { text, suffix, .. } = &self.shown;
        let of = |text: &str| -> f64 {
            let is_wide = |c: char| c.is_uppercase() || matches!(c, 'm' | 'w' | '%');
            text.chars().map(|c| if is_wide(c) { 1.35 } else { 1.0 }).sum()
        };
        // A suffix is set smaller, and a level has a sign before it.
        of(text)
            + 0.6 * of(suffix)
            + self.style.level(&self.value, &self.shown).map_or(0.0, |_| 0.9)
    }

    fn value_html(&self) -> Html {
        let (Shown { text, suffix, .. }, width) = (&self.shown, self.width());
        let level = self.style.level(&self.value, &self.shown).filter(|_| self.age.is_none());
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
