//! A dashboard's panels, in their rows and with their copies.

use std::rc::Rc;

use gloo::utils::document_element;
use lookout_dashboard::{
    Dashboard, Exploration, MAX_COPIES, Placed, Row, Scope, Unbound, areas, copies, lay_out,
};
use lookout_data::sort_by;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::app::{
    card::{Card, Viewing},
    controls::{Banner, anchor},
    icon::Icon,
    same::Same,
};

/// Rows start collapsed once this many cards lie before them, since repeats multiply.
const MAX_OPEN_CARDS: usize = 500;

/// In rem, as `layout.css` has them.
const LINE_HEIGHT: f64 = 2.7;
const TOOLBAR_HEIGHT: f64 = 7.0;

fn lines_of<'a>(cards: impl Iterator<Item = &'a Placed>) -> u32 {
    let places = Vec::from_iter(cards.map(|placed| placed.place));
    areas(&places).iter().map(|area| area.bottom()).max().unwrap_or_default()
}

#[derive(Properties, PartialEq)]
struct PageHeightProps {
    rems: f64,
}

/// Tells the styles how high the page would be, for a kiosk that fits it to the screen.
#[component]
fn PageHeight(props: &PageHeightProps) -> Html {
    use_memo(props.rems, |rems| {
        document_element()
            .unchecked_into::<HtmlElement>()
            .style()
            .set_property("--page-height", &format!("{rems:.0}"))
    });
    anchor()
}

/// The cards of one copy of a row, each with its id.
fn cards_of(row: &Row, suffix: &str, scope: &Rc<Scope>) -> Vec<(String, Placed)> {
    // The second copy in the first row and the first copy in the second must differ.
    let suffix = suffix.replace('-', "-row-");
    let id = |placed: &Placed| format!("{}{suffix}{}", placed.panel.id, placed.suffix);
    let mut cards =
        Vec::from_iter(lay_out(&row.panels, scope).into_iter().map(|placed| (id(&placed), placed)));
    // A phone and the Tab key follow this order.
    if cards.iter().all(|(_, placed)| placed.place.at.is_some()) {
        let corner = |placed: &Placed| placed.place.at.map(|(x, y)| (y, x));
        sort_by(&mut cards, |a, b| corner(&a.1).cmp(&corner(&b.1)));
    }
    cards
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

/// Grafana writes `panel-3` for 3, and for a copy `panel-3-clone-1` or, with its value, `a$panel-3`.
fn card_named(name: &str, cards: Vec<(String, Placed)>) -> Option<(String, Placed)> {
    let (values, rest) = name.rsplit_once('$').unwrap_or(("", name));
    let own = rest.rsplit('/').next()?.strip_prefix("panel-").unwrap_or(rest);
    let (id, copy) = own.split_once("-clone-").unwrap_or((own, "0"));
    let has = |placed: &Placed, value: &str| {
        let single = |name: &str| {
            placed.scope.get(name).is_some_and(|binding| binding.in_address() == [value])
        };
        value.is_empty() || placed.scope.bindings.iter().any(|binding| single(&binding.name))
    };
    let mut copies = cards.iter().filter(|(_, placed)| {
        placed.panel.id == id && values.split('$').all(|value| has(placed, value))
    });
    cards.iter().find(|(own, _)| own == name).or_else(|| copies.nth(copy.parse().ok()?)).cloned()
}

/// `only` is the id of a panel to show alone.
pub fn view(
    dashboard: &Dashboard,
    scope: &Rc<Scope>,
    viewing: &Viewing,
    only: Option<&str>,
) -> Html {
    let alone = only.and_then(|only| card_named(only, cards(dashboard, scope)));
    // Which copies there are is not known until the variables are.
    let is_pending = scope.bindings.iter().any(|binding| binding.chosen == Err(Unbound::Pending));
    let is_covered = alone.is_some() || (only.is_some() && is_pending);
    let (mut rows, mut open_cards) = (Vec::new(), 0);
    let mut height = TOOLBAR_HEIGHT;
    for row in &dashboard.rows {
        for (suffix, scope) in copies(row.repeat.as_deref(), scope) {
            let starts_open =
                !row.collapsed && (open_cards < MAX_OPEN_CARDS || row.title.is_none());
            if starts_open {
                let cards = lay_out(&row.panels, &scope);
                open_cards += cards.len();
                height += LINE_HEIGHT * f64::from(lines_of(cards.iter()));
            }
            height += row.title.as_ref().filter(|_| starts_open).map_or(0.0, |_| LINE_HEIGHT);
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
            if let Some(id) = only.filter(|_| alone.is_none() && !is_pending) {
                { Banner::Warning.say("data-panel-error", &format!("This dashboard has no panel \"{id}\" to show full screen.")) }
            }
            <PageHeight rems={if is_covered { TOOLBAR_HEIGHT } else { height }} />
            { alone.map(|alone| card(alone, viewing, true)) }
            <>{ for rows }</>
            if dashboard.rows.is_empty() && dashboard.id != Exploration::ID {
                <p class="splash muted">{ "This dashboard has no panels yet. Click Edit to add some." }</p>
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
        return anchor();
    }
    let cards = if is_open { cards_of(row, suffix, scope) } else { Vec::new() };
    let lines = lines_of(cards.iter().map(|(_, placed)| placed));
    html! {
        <section class="row" ~style={format!("--lines: {lines}")}>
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
                <div class="grid">{ for cards.into_iter().map(|each| card(each, viewing, false)) }</div>
            }
        </section>
    }
}
