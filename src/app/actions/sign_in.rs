//! Offers a sign-in, once for each source that needs one or denies access.

use lookout_dashboard::{Scheme, Source};
use yew::prelude::*;
use yew_leader::{Secret, SessionStatus, SignInState, Tab, use_client, use_tab};

use crate::app::{
    controls::{Banner, Form, Submission, anchor, field, link},
    icon::Icon,
};

#[derive(Properties, PartialEq)]
pub struct SignInBannersProps {
    pub sources: Vec<Source>,
}

#[component]
pub fn SignInBanners(SignInBannersProps { sources }: &SignInBannersProps) -> Html {
    let banner = |denial: SignInState| {
        let source = sources.iter().find(|source| source.id == denial.endpoint)?;
        Some(html! { <SignInBanner key={source.id.as_str()} source={source.clone()} {denial} /> })
    };
    use_tab(Vec::new(), Tab::denials).into_iter().filter_map(banner).chain([anchor()]).collect()
}

#[derive(Properties, PartialEq)]
struct SignInBannerProps {
    source: Source,
    denial: SignInState,
}

#[component]
fn SignInBanner(SignInBannerProps { source, denial }: &SignInBannerProps) -> Html {
    let SignInState { status, user, is_signing_out, .. } = denial;
    let (id, auth) = (&source.id, source.auth.as_ref());
    let (client, is_open) = (use_client(), use_state_eq(|| false));
    // Without `auth`, a source gets the cookies of the page's own origin.
    let scheme = auth.map_or(Scheme::Cookie, |auth| auth.scheme);
    let on_submit = {
        let id = id.clone();
        move |form: Submission| {
            let input = typed(scheme, &form);
            form.finish(input.as_ref().map(drop).map_err(|cause| cause.to_string()));
            if let Ok((secret, user)) = input {
                client.sign_in(&id, secret, user);
                client.invalidate([id.as_str()]);
            }
        }
    };
    let text = match status {
        SessionStatus::SignedIn => format!("The source {id} refuses access. Signing in may help."),
        // A cookie that never named a user may never have been there.
        SessionStatus::Expired if scheme != Scheme::Cookie || user.is_some() => {
            format!(
                "The source {id} refuses your sign-in. Its data is not shown, and its actions wait."
            )
        }
        _ if *is_signing_out => {
            format!(
                "You are signed out of {id} here. Its server is told as soon as it can be reached."
            )
        }
        _ => format!("Sign in to see the data of the source {id}."),
    };
    // Single sign-on answers any address of the source with its page.
    let login_url = auth.and_then(|auth| auth.login_url.as_ref());
    let login_url = login_url.or((scheme == Scheme::Cookie).then_some(&source.url));
    let login_page = login_url.map(|url| {
        html! { <p>{ link(url, html! { <>{ Icon::Link.html() }{ "Open the sign-in page" }</> }) }</p> }
    });
    let (was_open, close) = (*is_open, is_open.setter());
    let button = html! { <button class="button primary" onclick={move |_| is_open.set(true)}>{ "Sign in" }</button> };
    html! {
        <>
            { Banner::Warning.show(("data-sign-in", id), html! { <><p>{ text }</p>{ button }</> }) }
            if was_open {
                <Form title={format!("Sign in to {id}")} verb={if scheme == Scheme::Cookie { "Continue" } else { "Sign in" }} {on_submit} on_close={move |()| close.set(false)}>
                    if scheme == Scheme::Cookie {
                        <p>{ "This source knows you by a cookie. Sign in on its own page, then continue here." }</p>
                    } else {
                        if scheme == Scheme::Basic {
                            { field("user", "Name", "text", user.as_deref().unwrap_or_default()) }
                            { field("password", "Password", "password", "") }
                        } else {
                            { field("token", "Token", "password", "") }
                            if auth.is_some_and(|auth| auth.refresh_url.is_some()) { { field("refresh_token", "Refresh token (optional)", "password", "") } }
                        }
                        <label class="check"><input type="checkbox" name="remember" />{ "Remember on this device" }</label>
                        <p class="muted small">{ "It serves all tabs, and goes only to this source. Unless it is remembered, it ends when the browser quits." }</p>
                    }
                    { login_page }
                </Form>
            }
        </>
    }
}

/// The secret and the name.
fn typed(
    scheme: Scheme,
    form: &Submission,
) -> Result<(Option<Secret>, Option<String>), &'static str> {
    let (mut secret, user) = match scheme {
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
    if let Some(secret) = &mut secret {
        secret.is_transient = form.get("remember") != "true";
    }
    Ok((secret, user))
}
