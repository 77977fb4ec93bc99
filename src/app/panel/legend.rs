//! The names of a chart's series, with their values. A click leaves one series, or brings all back.

use lookout_dashboard::Legend;
use lookout_data::{Color, Frame, Reducer, Style, Value, sort_by};
use yew::prelude::*;

use super::readout::tone;

/// A series with its look.
pub struct Entry {
    /// The same from one refresh to the next.
    pub id: u64,
    /// Into the panel's frames.
    pub index: usize,
    pub name: String,
    pub style: Style,
    pub color: Color,
}

pub fn label(name: &str, color: &Color) -> Html {
    html! { <><span class="swatch" ~style={tone(Some(color))} /><span class="name">{ name }</span></> }
}

impl Entry {
    pub fn label(&self) -> Html {
        label(&self.name, &self.color)
    }

    pub fn value(&self, value: &Value, reducer: Reducer) -> Html {
        let shown = self.style.show(value);
        let color = shown.color.as_ref().filter(|_| self.style.threshold_lines != Some(false));
        let is_last = matches!(reducer, Reducer::Last | Reducer::LastValue);
        html! {
            <b data-reduced={reducer.to_string()} data-last={is_last.then(|| value.to_string())} data-raw={value.to_string()}
                data-level={color.and(self.style.level(value, &shown))} ~style={tone(color)}>{ shown.whole() }</b>
        }
    }
}

#[derive(Clone, Copy)]
pub enum Click {
    /// A series, and whether it joins or leaves the selection in place of becoming all of it.
    Series(u64, bool),
    Heading(Reducer),
}

pub struct Listing<'a> {
    pub legend: &'a Legend,
    pub series: &'a [Frame],
    pub sort: Option<(Reducer, bool)>,
    pub is_drawn: &'a dyn Fn(&Entry) -> bool,
    pub on_click: Callback<Click>,
}

impl Listing<'_> {
    pub fn view(&self, entries: &[Entry]) -> Html {
        let Self { legend, series, sort, on_click, .. } = self;
        let size = |entry: &Entry| {
            sort.and_then(|(by, _)| by.apply(series[entry.index].values()).number())
        };
        let listed = entries.iter().filter(|entry| entry.style.in_legend != Some(false));
        let mut listed: Vec<_> =
            listed.map(|entry| (size(entry).unwrap_or(f64::NEG_INFINITY), entry)).collect();
        if let Some(descending) = legend.by_name.filter(|_| sort.is_none()) {
            sort_by(&mut listed, |a, b| {
                if descending { b.1.name.cmp(&a.1.name) } else { a.1.name.cmp(&b.1.name) }
            });
        }
        if let Some((_, descending)) = sort {
            sort_by(&mut listed, |a, b| {
                if *descending { b.0.total_cmp(&a.0) } else { a.0.total_cmp(&b.0) }
            });
        }
        let is_titled =
            !legend.is_table && !matches!(legend.values[..], [Reducer::Last | Reducer::LastValue]);
        let rows = listed.into_iter().map(|(_, entry)| {
            let values = legend.values.iter().map(|reducer| {
                let value = entry.value(&reducer.apply(series[entry.index].values()), *reducer);
                if is_titled { html! { <><span class="muted">{ reducer.title() }</span>{ value }</> } } else { value }
            });
            let id = entry.id;
            let onclick = on_click.reform(move |event: MouseEvent| {
                Click::Series(id, event.ctrl_key() || event.meta_key() || event.shift_key())
            });
            html! {
                <button data-series={series[entry.index].values().name.clone()} data-dashed={entry.style.dashed.filter(|is| *is).map(|_| "")} aria-pressed={(self.is_drawn)(entry).to_string()} {onclick}>
                    <span class="label">{ entry.label() }</span>{ for values }
                </button>
            }
        });
        let headings = legend.values.iter().map(|&reducer| {
            let arrow = sort.filter(|(by, _)| *by == reducer).map(|(_, descending)| if descending { " ↓" } else { " ↑" });
            html! { <button onclick={on_click.reform(move |_| Click::Heading(reducer))}>{ reducer.title() }{ arrow }</button> }
        });
        html! {
            <div class="legend" data-table={legend.is_table.then_some("")} ~style={format!("--values: {}", legend.values.len())}>
                if legend.is_table && !legend.values.is_empty() { <div class="headings"><span />{ for headings }</div> }
                { for rows }
            </div>
        }
    }
}
