//! Runs a program on one text, and pays for each step.
//!
//! It backtracks in JavaScript's order, but never takes a fork twice at one position. That makes
//! `(a+)+$` linear, and leaves the budget to backreferences, lookarounds and sheer size.

use std::ops::Range;

use super::{
    budget::{Budget, OverBudget},
    class::Class,
    program::{Instruction, Program},
    syntax::Test,
};

/// These two bound the memory of a search in a huge text.
const MAX_REMEMBERED: usize = 1 << 23;
const MAX_PENDING: usize = 1 << 22;

/// What to do after a failure.
enum Pending {
    Resume { instruction: usize, at: usize },
    Restore { register: usize, to: Option<usize> },
}

pub struct Search<'a> {
    pub text: Vec<u32>,
    pub budget: &'a mut Budget,
    program: &'a Program,
    classes: &'a [Class],
    registers: Vec<Option<usize>>,
    pending: Vec<Pending>,
    /// A bit for each fork at each position. Empty where a second try could end otherwise.
    taken: Vec<u64>,
    /// The bits that are set, in order.
    taken_order: Vec<usize>,
}

/// The position after a match, if there is one.
type Matched = Result<Option<usize>, OverBudget>;

impl<'a> Search<'a> {
    pub fn new(
        program: &'a Program,
        classes: &'a [Class],
        text: Vec<u32>,
        budget: &'a mut Budget,
    ) -> Result<Self, OverBudget> {
        let bits = program.forks.saturating_mul(text.len() + 1);
        let remembers = !program.has_backreference && bits <= MAX_REMEMBERED;
        let words = if remembers { bits.div_ceil(64) } else { 0 };
        budget.spend(16 + text.len() + program.registers + words / 8)?;
        let (registers, taken) = (vec![None; program.registers], vec![0; words]);
        let (pending, taken_order) = (Vec::new(), Vec::new());
        Ok(Self { text, budget, program, classes, registers, pending, taken, taken_order })
    }

