//! The links of a dashboard or a panel, and the menus of other dashboards among them.

use std::{cell::Cell, pin::Pin, rc::Rc};

use lookout_dashboard::{Dashboard, DashboardMenu, Export, Link, LinkTarget, Scope};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    controls::{Dropdown, link},
    icon::Icon,
    route::{Address, Route},
    same::Same,
};

pub type Reading = Pin<Box<dyn Future<Output = Option<Dashboard>>>>;

/// Every other dashboard. A context.
#[derive(Clone, PartialEq)]
pub struct Directory {
    pub others: Vec<Same<Dashboard>>,
    /// Reads an export, since only its file has its tags.
    pub read: Callback<Export, Reading>,
}

pub fn links(links: &[Link], scope: &Rc<Scope>) -> Html {
    let one = |Link { title, target }: &Link| {
        let (title, icon) = (scope.text(title), Icon::Link.html());
        let face = html! { <>{ icon }<span class="name">{ &title }</span></> };
        match target {
            LinkTarget::Address(url) => scope.link(url).ok().map(|url| link(&url, face)),
            LinkTarget::Dashboards(menu) => Some(html! {
                <Dropdown name="dashboards" {title} {face}><Menu menu={menu.clone()} scope={Same::from(scope)} /></Dropdown>
            }),
        }
    };
    links.iter().filter_map(one).collect()
}

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub menu: DashboardMenu,
    pub scope: Same<Scope>,
}

/// Each dashboard whose file has been read, or its title if that cannot be.
type Read = Vec<Result<Dashboard, String>>;

#[component]
pub fn Menu(MenuProps { menu, scope }: &MenuProps) -> Html {
    let (directory, read) = (use_context::<Directory>(), use_state(|| None::<Read>));
    // Saved dashboards are known a moment after the config's, and may come and go.
    use_effect_with((directory, read.setter()), |(directory, read)| {
        let (directory, read) = (directory.clone(), read.clone());
        let is_current = Rc::new(Cell::new(true));
        let outdate = is_current.clone();
        spawn_local(async move {
            let Some(Directory { others, read: whole }) = directory else { return };
            let mut all = Read::new();
            for listed in others {
                all.push(match listed.export() {
                    Some(export) => {
                        whole.emit(export.clone()).await.ok_or_else(|| listed.title.clone())
                    }
                    None => Ok(Dashboard::clone(&listed)),
                });
            }
            if is_current.get() {
                read.set(Some(all));
            }
        });
        move || outdate.set(false)
    });
    let Some(read) = &*read else {
        return html! { <p class="muted" role="status">{ "Looking…" }</p> };
    };
    let listed =
        Vec::from_iter(read.iter().flatten().filter(|other| menu.lists(&other.title, &other.tags)));
    let options = listed.iter().map(|other| {
        let address = Address { route: Route::Dashboard(other.id.clone()), params: menu.params_for(&other.variables, scope) };
        html! { <a class="option" data-option={other.id.clone()} href={address.href()}><span class="name">{ &other.title }</span></a> }
    });
    let unread = Vec::from_iter(read.iter().filter_map(|it| it.as_ref().err().map(String::as_str)));
    html! {
        <>
            <div class="options scroll">{ for options }</div>
            if listed.is_empty() {
                <p class="muted">{ match menu.tags.join(", ") {
                    _ if !menu.search.is_empty() => format!("No other dashboard matches \"{}\".", menu.search),
                    tags if tags.is_empty() => "There is no other dashboard.".into(),
                    tags => format!("No other dashboard is tagged {tags}."),
                } }</p>
            }
            if !unread.is_empty() { <p class="muted">{ format!("These cannot be read: {}.", unread.join(", ")) }</p> }
        </>
    }
}
