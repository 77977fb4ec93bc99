//! What goes in a panel. [`panel_types`] lists the files that draw one; the others are their parts.

mod lanes;
mod legend;
mod reading;
mod sparkline;

use yew::prelude::*;

use super::same::Same;
use crate::model::{Content, Frame, PanelKind, Scope, Zone, panel_types};

/// What every type of panel is given.
#[derive(Clone, Properties, PartialEq)]
pub struct ViewProps {
    pub content: Same<Content>,
    pub frame: Same<Frame>,
    pub scope: Same<Scope>,
    pub zone: Zone,
}

macro_rules! dispatch {
    ($($kind:ident = $word:literal in $file:ident, draws $draws:ident;)+) => {
        $(mod $file;)+

        pub fn view(props: &ViewProps) -> Html {
            match props.content.kind { $(PanelKind::$kind => $file::view(props),)+ }
        }
    };
}
panel_types!(dispatch);
