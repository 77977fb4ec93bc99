//! Lists that come in pages: where the next one is, and the document that they make together.

use leader_proto::{DecodeContext, FetchError, MAX_PAGES, Page, Request, Response};
use lookout_dashboard::Paging;
use lookout_data::{Selector, climbs};
use oxiri::Iri;
use serde_json::Value as Json;

use super::{
    document::{Document, Pages},
    format::{Parsed, parse},
};

const PARTIAL_CONTENT: u16 = 206;
pub(crate) const PARTIAL: &str = "The server says that this result is partial.";

/// The same request, for the address that `page` names as the next.
pub(super) fn next(
    paging: &Paging,
    Page { request, response }: &Page,
) -> Result<Option<Request>, FetchError> {
    let written = match paging {
        Paging::Off => None,
        Paging::LinkHeader => response.link.as_deref().and_then(next_link).map(String::from),
        Paging::Selected(selector) => selected(selector, &parse(&request.url, response)?.json)?,
    };
    let Some(written) = written else { return Ok(None) };
    let base = response.redirected_to.as_ref().unwrap_or(&request.url);
    let url = Iri::parse_unchecked(base.as_str()).resolve_unchecked(written.trim());
    let url = url.as_str().split('#').next().unwrap_or_default().to_owned();
    if climbs(&url) {
        return Err(FetchError::PageElsewhere);
    }
    Ok(Some(Request { url, ..request.clone() }))
}

fn selected(selector: &Selector, page: &Json) -> Result<Option<String>, FetchError> {
    let found = selector.find(page).map_err(|_| FetchError::Refused(selector.refusal()))?;
    match found.first().map(|found| found.json) {
        None | Some(Json::Null | Json::Bool(false)) => Ok(None),
        Some(Json::String(address)) => Ok(Some(address.clone()).filter(|it| !it.trim().is_empty())),
        Some(_) => Err(FetchError::Refused(format!(
            "\"next\" must select the address of the next page, and {} gives no text.",
            selector.text()
        ))),
    }
}

/// In a `Link` header (RFC 8288).
fn next_link(header: &str) -> Option<&str> {
    let is_next = |parameter: &str| {
        let (name, value) = parameter.split_once('=').unwrap_or_default();
        let mut relations = value.split([' ', '"', '\'', ',']);
        name.trim().eq_ignore_ascii_case("rel")
            && relations.any(|it| it.eq_ignore_ascii_case("next"))
    };
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.split(';').any(is_next)).map(|(address, _)| address)
}

/// Of all the pages, of which `last` is the last.
pub(super) fn document(
    paging: &Paging,
    last: &Response,
    cx: &DecodeContext,
) -> Result<Document, FetchError> {
    let earlier = cx.earlier_pages.iter().map(|page| (&page.request, &page.response));
    let pages = earlier
        .chain([(cx.request, last)])
        .map(|(request, response)| parse(&request.url, response));
    let mut pages: Vec<Parsed> = pages.collect::<Result<_, _>>()?;
    let mut notes = Vec::from_iter(
        pages.iter().flat_map(|page| page.notes.iter().cloned().chain(partial_note(&page.json))),
    );
    if cx.has_more_pages {
        notes.push(format!(
            "Only the first {MAX_PAGES} pages are read, which is the limit. There are more."
        ));
    }
    let says_more = pages.last().and_then(|page| more_marker(&page.json)).map(String::from);
    let says_more = says_more.or((last.status == PARTIAL_CONTENT).then(|| "HTTP 206".into()));
    let mut document = if let [only] = &mut pages[..] {
        notes.extend(unselected_next(paging, &only.json));
        Document::new(&only.text, only.json.take(), Pages::One)
    } else {
        let texts = Vec::from_iter(pages.iter().map(|page| &*page.text)).join(",");
        let kind = if *paging == Paging::LinkHeader { Pages::Linked } else { Pages::Selected };
        Document::new(
            &format!("[{texts}]"),
            pages.into_iter().map(|page| page.json).collect(),
            kind,
        )
    };
    document.says_more = says_more.filter(|_| *paging != Paging::Off && notes.is_empty());
    document.notes = notes;
    Ok(document)
}

