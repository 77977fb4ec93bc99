//! Line icons on a 24-pixel grid. Each is decoration: its meaning is always in text as well.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Chevron,
    Crown,
    Info,
    Moon,
    Plus,
    Pulse,
    Refresh,
    Screen,
    Sun,
    Warning,
}

impl Icon {
    pub fn html(self) -> Html {
        let path = match self {
            Self::Chevron => "M9 6l6 6-6 6",
            Self::Crown => "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
            Self::Info => "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 11v5M12 8v.01",
            Self::Moon => "M20 14.5A8.5 8.5 0 1 1 9.5 4A7 7 0 0 0 20 14.5z",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Pulse => "M3 13h4l3-7 4 12 3-5h4",
            Self::Refresh => "M19.5 14a7.8 7.8 0 1 1-1.6-7.2L20 9M20 4v5h-5",
            Self::Screen => "M3 5h18v11H3zM8 20h8M12 16v4",
            Self::Sun => {
                "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M19 5l-1.5 1.5M5 19l1.5-1.5M19 19l-1.5-1.5"
            }
            Self::Warning => "M12 4L2.5 20h19zM12 10v4M12 17v.01",
        };
        html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg> }
    }
}
