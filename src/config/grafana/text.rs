//! The links and the placeholders in a file, which must stay harmless.

use serde_json::Value as Json;

use super::{
    json::{self, Paths, object},
    rule::Findings,
};

const TIME_RANGE: &str = "from=${__start}&to=${__end}";

/// `variables` is the query that carries all of the dashboard's along.
pub fn links(written: &[Json], variables: &str, findings: &mut Findings) -> Json {
    const MAX_LINKS: usize = 30;
    if written.len() > MAX_LINKS {
        findings.note(format!("Only the first {MAX_LINKS} links are shown."));
    }
    let mut links = Json::Null;
    for link in written.iter().take(MAX_LINKS) {
        let mut url = link.text("url").replacen("${__all_variables}", variables, 1);
        if link.text("type") == "dashboards" || url.is_empty() {
            findings.note("Lists of other dashboards are not shown.".into());
            continue;
        }
        for (key, query) in [("keepTime", TIME_RANGE), ("includeVars", variables)] {
            if link.has(key) && !query.is_empty() {
                url.extend([if url.contains('?') { "&" } else { "?" }, query]);
            }
        }
        if let Some(url) = address(&url, findings) {
            links.push("", object("title", json::text(link.text("title"))).with("url", url));
        }
    }
    links
}

fn address(url: &str, findings: &mut Findings) -> Option<String> {
    let url = url.trim().replace("${__url_time_range}", TIME_RANGE);
    let start = url.to_ascii_lowercase();
    if ["http://", "https://", "mailto:"].iter().any(|scheme| start.starts_with(scheme)) {
        return Some(url);
    }
    // Another dashboard of the same Grafana has its uid as its id once it is saved here.
    let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let mut segments = path.split('/').skip_while(|segment| *segment != "d");
    let own = segments.nth(1).map(|uid| format!("#/d/{uid}{query}"));
    if own.is_none() {
        findings.lose("link", &url);
    }
    own
}

pub fn cell_link(url: &str, findings: &mut Findings) -> Json {
    const OWN_VALUE: &str = "__cell __value.raw __value.text __value.numeric";
    let own = url.replace("${__url_time_range}", TIME_RANGE);
    let Some(own) = with_braces(&own, OWN_VALUE) else {
        findings.lose("link", url);
        return Json::Null;
    };
    address(&own, findings).into()
}

/// With `{{x}}` for each mention of a label or another column, and `{{}}` for those among `own`.
/// Nothing, if it mentions what only Grafana knows.
pub fn with_braces(text: &str, own: &str) -> Option<String> {
    let mut parts = text.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let bare = || {
            part.split_at(
                part.find(|c: char| c != '_' && !c.is_alphanumeric()).unwrap_or(part.len()),
            )
        };
        let braced = part.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (path, rest) = braced.unwrap_or_else(bare);
        let path = path.split(':').next().unwrap_or_default();
        let member = ["__field.labels", "__data.fields", "__cell_"]
            .iter()
            .find_map(|start| path.strip_prefix(start));
        match member.map(|member| member.trim_matches(['.', '[', ']', '"', '\''])) {
            Some("") => return None,
            Some(member) => filled.extend(["{{", member, "}}", rest]),
            None if own.split(' ').any(|known| known == path) => filled.extend(["{{}}", rest]),
            None if path.starts_with("__")
                && !matches!(path, "__from" | "__to" | "__start" | "__end") =>
            {
                return None;
            }
            None => filled.extend(["$", part]),
        }
    }
    Some(filled)
}
