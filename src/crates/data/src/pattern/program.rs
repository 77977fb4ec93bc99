//! An expression as instructions for a backtracking search.

use std::ops::Range;

use super::{
    budget::{Budget, OverBudget},
    syntax::{Node, Repeat, Syntax, Test},
};

/// A count such as `{500}` is written out that many times.
const MAX_INSTRUCTIONS: usize = 100_000;

/// A register holds a position. Group `n` has `2n` and `2n + 1`, and loops have those after.
#[derive(Debug)]
pub enum Instruction {
    Test(Test),
    /// Goes on with the next instruction and with `other`, the greedy way in that order.
    Fork {
        other: usize,
        is_greedy: bool,
        /// Counts the forks.
        index: usize,
        /// The register of the innermost loop around it whose round may be empty.
        round: Option<usize>,
    },
    Jump(usize),
    Save(usize),
    Clear(Range<usize>),
    /// Fails if the position is still the one in this register.
    Advanced(usize),
    /// Its body follows, up to `end`.
    Look {
        is_behind: bool,
        is_negated: bool,
        end: usize,
    },
    Accept,
}

#[derive(Debug, Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    pub registers: usize,
    pub forks: usize,
    pub has_backreference: bool,
}

/// Where a node stands.
#[derive(Clone, Copy, Default)]
struct Place {
    is_backward: bool,
    round: Option<usize>,
}

type Added = Result<(), OverBudget>;

impl Program {
    pub fn new(syntax: &Syntax, budget: &mut Budget) -> Result<Self, OverBudget> {
        let mut program = Self { registers: 2 * (syntax.groups + 1), ..Self::default() };
        program.add(&syntax.root, Place::default(), budget)?;
        program.instructions.push(Instruction::Accept);
        Ok(program)
    }

    fn add(&mut self, node: &Node, place: Place, budget: &mut Budget) -> Added {
        budget.spend(1)?;
        if self.instructions.len() > MAX_INSTRUCTIONS {
            return Err(OverBudget);
        }
        match node {
            Node::Test(test) => {
                self.has_backreference |= matches!(test, Test::Backreference { .. });
                self.push(Instruction::Test(*test));
            }
            Node::Sequence(nodes) => {
                for index in 0..nodes.len() {
                    let index = if place.is_backward { nodes.len() - 1 - index } else { index };
                    self.add(&nodes[index], place, budget)?;
                }
            }
            Node::Alternatives(nodes) => {
                let Some((last, others)) = nodes.split_last() else { return Ok(()) };
                let mut exits = Vec::new();
                for node in others {
                    let fork = self.fork(true, place);
                    self.add(node, place, budget)?;
                    exits.push(self.push(Instruction::Jump(0)));
                    self.lead_here(fork);
                }
                self.add(last, place, budget)?;
                exits.into_iter().for_each(|exit| self.lead_here(exit));
            }
            Node::Group(group, body) => {
                self.push(Instruction::Save(2 * group + usize::from(place.is_backward)));
                self.add(body, place, budget)?;
                self.push(Instruction::Save(2 * group + usize::from(!place.is_backward)));
            }
            Node::Repeat(repeat, body) => self.repeat(repeat, body, place, budget)?,
            &Node::Look { is_behind, is_negated, ref body } => {
                let look = self.push(Instruction::Look { is_behind, is_negated, end: 0 });
                self.add(body, Place { is_backward: is_behind, round: None }, budget)?;
                self.push(Instruction::Accept);
                self.lead_here(look);
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat, body: &Node, place: Place, budget: &mut Budget) -> Added {
        let Repeat { min, max, is_greedy, groups } = repeat;
        let mut round = |program: &mut Self, place| {
            if !groups.is_empty() {
                program.push(Instruction::Clear(2 * groups.start..2 * groups.end));
            }
            program.add(body, place, budget)
        };
        (0..*min).try_for_each(|_| round(self, place))?;

        // A round that is not required must advance.
        let start = body.can_be_empty().then_some(self.registers);
        self.registers += usize::from(start.is_some());
        let mut exits = Vec::new();
        for _ in 0..max.map_or(1, |max| max.saturating_sub(*min)) {
            exits.push(self.fork(*is_greedy, place));
            self.instructions.extend(start.map(Instruction::Save));
            round(self, Place { round: start.or(place.round), ..place })?;
            self.instructions.extend(start.map(Instruction::Advanced));
        }
        if max.is_none() {
            self.push(Instruction::Jump(exits[0]));
        }
        exits.into_iter().for_each(|exit| self.lead_here(exit));
        Ok(())
    }

    fn push(&mut self, instruction: Instruction) -> usize {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    fn fork(&mut self, is_greedy: bool, Place { round, .. }: Place) -> usize {
        self.forks += 1;
        self.push(Instruction::Fork { other: 0, is_greedy, index: self.forks - 1, round })
    }

    /// Points the instruction at `from` to the next one to be added.
    fn lead_here(&mut self, from: usize) {
        let here = self.instructions.len();
        if let Instruction::Fork { other: to, .. }
        | Instruction::Jump(to)
        | Instruction::Look { end: to, .. } = &mut self.instructions[from]
        {
            *to = here;
        }
    }
}
