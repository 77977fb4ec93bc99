//! The links and the placeholders in a file, which must stay harmless.

use lookout_dashboard::references;
use serde_json::Value as Json;

use crate::{
    audit::mark,
    json::{self, Paths, object},
    rule::{Findings, translate},
};

const TIME_RANGE: &str = "from=${__start}&to=${__end}";

const MAX_LINKS: usize = 30;

fn within_limit<'a>(written: &'a [Json], findings: &mut Findings) -> &'a [Json] {
    if written.len() > MAX_LINKS {
        findings.note(format!("Only the first {MAX_LINKS} links are shown."));
    }
    &written[..written.len().min(MAX_LINKS)]
}

/// `variables` is the query that carries all of the dashboard's along.
pub fn links(written: &[Json], variables: &str, findings: &mut Findings) -> Json {
    let mut links = Json::Null;
    for link in within_limit(written, findings) {
        let mut url = link.text("url").replacen("${__all_variables}", variables, 1);
        let (keeps_time, keeps_variables) = (link.has("keepTime"), link.has("includeVars"));
        let (own, tags) =
            (object("title", json::text(link.text("title"))), json::texts(link.at("tags")));
        // Old files name another dashboard by its title.
        let named = Some(link.text("dashboard")).filter(|name| url.is_empty() && !name.is_empty());
        if link.text("type") == "dashboards" || named.is_some() {
            let own = own.with("keep_time", keeps_time).with("keep_variables", keeps_variables);
            links.push("", own.with("tags", tags).with("search", named));
            continue;
        }
        if url.is_empty() {
            findings.lose("link without an address", mark(link).text("title"));
            continue;
        }
        for (is_kept, query) in
            [(keeps_time, TIME_RANGE), (keeps_variables, variables), (true, link.text("params"))]
        {
            if is_kept && !query.is_empty() {
                url.extend([if url.contains('?') { "&" } else { "?" }, query]);
            }
        }
        if let Some(url) = address(&url, findings) {
            links.push("", own.with("url", url));
        }
    }
    links
}

pub fn data_links(written: &[Json], variables: &str, findings: &mut Findings) -> Json {
    let mut links = Json::Null;
    for link in within_limit(written, findings) {
        let url =
            cell_link(&link.text("url").replacen("${__all_variables}", variables, 1), findings);
        let title = with_braces(link.text("title"), LINK_FIELDS)
            .unwrap_or_else(|| link.text("title").into());
        if !url.is_null() {
            links.push("", object("title", json::text(&title)).with("url", url));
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

/// What Grafana calls the value and the name of a field, each with Lookout's placeholder.
const LINK_FIELDS: &str = "__cell= __value= __value.raw= __value.text= __value.numeric= \
    __field.name=__name __field.displayName=__name __series.name=__name __series_name=__name";

pub fn cell_link(url: &str, findings: &mut Findings) -> Json {
    let own = url.replace("${__url_time_range}", TIME_RANGE).replace('\n', "");
    match with_braces(&own, LINK_FIELDS) {
        Some(own) if own.starts_with("{{") && own.find("}}") == Some(own.len() - 2) => own.into(),
        Some(own) => address(&own, findings).into(),
        None => {
            findings.lose("link", url);
            Json::Null
        }
    }
}

pub fn display_name(written: &str) -> Option<String> {
    const NAMES: &str = "__field.name= __field.displayName= __series.name= __series_name=";
    with_braces(written, NAMES).map(|name| with_values(&name))
}

/// In a name, Grafana writes a variable's value, where a title has its text.
pub fn with_values(name: &str) -> String {
    let (mut filled, mut rest) = (String::new(), name);
    for used in references(name) {
        let Some((before, after)) = rest.split_once(used.written) else { break };
        filled += &format!("{before}${{{}:{}}}", used.name, used.format.unwrap_or("glob"));
        rest = after;
    }
    filled + rest
}

/// With `{{x}}` for each mention of a label, of another column, or of one of `own`. Nothing, if it
/// mentions what only Grafana knows.
fn with_braces(text: &str, own: &'static str) -> Option<String> {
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
        let cell = [".text", ".numeric"].iter().find_map(|end| path.strip_suffix(end));
        let path = cell.filter(|cell| cell.starts_with("__data.fields")).unwrap_or(path);
        let member = ["__field.labels", "__data.fields", "__cell_"]
            .iter()
            .find_map(|start| path.strip_prefix(start));
        match member.map(|member| member.trim_matches(['.', '[', ']', '"', '\''])) {
            Some("") => return None,
            Some(member) => filled.extend(["{{", member, "}}", rest]),
            None if translate(own, path).is_some() => {
                filled.extend(["{{", translate(own, path)?, "}}", rest])
            }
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
