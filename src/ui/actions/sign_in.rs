//! Asks for a sign-in, once for each source that needs one.

use yew::prelude::*;

use crate::{
    coord::{Input, SignIn, Standing, Tab},
    model::Scheme,
    source::Secret,
    ui::{
        controls::{Banner, Form, Submission, field, link},
        hooks::{use_service, use_tab},
        icon::Icon,
    },
};

#[component]
pub fn SignInNotices() -> Html {
    let sign_ins = use_tab(Vec::new(), Tab::sign_ins).into_iter();
    let needed = sign_ins.filter(|sign_in| sign_in.standing != Standing::SignedIn);
    needed
        .map(|needed| html! { <Notice key={needed.source.as_str()} needed={needed.clone()} /> })
        .collect()
}

#[derive(Properties, PartialEq)]
struct NoticeProps {
    needed: SignIn,
}

#[component]
fn Notice(NoticeProps { needed }: &NoticeProps) -> Html {
    let SignIn { source, auth, standing, user } = needed;
    let (service, is_open, scheme) = (use_service(), use_state_eq(|| false), auth.scheme);
    let on_submit = {
        let source = source.clone();
        move |form: Submission| {
            let input = typed(scheme, source.clone(), &form);
            form.finish(input.as_ref().map(drop).map_err(|cause| cause.to_string()));
            input.into_iter().for_each(|input| service.send(input));
        }
    };
    let text = match standing {
        Standing::Expired => format!(
            "The source {source} refuses your sign-in. Its data is not refreshed, and its actions wait."
        ),
        _ => format!("Sign in to see the data of the source {source}."),
    };
    let login_page = auth.login_url.as_ref().map(|url| {
        html! { <p>{ link(url, html! { <>{ Icon::Link.html() }{ "Open the sign-in page" }</> }) }</p> }
    });
    let (was_open, close) = (*is_open, is_open.setter());
    let button = html! { <button class="button primary" onclick={move |_| is_open.set(true)}>{ "Sign in" }</button> };
    html! {
        <>
            { Banner::Warning.show(("data-sign-in", source), html! { <><p>{ text }</p>{ button }</> }) }
            if was_open {
                <Form title={format!("Sign in to {source}")} verb={if scheme == Scheme::Cookie { "Continue" } else { "Sign in" }} {on_submit} on_close={move |()| close.set(false)}>
                    if scheme == Scheme::Cookie {
                        <p>{ "This source knows you by a cookie. Sign in on its own page, then continue here." }</p>
                    } else {
                        if scheme == Scheme::Basic {
                            { field("user", "Name", "text", user.as_deref().unwrap_or_default()) }
                            { field("password", "Password", "password", "") }
                        } else {
                            { field("token", "Token", "password", "") }
                            if auth.refresh_url.is_some() { { field("refresh_token", "Refresh token (optional)", "password", "") } }
                        }
                        <p class="muted small">{ "It serves all tabs, stays in this browser until you sign out, and goes only to this source." }</p>
                    }
                    { login_page }
                </Form>
            }
        </>
    }
}

fn typed(scheme: Scheme, source: String, form: &Submission) -> Result<Input, &'static str> {
    let (secret, user) = match scheme {
        Scheme::Cookie => (None, None),
        Scheme::Bearer => {
            let secret = Secret::bearer(&form.get("token"), &form.get("refresh_token"));
            (
                Some(secret.ok_or("Enter a token. It has only ASCII characters, and no spaces.")?),
                None,
            )
        }
        Scheme::Basic => {
            let user = form.get("user");
            let secret = Secret::basic(&user, &form.get("password"));
            (
                Some(secret.ok_or("A name cannot hold a colon.")?),
                Some(user).filter(|user| !user.is_empty()),
            )
        }
    };
    Ok(Input::SignIn { source, secret, user })
}
