//! A message across the page.

use yew::{prelude::*, virtual_dom::VTag};

use crate::app::icon::Icon;

#[derive(Clone, Copy, PartialEq)]
pub enum Banner {
    Info,
    Warning,
    Error,
}

impl Banner {
    /// `mark` is the attribute that scripts and tests know it by.
    pub fn say(self, mark: &'static str, text: &str) -> Html {
        self.show((mark, ""), html! { <p>{ text }</p> })
    }

    pub fn show(self, (mark, value): (&'static str, &str), body: Html) -> Html {
        let (class, role, icon) = match self {
            Self::Info => ("notice", "status", Icon::Info),
            Self::Warning => ("notice warning", "status", Icon::Warning),
            Self::Error => ("notice error", "alert", Icon::Warning),
        };
        let mut banner = VTag::new("div");
        for (name, value) in [("class", class), ("role", role), (mark, value)] {
            banner.add_attribute(name, value.to_owned());
        }
        banner.add_children([icon.html(), body]);
        banner.into()
    }
}