/// The field by which a page says that its list goes on.
fn more_marker(page: &Json) -> Option<&str> {
    const MAX_DEPTH: usize = 6;
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let is_flag = |name: &str| matches!(&*plain(name), "hasmore" | "hasnext" | "hasnextpage");
    let names_next = |name: &str, json: &Json| match &*plain(name) {
        "nextcursor" | "nextpagetoken" | "nexttoken" | "continue" => {
            json.as_str().is_some_and(|token| !token.is_empty())
        }
        "next" | "nextlink" | "nextpage" | "nexturl" | "@odata.nextlink" => {
            let address = json.as_str().or(json["href"].as_str());
            address.is_some_and(|it| it.starts_with(['/', '?']) || it.contains("://"))
        }
        _ => false,
    };
    let mut objects = Vec::from_iter(page.as_object());
    for _ in 0..MAX_DEPTH {
        let fields = || objects.iter().copied().flatten();
        // A last page may still name a cursor, from which to ask for what comes later.
        if let Some((name, flag)) = fields().find(|(name, json)| is_flag(name) && json.is_boolean())
        {
            return (*flag == true).then_some(name);
        }
        if let Some((name, _)) = fields().find(|(name, json)| names_next(name, json)) {
            return Some(name);
        }
        objects = objects.into_iter().flatten().filter_map(|(_, json)| json.as_object()).collect();
    }
    None
}

/// GraphQL and Elasticsearch answer 200 with whatever part of the data they have.
fn partial_note(reply: &Json) -> Option<String> {
    let shards = &reply["_shards"];
    let has_failed = shards["failed"].as_u64().is_some_and(|count| count > 0);
    let is_partial = has_failed || (shards.is_object() && reply["timed_out"] == true);
    graphql_error(reply).or(is_partial.then(|| PARTIAL.into()))
}

pub(super) fn graphql_error(reply: &Json) -> Option<String> {
    let is_graphql = reply
        .as_object()?
        .keys()
        .all(|key| ["data", "errors", "extensions"].contains(&key.as_str()));
    let message = reply["errors"][0]["message"].as_str().filter(|_| is_graphql)?;
    Some(format!("The server reports an error: {}", String::from_iter(message.chars().take(300))))
}

/// A last page may lack the field, so only one with a similar name shows that `next` is misspelt.
fn unselected_next(paging: &Paging, page: &Json) -> Option<String> {
    let Paging::Selected(selector) = paging else { return None };
    let objects = page
        .as_object()
        .into_iter()
        .flat_map(|top| top.values().filter_map(Json::as_object).chain([top]));
    let (name, _) = objects
        .flatten()
        .find(|(name, json)| name.to_lowercase().contains("next") && json.is_string())?;
    selector.find(page).ok()?.is_empty().then(|| {
        format!(
            "Only one page is read: {} matches nothing, and the reply has \"{name}\".",
            selector.text()
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linked(header: &str) -> Result<Option<String>, FetchError> {
        let response = Response { link: Some(header.into()), ..Response::ok("[]".into()) };
        let page = Page { request: Request::get("http://h/api/list?page=1".into()), response };
        Ok(next(&Paging::LinkHeader, &page)?.map(|request| request.url))
    }

    #[test]
    fn the_next_link_is_found_among_others_and_resolved() {
        for (header, url) in [
            (
                r#"<?page=0>; rel="prev", <?page[n]=2,3>; rel="next""#,
                Some("http://h/api/list?page[n]=2,3"),
            ),
            (r#"<more#top>; title="a"; REL=next"#, Some("http://h/api/more")),
            ("</api/2>; rel='next'", Some("http://h/api/2")),
            (r#"</api/2>; rel="last next""#, Some("http://h/api/2")),
            (r#"</style.css>; rel=preload, </x>; rel="next-archive""#, None),
        ] {
            assert_eq!(linked(header), Ok(url.map(String::from)), "{header}");
        }
        assert!(linked("<%2e%2e/admin>; rel=next").is_err());
    }
}