    /// The first match that starts at `from` or later.
    pub fn find(&mut self, from: usize) -> Result<Option<Range<usize>>, OverBudget> {
        self.budget.spend(self.registers.len())?;
        self.registers.fill(None);
        self.pending.clear();
        self.forget(0);
        let is_anchored =
            matches!(self.program.instructions[0], Instruction::Test(Test::Start(None)));
        for start in from..=if is_anchored { 0 } else { self.text.len() } {
            if let Some(end) = self.run(0, start, false)? {
                (self.registers[0], self.registers[1]) = (Some(start), Some(end));
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }

    /// Where a group lies in the latest match. Group 0 is all of it.
    pub fn span(&self, group: usize) -> Option<Range<usize>> {
        Some(self.registers[2 * group]?..self.registers[2 * group + 1]?)
    }

    pub fn group(&self, group: usize) -> Option<&[u32]> {
        self.text.get(self.span(group)?)
    }

    /// A failure leaves the registers as they were.
    fn run(&mut self, mut next: usize, mut at: usize, is_backward: bool) -> Matched {
        let (program, floor) = (self.program, self.pending.len());
        loop {
            self.budget.spend(1)?;
            next += 1;
            let holds = match program.instructions[next - 1] {
                Instruction::Test(test) => {
                    self.test(test, at, is_backward)?.map(|after| at = after).is_some()
                }
                Instruction::Fork { other, is_greedy, index, round } => {
                    // While a round is empty, what follows depends on more than the position.
                    let is_empty = round.is_some_and(|round| self.registers[round] == Some(at));
                    let is_new = is_empty || self.take(index, at);
                    if is_new {
                        let instruction;
                        (next, instruction) = if is_greedy { (next, other) } else { (other, next) };
                        self.put_off(Pending::Resume { instruction, at })?;
                    }
                    is_new
                }
                Instruction::Jump(to) => {
                    next = to;
                    true
                }
                Instruction::Save(register) => self.set(register, Some(at)).map(|()| true)?,
                Instruction::Clear(ref registers) => {
                    self.budget.spend(registers.len())?;
                    registers.clone().try_for_each(|register| self.set(register, None))?;
                    true
                }
                Instruction::Advanced(register) => self.registers[register] != Some(at),
                Instruction::Look { is_behind, is_negated, end } => {
                    self.look(std::mem::replace(&mut next, end), at, is_behind)? != is_negated
                }
                Instruction::Accept => return Ok(Some(at)),
            };
            if !holds {
                let Some(resumed) = self.backtrack(floor) else { return Ok(None) };
                (next, at) = resumed;
            }
        }
    }

    fn backtrack(&mut self, floor: usize) -> Option<(usize, usize)> {
        while self.pending.len() > floor {
            match self.pending.pop()? {
                Pending::Resume { instruction, at } => return Some((instruction, at)),
                Pending::Restore { register, to } => self.registers[register] = to,
            }
        }
        None
    }

    /// A lookaround that has matched keeps its groups, and is not tried in another way.
    fn look(&mut self, body: usize, at: usize, is_behind: bool) -> Result<bool, OverBudget> {
        let (floor, taken) = (self.pending.len(), self.taken_order.len());
        let is_found = self.run(body, at, is_behind)?.is_some();
        if is_found {
            self.forget(taken);
            let own = self.pending.split_off(floor);
            self.budget.spend(4 + own.len())?;
            self.pending.extend(own.into_iter().filter(|it| matches!(it, Pending::Restore { .. })));
        }
        Ok(is_found)
    }

    fn test(&mut self, test: Test, at: usize, is_backward: bool) -> Matched {
        let before = at.checked_sub(1).map(|before| self.text[before]);
        let after = self.text.get(at).copied();
        let (character, past) =
            if is_backward { (before, at.wrapping_sub(1)) } else { (after, at + 1) };
        Ok(match test {
            Test::Character(expected) => (character == Some(expected)).then_some(past),
            Test::Class(class) => self.is_in(Some(class), character)?.then_some(past),
            Test::Start(breaks) => (before.is_none() || self.is_in(breaks, before)?).then_some(at),
            Test::End(breaks) => (after.is_none() || self.is_in(breaks, after)?).then_some(at),
            Test::Boundary { word, is_negated } => {
                let differ = self.is_in(Some(word), before)? != self.is_in(Some(word), after)?;
                (differ != is_negated).then_some(at)
            }
            Test::Backreference { group, ignores_case } => {
                let length = self.group(group).map_or(0, <[u32]>::len);
                let start = if is_backward { at.checked_sub(length) } else { Some(at) };
                let Some(here) = start.and_then(|start| self.text.get(start..start + length))
                else {
                    return Ok(None);
                };
                let pairs = self.group(group).unwrap_or_default().iter().zip(here);
                let is_same =
                    |(a, b): &(&u32, &u32)| a == b || (ignores_case && is_same_letter(**a, **b));
                let same = pairs.take_while(is_same).count();
                self.budget.spend(same)?;
                (same == length).then(|| if is_backward { at - length } else { at + length })
            }
        })
    }

    fn is_in(&mut self, class: Option<usize>, character: Option<u32>) -> Result<bool, OverBudget> {
        let Some((class, character)) = class.zip(character) else { return Ok(false) };
        self.classes[class].contains(character, self.budget)
    }

    fn set(&mut self, register: usize, value: Option<usize>) -> Result<(), OverBudget> {
        let to = std::mem::replace(&mut self.registers[register], value);
        self.put_off(Pending::Restore { register, to })
    }

    fn put_off(&mut self, pending: Pending) -> Result<(), OverBudget> {
        self.pending.push(pending);
        if self.pending.len() < MAX_PENDING { Ok(()) } else { Err(OverBudget) }
    }

    /// Whether this is the first time at the fork and the position, as far as is remembered.
    fn take(&mut self, fork: usize, at: usize) -> bool {
        if self.taken.is_empty() {
            return true;
        }
        let bit = at * self.program.forks + fork;
        let is_new = self.taken[bit / 64] & (1 << (bit % 64)) == 0;
        if is_new {
            self.taken[bit / 64] |= 1 << (bit % 64);
            self.taken_order.push(bit);
        }
        is_new
    }

    /// After a match, the forks that were taken since are not known to fail.
    fn forget(&mut self, since: usize) {
        for bit in self.taken_order.drain(since..) {
            self.taken[bit / 64] &= !(1 << (bit % 64));
        }
    }
}

fn is_same_letter(a: u32, b: u32) -> bool {
    char::from_u32(a)
        .zip(char::from_u32(b))
        .is_some_and(|(a, b)| a.to_uppercase().eq(b.to_uppercase()))
}
