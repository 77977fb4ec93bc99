//! A dashboard's panels, in their rows and with their copies.

use std::rc::Rc;

use yew::prelude::*;

use crate::{
    model::{Dashboard, MAX_COPIES, Placed, Row, Scope, copies, lay_out},
    ui::{
        card::{Card, Viewing},
        controls::Banner,
        icon::Icon,
        same::Same,
    },
};

/// Rows start collapsed once this many cards lie before them, since repeats multiply.
const MAX_OPEN_CARDS: usize = 500;

/// The cards of one copy of a row, each with its id.
fn cards_of(row: &Row, suffix: &str, scope: &Rc<Scope>) -> Vec<(String, Placed)> {
    // The second copy in the first row and the first copy in the second must differ.
    let suffix = suffix.replace('-', "-row-");
    let id = |placed: &Placed| format!("{}{suffix}{}", placed.panel.id, placed.suffix);
    lay_out(&row.panels, scope).into_iter().map(|placed| (id(&placed), placed)).collect()
}

pub fn cards(dashboard: &Dashboard, scope: &Rc<Scope>) -> Vec<(String, Placed)> {
    let of_row = |row: &Rc<Row>| {
        let copies = copies(row.repeat.as_deref(), scope);
        copies.iter().flat_map(|(suffix, scope)| cards_of(row, suffix, scope)).collect::<Vec<_>>()
    };
    dashboard.rows.iter().flat_map(of_row).collect()
}

fn card((id, placed): (String, Placed), viewing: &Viewing, is_full_screen: bool) -> Html {
    html! { <Card key={format!("{id} {}", viewing.erasures)} id={id.clone()} {placed} viewing={viewing.clone()} {is_full_screen} /> }
}

/// `only` is the id of a panel to show alone. Grafana writes `panel-3` for 3.
pub fn view(
    dashboard: &Dashboard,
    scope: &Rc<Scope>,
    viewing: &Viewing,
    only: Option<&str>,
) -> Html {
    let alone = only.and_then(|only| {
        cards(dashboard, scope)
            .into_iter()
            .find(|(id, _)| id == only || only.strip_prefix("panel-") == Some(id))
    });
    let is_covered = alone.is_some();
    let (mut rows, mut open_cards) = (Vec::new(), 0);
    for row in &dashboard.rows {
        for (suffix, scope) in copies(row.repeat.as_deref(), scope) {
            let starts_open =
                !row.collapsed && (open_cards < MAX_OPEN_CARDS || row.title.is_none());
            if starts_open {
                open_cards += lay_out(&row.panels, &scope).len();
            }
            let (key, viewing) = (format!("{}{suffix}", row.id), viewing.clone());
            rows.push(html! { <RowSection {key} row={Same::from(row)} {suffix} {scope} {viewing} {starts_open} {is_covered} /> });
        }
    }
    let repeats = dashboard.panels().filter_map(|panel| Some(&panel.repeat.as_ref()?.variable));
    let mut repeats = repeats.chain(dashboard.rows.iter().flat_map(|row| &row.repeat));
    html! {
        <>
            if let Some(name) = repeats.find(|name| scope.surplus_of(name) > 0) {
                { Banner::Warning.say("data-left-out", &format!("{} values of ${name} get no copy; the limit is {MAX_COPIES}.", scope.surplus_of(name))) }
            }
            if let Some(id) = only.filter(|_| !is_covered) {
                { Banner::Warning.say("data-panel-error", &format!("This dashboard has no panel \"{id}\" to show full screen.")) }
            }
            { alone.map(|alone| card(alone, viewing, true)) }
            <>{ for rows }</>
            if dashboard.rows.is_empty() && dashboard.id != crate::config::Exploration::ID {
                <p class="splash muted">{ "This dashboard has no panels yet. Add some in dashboard.json." }</p>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct RowProps {
    row: Same<Row>,
    suffix: String,
    scope: Rc<Scope>,
    viewing: Viewing,
    starts_open: bool,
    /// A panel is full screen. The row remembers whether it is open, and asks for nothing.
    is_covered: bool,
}

#[component]
fn RowSection(
    RowProps { row, suffix, scope, viewing, starts_open, is_covered }: &RowProps,
) -> Html {
    let state = use_state_eq(|| None);
    let (is_open, count) = (state.unwrap_or(*starts_open), row.panels.len());
    if *is_covered {
        return html! {};
    }
    html! {
        <section class="row">
            if let Some(title) = &row.title {
                <h2>
                    <button data-row={format!("{}{suffix}", row.id)} aria-expanded={is_open.to_string()} onclick={move |_| state.set(Some(!is_open))}>
                        { Icon::Chevron.html() }{ scope.text(title) }
                        if !is_open {
                            <span class="muted">{ format!("{count} {}", if count == 1 { "panel" } else { "panels" }) }</span>
                        }
                    </button>
                </h2>
            }
            if is_open {
                <div class="grid">{ for cards_of(row, suffix, scope).into_iter().map(|each| card(each, viewing, false)) }</div>
            }
        </section>
    }
}
