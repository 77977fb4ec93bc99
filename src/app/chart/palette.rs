//! Resolves the theme's colours, which a canvas cannot, by trying them on an element.

use std::{cell::RefCell, collections::BTreeMap};

use gloo::utils::window;
use lookout_data::Color;
use web_sys::HtmlElement;

pub struct Palette {
    probe: HtmlElement,
    known: RefCell<BTreeMap<String, String>>,
}

impl Palette {
    pub fn new(probe: &HtmlElement) -> Self {
        Self { probe: probe.clone(), known: RefCell::default() }
    }

    /// The colour of a custom property, such as `muted`.
    pub fn named(&self, name: &str) -> String {
        let resolve = || {
            _ = self.probe.style().set_property("color", &format!("var(--{name})"));
            self.computed("color")
        };
        self.known.borrow_mut().entry(name.into()).or_insert_with(resolve).clone()
    }

    pub fn paint(&self, color: &Color) -> String {
        color.css_with(&|name| self.named(name))
    }

    pub fn font(&self, pixels: f64) -> String {
        format!("{}px {}", pixels as u32, self.computed("font-family"))
    }

    fn computed(&self, property: &str) -> String {
        let style = window().get_computed_style(&self.probe).ok().flatten();
        style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
    }
}
