//! What a panel's queries and texts are read against: the time range and the variables' values.

use std::{fmt, rc::Rc};

use lookout_data::{Calendar, Millis, Window};

use crate::label_filter::LabelFilter;

/// Stands for all of a variable's options, in a config and in an address.
pub const ALL: &str = "$__all";

#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    pub now: Millis,
    /// Time stands still at `now`, for the queries too.
    pub is_paused: bool,
    pub window: Window,
    /// The reader has picked the range, where otherwise the dashboard's own stands.
    pub is_range_picked: bool,
    /// Charts also show the range that lies this many days earlier.
    pub compared_days: Option<Millis>,
    pub calendar: Calendar,
    /// PromQL is sent with them as they are written.
    pub keeps_unknown_variables: bool,
    /// Each with the id of the source whose queries it applies to.
    pub filters: Vec<(String, LabelFilter)>,
    /// A later one hides an earlier one of the same name.
    pub bindings: Vec<Rc<Binding>>,
}

/// A variable as it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub name: String,
    pub chosen: Result<Vec<Choice>, Unbound>,
    /// Several values may be chosen, so in a query they are a regular expression.
    pub is_pattern: bool,
    /// Several may be chosen, so a format writes even one as a list.
    pub is_list: bool,
    pub is_all: bool,
    /// Goes into a query in place of the values.
    pub all_value: Option<String>,
    /// It holds the value of another variable that is not trusted.
    pub is_all_value_foreign: bool,
    /// The values are the config's own, and not an address's or a server's.
    pub is_trusted: bool,
    /// Why the values, which a server gave, may not be the right ones.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub text: String,
    pub value: String,
}

impl From<&str> for Choice {
    fn from(value: &str) -> Self {
        Self { text: value.into(), value: value.into() }
    }
}

/// Why a text cannot be filled in.
#[derive(Clone, Debug, PartialEq)]
pub enum Unbound {
    /// A variable's options have yet to come.
    Pending,
    Failed(String),
}

impl fmt::Display for Unbound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pending => f.write_str("A variable has yet to load."),
            Self::Failed(cause) => f.write_str(cause),
        }
    }
}

impl Binding {
    pub fn constant(name: &str, value: &str) -> Self {
        Self {
            name: name.into(),
            chosen: Ok(vec![value.into()]),
            is_pattern: false,
            is_list: false,
            is_all: false,
            all_value: None,
            is_all_value_foreign: false,
            is_trusted: true,
            doubt: None,
        }
    }
}

impl Scope {
    pub fn new(now: Millis, window: Window) -> Self {
        Self {
            now,
            is_paused: false,
            window,
            is_range_picked: false,
            compared_days: None,
            calendar: Calendar::default(),
            keeps_unknown_variables: false,
            filters: Vec::new(),
            bindings: Vec::new(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().rfind(|binding| binding.name == name).map(Rc::as_ref)
    }

    pub fn with(&self, more: impl IntoIterator<Item = Binding>) -> Self {
        let mut scope = self.clone();
        scope.bindings.extend(more.into_iter().map(Rc::new));
        scope
    }

    /// One scope for each value of a variable. Nothing, if there is none to repeat by.
    pub fn split_by(&self, name: &str) -> Vec<Self> {
        let Some(binding @ Binding { chosen: Ok(chosen), .. }) = self.get(name) else {
            return Vec::new();
        };
        let single = |choice: &Choice| Binding {
            name: name.into(),
            chosen: Ok(vec![choice.clone()]),
            is_all: false,
            is_list: false,
            all_value: None,
            doubt: binding.doubt.clone(),
            ..*binding
        };
        chosen.iter().take(MAX_COPIES).map(|choice| self.with([single(choice)])).collect()
    }

    /// How many values [`Self::split_by`] leaves out.
    pub fn surplus_of(&self, name: &str) -> usize {
        let chosen = self.get(name).and_then(|binding| binding.chosen.as_ref().ok());
        chosen.map_or(0, |chosen| chosen.len().saturating_sub(MAX_COPIES))
    }
}

/// Of a repeated panel or row.
pub const MAX_COPIES: usize = 100;
