//! Makes the address of a kiosk that rotates through chosen dashboards.

use lookout_dashboard::Params;
use yew::prelude::*;

use super::library::Library;
use crate::app::{
    controls::{Form, Submission, field},
    route::{Address, Route},
};

/// The favourites are ticked at first, or all if there are none.
pub fn form(library: &Library, on_close: Callback<()>) -> Html {
    let dashboards = library.dashboards.clone();
    let on_submit = move |form: Submission| {
        let chosen = dashboards
            .iter()
            .filter(|dashboard| form.get(&format!("play-{}", dashboard.id)) == "true");
        let ids = Vec::from_iter(
            chosen.map(|dashboard| dashboard.id.replace('%', "%25").replace(',', "%2C")),
        );
        let params =
            Params::default().with("kiosk", &[""]).with("rotate", &[form.get("rotate").trim()]);
        let params = params
            .with("playlist", &[&ids.join(",")])
            .with("fit", (form.get("fit") == "true").then_some("").as_slice());
        match (params.playlist().first(), params.rotation()) {
            (None, _) => form.finish(Err("Tick at least one dashboard.".into())),
            (_, Some(Err(cause))) => {
                form.finish(Err(format!("This time cannot be used: {cause}.")))
            }
            (Some(first), _) => Address { route: Route::Dashboard(first.clone()), params }.go(),
        }
    };
    let has_favourite =
        library.dashboards.iter().any(|dashboard| library.is_favourite(&dashboard.id));
    let choices = library.dashboards.iter().map(|dashboard| {
        let is_ticked = !has_favourite || library.is_favourite(&dashboard.id);
        html! { <label class="check"><input type="checkbox" name={format!("play-{}", dashboard.id)} ~defaultChecked={is_ticked} />{ &dashboard.title }</label> }
    });
    html! {
        <Form title="Play on a wall screen" verb="Start" {on_submit} {on_close}>
            <div class="choices">{ for choices }</div>
            { field("rotate", "Show each for", "text", "1m") }
            <label class="check"><input type="checkbox" name="fit" ~defaultChecked={true} />{ "Fit each to the screen" }</label>
            <p class="muted small">{ "The playlist is in the address, so a bookmark keeps it. Escape ends it." }</p>
        </Form>
    }
}
