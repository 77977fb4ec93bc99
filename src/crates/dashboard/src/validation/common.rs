//! The checks that several parts of the file share.

use lookout_data::{DataLink, Millis, TimeRange};

use crate::{
    model::{DashboardMenu, Link, LinkTarget},
    problem::Problem,
    schema,
};

/// Makes an address that may be relative to `index.html` absolute, or says why it is none.
pub type Resolve<'a> = &'a dyn Fn(&str) -> Result<String, String>;

pub fn claim_id(taken: &mut Vec<String>, id: &str, place: &str) -> Result<(), Problem> {
    if id.is_empty() {
        Err(Problem::error(format!("{place}.id"), "the id is empty"))
    } else if !taken.iter().any(|other| other == id) {
        taken.push(id.into());
        Ok(())
    } else {
        Err(Problem::error(format!("{place}.id"), format!("the id \"{id}\" is used twice")))
    }
}

/// A config is read without a clock. Any date serves to tell a range from nonsense.
const SOME_DAY: Millis = 4_102_444_800_000;

pub fn time_range(from: String, to: Option<String>, place: &str) -> Result<TimeRange, Problem> {
    let range = TimeRange { from, to: to.unwrap_or_else(|| "now".into()) };
    range.window(SOME_DAY + 1, &|_| 0).map_err(|cause| Problem::error(place, cause))?;
    Ok(range)
}

pub fn links(written: Vec<schema::Link>) -> Vec<Link> {
    let link = |schema::Link { title, url, menu }| Link {
        title: title.or(url.clone()).unwrap_or_else(|| "Dashboards".into()),
        target: match url {
            Some(url) => LinkTarget::Address(url),
            None => LinkTarget::Dashboards(dashboard_menu(menu)),
        },
    };
    written.into_iter().map(link).collect()
}

pub fn dashboard_menu(written: schema::DashboardMenu) -> DashboardMenu {
    let schema::DashboardMenu { tags, search, keep_time, keep_variables } = written;
    DashboardMenu { tags: tags.0, search: search.unwrap_or_default(), keep_time, keep_variables }
}

pub fn data_links(written: Vec<schema::DataLink>) -> Vec<DataLink> {
    let link = |schema::DataLink { title, url }| DataLink {
        title: title.unwrap_or_else(|| url.clone()),
        url,
    };
    written.into_iter().map(link).collect()
}
