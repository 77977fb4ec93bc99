//! The silences that have yet to end, and the forms that extend and expire them.

use lookout_dashboard::{Source, Zone};
use lookout_data::{Duration, Millis, sort_by};
use lookout_sources::alertmanager::{SILENCES, Silence, SilenceChange};
use yew::prelude::*;
use yew_leader::{ClientHandle, use_client};

use super::{
    feed::{self, Doubt, use_feeds},
    list::{MAX_LISTED, tag},
    silence_form::{length, mutation, subject},
};
use crate::app::{
    actions::submit,
    controls::{Form, Submission, field, searching, use_page, value_of},
    time::{time_in, wall_millis},
};

/// So many need no search.
const FEW: usize = 10;

#[derive(Properties, PartialEq)]
pub struct SilencesProps {
    pub sources: Vec<Source>,
}

#[derive(Clone)]
struct Intent {
    source: Source,
    silence: Silence,
    /// Otherwise it is to expire.
    extends: bool,
}

#[component]
pub fn Silences(SilencesProps { sources }: &SilencesProps) -> Html {
    let (client, results) = (use_client(), use_feeds(sources, SILENCES));
    let intent = use_state(|| None::<Intent>);
    let intend = Callback::from({
        let intent = intent.setter();
        move |next| intent.set(next)
    });
    let (mut silences, mut doubts) = (Vec::new(), Vec::new());
    for (source, result) in sources.iter().zip(&results) {
        let listed = feed::reply(result).and_then(Silence::list);
        doubts.extend(Doubt::of(result, listed.is_some()).map(|doubt| (source, doubt)));
        let listed = listed.into_iter().flatten();
        silences
            .extend(listed.filter(|silence| !silence.is_expired).map(|silence| (source, silence)));
    }
    sort_by(&mut silences, |(_, a), (_, b)| (a.ends_at, &a.id).cmp(&(b.ends_at, &b.id)));
    let count = format!("{}{}", silences.len(), if doubts.is_empty() { "" } else { "?" });
    let typed = use_state_eq(String::new);
    let (is_searchable, is_sought) = (silences.len() > FEW || !typed.is_empty(), searching(&typed));
    silences.retain(|(_, silence)| typed.is_empty() || is_sought(&words(silence)));
    let (page, pager) = use_page("silences", silences.len(), MAX_LISTED, "");
    let rows = silences[page].iter().map(|(source, silence)| {
        row(source, silence, server_time(&client, source), sources.len() > 1, &intend)
    });
    let failures = doubts.iter().filter(|(_, doubt)| *doubt != Doubt::Stale).map(|(source, doubt)| {
        html! { <p class="muted aside">{ format!("Those of {} may be missing or old. {doubt}", source.id) }</p> }
    });
    html! {
        <>
            <section class="card alerts silences">
                <h2>{ "Silences" }<span class="muted">{ count }</span></h2>
                <>{ for failures }</>
                if is_searchable {
                    <p class="aside">
                        <input class="field" data-silence-search="" type="search" aria-label="Search the silences" placeholder="Matcher, reason, author or id"
                            value={(*typed).clone()} oninput={move |event: InputEvent| typed.set(value_of(&event))} />
                    </p>
                }
                { pager }
                <ul class="entries">{ for rows }</ul>
            </section>
            { (*intent).clone().map(|intent| form(intent, client.clone(), intend.reform(|()| None))) }
        </>
    }
}

/// What a search looks through. A matcher is found with or without its quotes.
fn words(silence: &Silence) -> String {
    let matchers =
        silence.matchers.iter().map(|matcher| format!("{matcher}\n")).collect::<String>();
    [matchers.as_str(), &matchers.replace('"', ""), &silence.reason(), &silence.author, &silence.id]
        .join("\n")
}

fn row(
    source: &Source,
    silence: &Silence,
    now: Millis,
    names_source: bool,
    intend: &Callback<Option<Intent>>,
) -> Html {
    let open = |extends| {
        let intent = Intent { source: source.clone(), silence: silence.clone(), extends };
        intend.reform(move |_| Some(intent.clone()))
    };
    html! {
        <li class="entry" data-silence={silence.id.clone()}>
            <div class="words">
                <p class="lead">
                    <b>{ silence.reason() }</b>
                    if silence.is_pending { <span class="chip info">{ format!("Starts in {}", until(silence.starts_at, now)) }</span> }
                    <span class="muted small" title={format!("Until {}", time_in(Zone::Local, silence.ends_at))}>
                        { format!("by {} · ends in {}", silence.author, until(silence.ends_at, now)) }
                        if names_source { { format!(" · {}", source.id) } }
                    </span>
                </p>
                <p class="tags">{ for silence.matchers.iter().map(|matcher| tag(matcher.to_string())) }</p>
            </div>
            <button class="button" data-extend="" onclick={open(true)}>{ "Extend" }</button>
            <button class="button" data-expire="" onclick={open(false)}>{ "Expire" }</button>
        </li>
    }
}

fn server_time(client: &ClientHandle, source: &Source) -> Millis {
    wall_millis() + client.read(|tab| tab.clock_offset(&source.id)).as_millis()
}

/// In whole minutes, rounded up.
fn until(time: Millis, now: Millis) -> Duration {
    Duration((time.saturating_sub(now).max(0) / 60_000 + 1) * 60_000)
}

fn form(
    Intent { source, silence, extends }: Intent,
    client: ClientHandle,
    on_close: Callback<()>,
) -> Html {
    let verb = if extends { "Extend" } else { "Expire" };
    let title = format!("{verb} the silence of {}", subject(&silence.matchers));
    let (ends_at, source_id) = (silence.ends_at, source.id.clone());
    let now = server_time(&client, &source);
    let on_submit = {
        let title = title.clone();
        move |form: Submission| {
            let (id, matchers) = (silence.id.clone(), silence.matchers.clone());
            let change = match extends {
                true => length(&form).map(|more| SilenceChange::Extend {
                    id,
                    ends_at: ends_at + more,
                    from: Some(ends_at),
                    matchers,
                }),
                false => Ok(SilenceChange::Expire { id, matchers }),
            };
            submit(&client, form, change.map(|change| mutation(&source, title.clone(), change)));
        }
    };
    html! {
        <Form {title} source={source_id} {verb} {on_submit} {on_close}>
            if extends {
                <p>{ format!("It ends in {}.", until(ends_at, now)) }</p>
                { field("duration", "How much longer", "text", "1h") }
            } else {
                <p>{ "It ends now, and the alerts that it matches notify again." }</p>
            }
        </Form>
    }
}
