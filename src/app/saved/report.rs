//! What an import could not honour, by panel.

use lookout_dashboard::{Dashboard, Report, Source, Support, Verdict, config_of};
use yew::prelude::*;

use crate::app::{
    added_sources::use_sources,
    controls::{Dialog, download},
    icon::Icon,
    same::Same,
};

#[derive(Properties, PartialEq)]
pub struct ReportProps {
    pub dashboard: Same<Dashboard>,
    pub report: Same<Report>,
}

#[component]
pub fn ReportButton(ReportProps { dashboard, report }: &ReportProps) -> Html {
    let (is_open, sources) = (use_state_eq(|| false), use_sources());
    let show = Callback::from({
        let is_open = is_open.setter();
        move |is_shown| is_open.set(is_shown)
    });
    let remarks = report.shortfalls().count() + report.notes.len();
    let save = use_callback((dashboard.clone(), sources.all), |_, (dashboard, sources)| {
        download_config(&dashboard.id, &dashboard.written, sources)
    });
    html! {
        <>
            <button class="button" data-do="report" onclick={show.reform(|_| true)}>
                { "Import report" }
                if remarks > 0 { <span class="chip warning">{ remarks }</span> }
            </button>
            if *is_open {
                <Dialog title="Import report" on_close={show.reform(|()| false)}>
                    <div class="report" data-import-report="">
                        <p data-tally="">{ Support::tally(report.counts()) }{ "." }</p>
                        if !report.unassigned.is_empty() {
                            <p>{ format!("No source has been chosen for the data sources {}, so one stands for all.", report.unassigned_names()) }</p>
                        }
                        if remarks > 0 {
                            <ul tabindex="0">
                                if !report.notes.is_empty() { <li><h3>{ "The dashboard" }</h3>{ findings(&report.notes) }</li> }
                                { for report.shortfalls().map(verdict) }
                            </ul>
                        }
                        <button class="button" data-do="download" onclick={save}>
                            { Icon::Download.html() }{ "Download in Lookout's format" }
                        </button>
                    </div>
                </Dialog>
            }
        </>
    }
}

/// A `dashboard.json` with only this dashboard.
pub fn download_config(name: &str, dashboard: &serde_json::Value, sources: &[Source]) {
    let config = config_of(dashboard, sources);
    _ = download(&format!("{name}.json"), &format!("{config:#}\n"));
}

fn verdict(Verdict { panel, support, findings: found }: &Verdict) -> Html {
    let class = if *support == Support::None { "chip error" } else { "chip warning" };
    html! {
        <li data-verdict={panel.id.clone()}>
            <h3>{ &panel.title }<span class="muted">{ format!("panel {}", panel.id) }</span><span {class}>{ support.words() }</span></h3>
            { findings(found) }
        </li>
    }
}

fn findings(findings: &[String]) -> Html {
    findings.iter().map(|finding| html! { <p>{ finding }</p> }).collect()
}
