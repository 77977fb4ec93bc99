//! Line icons on a 24-pixel grid. Each is decoration: its meaning is always in text as well.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Bell,
    BellOff,
    Bolt,
    Check,
    Chevron,
    Clock,
    Close,
    Code,
    Compass,
    Copy,
    Crown,
    Download,
    Expand,
    Filter,
    Grip,
    Info,
    Link,
    Moon,
    Outbox,
    Pause,
    Pencil,
    Play,
    Plus,
    Pulse,
    Redo,
    Refresh,
    Screen,
    Settings,
    Share,
    Star,
    Sun,
    Trash,
    Undo,
    Up,
    User,
    Warning,
    ZoomOut,
}

impl Icon {
    pub fn html(self) -> Html {
        let path = match self {
            Self::Bell => "M6 10a6 6 0 0 1 12 0v4l2 3H4l2-3zM10 21h4",
            Self::BellOff => {
                "M9 4.8A6 6 0 0 1 18 10v3M17 17H4l2-3v-4q0-1.5.5-3.5M10 21h4M3 3l18 18"
            }
            Self::Bolt => "M13 3L5 14h6l-1 7 9-11h-7z",
            Self::Check => "M5 12.5l4.5 4.5L19 7",
            Self::Chevron => "M9 6l6 6-6 6",
            Self::Clock => "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7v5l3 2",
            Self::Close => "M6 6l12 12M18 6L6 18",
            Self::Code => "M8 7l-5 5 5 5M16 7l5 5-5 5",
            Self::Compass => "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M15.5 8.5l-2 5-5 2 2-5z",
            Self::Copy => "M9 9h11v11H9zM5 15H4V4h11v1",
            Self::Crown => "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
            Self::Download => "M12 4v11M7 11l5 5 5-5M5 20h14",
            Self::Expand => "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
            Self::Filter => "M4 6h16M7 12h10M10 18h4",
            Self::Grip => "M9 6v.01M15 6v.01M9 12v.01M15 12v.01M9 18v.01M15 18v.01",
            Self::Info => "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 11v5M12 8v.01",
            Self::Link => "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
            Self::Moon => "M20 14.5A8.5 8.5 0 1 1 9.5 4A7 7 0 0 0 20 14.5z",
            Self::Outbox => "M4 14v6h16v-6M12 15V4M8 8l4-4 4 4",
            Self::Pause => "M8 5v14M16 5v14",
            Self::Pencil => "M4 20l1-4.5L16 4.5l3.5 3.5-11 11zM13.5 7l3.5 3.5",
            Self::Play => "M7 5l12 7-12 7z",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Pulse => "M3 13h4l3-7 4 12 3-5h4",
            Self::Redo => "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
            Self::Refresh => "M19.5 14a7.8 7.8 0 1 1-1.6-7.2L20 9M20 4v5h-5",
            Self::Screen => "M3 5h18v11H3zM8 20h8M12 16v4",
            Self::Settings => {
                "M4 7h9M19 7h1M4 17h1M11 17h9M13 7a3 3 0 1 0 6 0a3 3 0 1 0-6 0M5 17a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
            }
            Self::Share => {
                "M10 14a4 4 0 0 0 5.7 0l3.5-3.5a4 4 0 0 0-5.7-5.7L12.5 6M14 10a4 4 0 0 0-5.7 0l-3.5 3.5a4 4 0 0 0 5.7 5.7l1-1.2"
            }
            Self::Star => "M12 3.5l2.6 5.5 6 .8-4.4 4.2 1.1 6-5.3-2.9-5.3 2.9 1.1-6L3.4 9.8l6-.8z",
            Self::Sun => {
                "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M19 5l-1.5 1.5M5 19l1.5-1.5M19 19l-1.5-1.5"
            }
            Self::Trash => "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
            Self::Undo => "M9 5l-5 5 5 5M4 10h11a5 5 0 0 1 0 10h-3",
            Self::Up => "M12 19V5M6 11l6-6 6 6",
            Self::User => "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 21a8 6 0 0 1 16 0",
            Self::Warning => "M12 4L2.5 20h19zM12 10v4M12 17v.01",
            Self::ZoomOut => "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5M8 11h6",
        };
        html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg> }
    }

    /// A button that is this icon alone. Scripts find it as `[data-do="<name>"]`.
    pub fn button(
        self,
        name: &'static str,
        label: &'static str,
        onclick: Callback<MouseEvent>,
    ) -> Html {
        html! {
            <button class="button square" type="button" data-do={name} title={label} aria-label={label} {onclick}>{ self.html() }</button>
        }
    }

    /// One of many alike, so a screen reader also says what it is for.
    pub fn button_for(
        self,
        name: &'static str,
        verb: &'static str,
        subject: &str,
        onclick: Callback<MouseEvent>,
    ) -> Html {
        html! {
            <button class="button square" type="button" data-do={name} title={verb} aria-label={format!("{verb} {subject}")} {onclick}>{ self.html() }</button>
        }
    }
}
