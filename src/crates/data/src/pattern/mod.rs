//! Regular expressions, as JavaScript or Go reads them, within a budget.
//!
//! Neither a browser's engine nor a crate with JavaScript's syntax can be stopped, so the search
//! is done here. The platform still says which expressions are valid and what a class holds.

mod budget;
mod class;
mod engine;
mod go;
mod javascript;
mod program;
mod search;
mod substitute;
mod syntax;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use std::{cell::OnceCell, rc::Rc};

pub use budget::within_budget;
use budget::{Budget, OverBudget};
use program::Program;
use search::Search;
use serde::Deserialize;
use syntax::Syntax;

const MAX_LENGTH: usize = 2_000;
/// An alert's filter may hold every value of a variable.
const MAX_GO_LENGTH: usize = 20_000;
/// Without a limit, each of a chain of replacements could double the text.
const MAX_GROWTH: usize = 10_000;

/// `/re/flags` matches anywhere in a text. Without the slashes it must match all of it.
///
/// Use it inside [`within_budget`], which tells a search that was stopped from one that failed.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Rc<Parsed>);

#[derive(Debug)]
struct Parsed {
    written: String,
    is_global: bool,
    syntax: Syntax,
    /// Made at the first use, and paid for from that budget.
    program: OnceCell<Program>,
}

/// One match.
#[derive(Debug, Default, PartialEq)]
pub struct Captures {
    /// The whole match, then each group.
    pub groups: Vec<Option<String>>,
    pub named: Vec<(String, String)>,
}

impl Captures {
    pub fn named(&self, name: &str) -> Option<&str> {
        self.named.iter().find(|(known, _)| known == name).map(|(_, text)| text.as_str())
    }
}

impl Pattern {
    /// In Go's syntax, to match all of a text. The error is what is wrong with it.
    pub fn go(written: &str) -> Result<Self, String> {
        if written.len() > MAX_GO_LENGTH {
            return Err(format!("it has more than {MAX_GO_LENGTH} characters"));
        }
        let pattern = Self::new(written.into(), go::parse(&format!("^(?:{written})$"))?, false);
        pattern.program(&mut Budget::default()).map_err(|_| "it repeats too much")?;
        Ok(pattern)
    }

    fn new(written: String, syntax: Syntax, is_global: bool) -> Self {
        Self(Parsed { written, is_global, syntax, program: OnceCell::new() }.into())
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.search(text, |search| search.find(0)).flatten().is_some()
    }

    pub fn find(&self, text: &str) -> Option<Captures> {
        self.search(text, |search| Ok(search.find(0)?.map(|_| self.captures(search))))?
    }

    /// The first, or with the flag `g` each up to the first that is empty.
    pub fn find_all(&self, text: &str) -> Vec<Captures> {
        let all = self.search(text, |search| {
            let (mut all, mut from) = (Vec::new(), 0);
            while let Some(found) = search.find(from)? {
                all.push(self.captures(search));
                from = found.end;
                if !self.0.is_global || found.is_empty() {
                    break;
                }
            }
            Ok(all)
        });
        all.unwrap_or_default()
    }

    /// `$1` in `with` stands for the first group.
    pub fn replace(&self, text: &str, with: &str) -> String {
        let replaced = self.search(text, |search| {
            let (mut replaced, mut copied, mut from) = (Vec::new(), 0, 0);
            search.budget.spend(with.len())?;
            let parts = substitute::parts(with, &self.0.syntax);
            while let Some(found) = search.find(from)? {
                replaced.extend_from_slice(&search.text[copied..found.start]);
                for part in &parts {
                    let before = replaced.len();
                    part.write(search, &mut replaced);
                    search.budget.spend(1 + replaced.len() - before)?;
                    if replaced.len() > search.text.len() + MAX_GROWTH {
                        return Err(OverBudget);
                    }
                }
                (copied, from) = (found.end, found.end + usize::from(found.is_empty()));
                if !self.0.is_global {
                    break;
                }
            }
            replaced.extend_from_slice(&search.text[copied..]);
            Ok(syntax::decode(&replaced))
        });
        replaced.unwrap_or_else(|| text.into())
    }

    fn captures(&self, search: &Search) -> Captures {
        let Syntax { groups, names, .. } = &self.0.syntax;
        let text = |group| search.group(group).map(syntax::decode);
        let named = names.iter().filter_map(|(name, group)| Some((name.clone(), text(*group)?)));
        Captures { groups: (0..=*groups).map(text).collect(), named: named.collect() }
    }

    fn program(&self, budget: &mut Budget) -> Result<&Program, OverBudget> {
        if let Some(program) = self.0.program.get() {
            return Ok(program);
        }
        let program = Program::new(&self.0.syntax, budget)?;
        Ok(self.0.program.get_or_init(|| program))
    }

    /// Nothing, past the budget.
    fn search<T>(
        &self,
        text: &str,
        work: impl FnOnce(&mut Search) -> Result<T, OverBudget>,
    ) -> Option<T> {
        budget::draw(&self.0.written, text, |budget| {
            let (program, syntax) = (self.program(budget)?, &self.0.syntax);
            work(&mut Search::new(program, &syntax.classes, syntax.encode(text), budget)?)
        })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.written == other.0.written
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        if written.len() > MAX_LENGTH {
            return Err(format!("a regular expression may have {MAX_LENGTH} characters"));
        }
        let anchored = format!("^(?:{written})$");
        let slashed = written.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
        let slashed = slashed.filter(|(_, flags)| flags.chars().all(|flag| "gimsu".contains(flag)));
        let (body, flags) = slashed.unwrap_or((&anchored, ""));
        let syntax = javascript::parse(body, flags)
            .ok_or_else(|| format!("\"{written}\" is not a regular expression"))?;
        let is_global = flags.contains('g');
        Ok(Self::new(written, syntax, is_global))
    }
}
