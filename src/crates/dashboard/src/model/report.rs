//! How much of an imported file could be honoured.

use std::rc::Rc;

use super::{kinds::SourceKind, panel::Panel};

#[derive(Debug, PartialEq)]
pub struct Report {
    /// What could not be honoured, apart from any panel.
    pub notes: Vec<String>,
    pub verdicts: Vec<Verdict>,
    /// Where the file reads several data sources of a type, those for which no source has been chosen.
    pub unassigned: Vec<(String, SourceKind)>,
    /// The sources that the file describes and uses, and that are not known here.
    pub missing_sources: Vec<(String, serde_json::Value)>,
}

/// How one panel fared.
#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub panel: Rc<Panel>,
    pub support: Support,
    pub findings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    Full,
    Partial,
    None,
}

impl Support {
    pub const ALL: [Self; 3] = [Self::Full, Self::Partial, Self::None];

    pub fn words(self) -> &'static str {
        match self {
            Self::Full => "fully supported",
            Self::Partial => "partly supported",
            Self::None => "not supported",
        }
    }

    /// `counts` is in the order of [`Self::ALL`].
    pub fn tally([full, partial, none]: [usize; 3]) -> String {
        format!(
            "{full} of {} panels fully supported, {partial} partly, {none} not",
            full + partial + none
        )
    }
}

impl Report {
    pub fn counts(&self) -> [usize; 3] {
        Support::ALL
            .map(|level| self.verdicts.iter().filter(|verdict| verdict.support == level).count())
    }

    pub fn unassigned_names(&self) -> String {
        Vec::from_iter(self.unassigned.iter().map(|(name, _)| name.as_str())).join(", ")
    }

    pub fn shortfalls(&self) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().filter(|verdict| verdict.support != Support::Full)
    }
}
