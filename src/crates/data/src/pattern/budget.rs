//! How many steps regular expressions may take.
//!
//! They run deep inside styles and transformations, once for each name or cell, so the budget
//! belongs to the piece of work that is under way and not to one match.

use std::cell::RefCell;

/// What matches may take, together, beyond their allowances.
const RESERVE: usize = 2_000_000;
/// What they may take in all.
const TOTAL: usize = 50_000_000;
/// For each character of its text, a match is allowed this and the length of its expression.
const STEPS_PER_CHARACTER: usize = 16;
const QUOTED_LENGTH: usize = 60;

#[derive(Debug)]
pub struct OverBudget;

/// The steps that one match has left.
pub struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), OverBudget> {
        self.0 = self.0.checked_sub(steps).ok_or(OverBudget)?;
        Ok(())
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(RESERVE)
    }
}

/// The reserve and the total that are left, or the message that they ran out.
type Remaining = Result<(usize, usize), String>;

const WHOLE: Remaining = Ok((RESERVE, TOTAL));

thread_local! {
    static REMAINING: RefCell<Option<Remaining>> = const { RefCell::new(None) };
}

/// Runs `work` with one budget for all its matches. Once that is spent they find nothing, so the
/// result gives way to a message that names the expression.
pub fn within_budget<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let outer = REMAINING.replace(Some(WHOLE));
    let result = work();
    REMAINING.replace(outer).unwrap_or(WHOLE).map(|_| result)
}

/// Runs one match of the expression `written`. Outside [`within_budget`] it has a whole budget.
pub fn draw<T>(
    written: &str,
    text: &str,
    work: impl FnOnce(&mut Budget) -> Result<T, OverBudget>,
) -> Option<T> {
    REMAINING.with_borrow_mut(|shared| {
        let mut own = WHOLE;
        let remaining = shared.as_mut().unwrap_or(&mut own);
        let (reserve, total) = *remaining.as_ref().ok()?;
        let allowance = (text.len() + 1).saturating_mul(written.len() + STEPS_PER_CHARACTER);
        let granted = reserve.saturating_add(allowance).min(total);
        let mut budget = Budget(granted);
        let result = work(&mut budget).ok();
        *remaining = match result {
            Some(_) => Ok((budget.0.min(RESERVE), total - (granted - budget.0))),
            None => Err(refusal(written)),
        };
        result
    })
}

fn refusal(written: &str) -> String {
    let end = written.char_indices().nth(QUOTED_LENGTH).map_or(written.len(), |(end, _)| end);
    let more = if end < written.len() { "…" } else { "" };
    format!(
        "The regular expression {}{more} takes more work on this data than its budget allows. \
         Simplify it.",
        &written[..end]
    )
}
