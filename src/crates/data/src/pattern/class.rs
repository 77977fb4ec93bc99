//! A set of characters. The platform knows Unicode, which spares the download its tables.

use std::cell::{Cell, OnceCell};

use super::{
    budget::{Budget, OverBudget},
    engine,
};

const CACHED: usize = 128;
/// A call to the platform takes about as long as this many steps.
const STEPS_PER_CALL: usize = 12;
/// And so does compiling a class, and each Unicode property in it.
const STEPS_TO_COMPILE: usize = 200;
const STEPS_PER_PROPERTY: usize = 5_000;

#[derive(Debug)]
pub struct Class {
    /// JavaScript that matches one character.
    pub source: String,
    pub flags: &'static str,
    tester: OnceCell<Box<Tester>>,
}

#[derive(Debug)]
struct Tester {
    regex: Option<engine::Regex>,
    /// Recent characters, and whether each is in the class.
    known: [Cell<(u32, bool)>; CACHED],
}

impl Class {
    pub fn new(source: String, flags: &'static str) -> Self {
        Self { source, flags, tester: OnceCell::new() }
    }

    pub fn contains(&self, character: u32, budget: &mut Budget) -> Result<bool, OverBudget> {
        if self.tester.get().is_none() {
            let properties = self.source.matches(r"\p").chain(self.source.matches(r"\P")).count();
            budget.spend(STEPS_TO_COMPILE + properties * STEPS_PER_PROPERTY)?;
        }
        let tester = self.tester.get_or_init(|| {
            let regex = engine::compile(&format!("^{}", self.source), self.flags);
            Box::new(Tester { regex, known: [const { Cell::new((u32::MAX, false)) }; CACHED] })
        });
        let known = &tester.known[character as usize % CACHED];
        if known.get().0 != character {
            budget.spend(STEPS_PER_CALL)?;
            let regex = tester.regex.as_ref();
            known.set((character, regex.is_some_and(|regex| engine::matches(regex, character))));
        }
        Ok(known.get().1)
    }
}
