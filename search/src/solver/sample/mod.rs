//! Looks for a model of a query by local search, before z3 is asked.
//!
//! Most failed attempts at a goal have one that a few moves find, where z3 would first turn the whole query into
//! clauses. And where the search is stuck, the conditions that it keeps breaking are likely to be all that a proof needs.
//!
//! Nothing here is trusted. A model only ends an attempt, and a query with fewer conditions has more models.

mod circuit;
mod moves;
#[cfg(test)]
mod tests;

use fastrand::Rng;
use veriptx_verify::solver::{Literal, Shape};
use veriptx_verify::term::{Term, Terms};

use self::circuit::{Circuit, Word};
use self::moves::{Mover, any_word};

const MOVES: usize = 60;
const MOVES_PER_LITERAL: usize = 6;
const MAX_MOVES: usize = 400;

pub(crate) enum Sample {
    Model,
    /// Sets of literals that seem to have no model, by their positions, the smallest first.
    Conflicts(Vec<Vec<usize>>),
}

/// Every conflict has the first `kept` literals, and of the others the earlier are preferred. The outcome depends on
/// the query's structure alone, as its text does.
pub(crate) fn search(
    terms: &Terms,
    literals: &[Literal],
    kept: usize,
    shape: impl Fn(Term) -> Shape,
) -> Sample {
    let mut random = Rng::with_seed(0);
    let Some(circuit) = Circuit::new(terms, literals, shape, |width| any_word(&mut random, width)) else {
        return Sample::Conflicts(Vec::new());
    };
    let mut search = Search { circuit, literals, random };
    let all: Vec<usize> = (0..literals.len()).collect();
    let Some(mut loose) = search.run(&all).and_then(|_| search.run(&all)) else { return Sample::Model };
    loose.extend(0..kept);
    loose.sort_unstable();
    loose.dedup();
    while loose.len() < all.len() && search.run(&loose).is_none() {
        let before = loose.len();
        loose = all.iter().copied().filter(|it| search.is_broken(*it) || loose.contains(it)).collect();
        if loose.len() == before {
            return Sample::Model;
        }
    }
    let Some(tight) = search.shrink(loose.clone(), kept) else { return Sample::Model };
    Sample::Conflicts(if tight == loose { vec![tight] } else { vec![tight, loose] })
}

struct Search<'a> {
    circuit: Circuit,
    literals: &'a [Literal],
    random: Rng,
}

impl Search<'_> {
    fn is_broken(&self, literal: usize) -> bool {
        self.circuit.values[self.circuit.roots[literal]] != Word::from(self.literals[literal].1)
    }

    /// Moves until all of `wanted` hold, or else gives those that were in the way.
    fn run(&mut self, wanted: &[usize]) -> Option<Vec<usize>> {
        let (mut in_the_way, mut broken) = (Vec::new(), Vec::new());
        for _ in 0..MAX_MOVES.min(MOVES + MOVES_PER_LITERAL * wanted.len()) {
            broken.clear();
            broken.extend(wanted.iter().copied().filter(|&it| self.is_broken(it)));
            let Self { circuit, literals, random } = self;
            let (gate, goal) = match random.choice(&broken) {
                Some(&literal) => {
                    in_the_way.push(literal);
                    (circuit.roots[literal], literals[literal].1.into())
                }
                None => {
                    let mut pair = circuit.inconsistency()?;
                    random.shuffle(&mut pair);
                    // Either the results become equal, or the arguments do not stay so.
                    let argument = circuit.gates[pair[0]].operands[random.usize(..3)];
                    if random.u8(..3) > 0 {
                        (pair[0], circuit.values[pair[1]])
                    } else {
                        (argument, circuit.values[argument])
                    }
                }
            };
            if let Some((input, value)) = (Mover { circuit, random }).toward(gate, goal) {
                circuit.set(input, value);
            }
        }
        Some(in_the_way)
    }

    /// Drops ever smaller runs of literals, for as long as no model turns up. `None` if one does that breaks none.
    fn shrink(&mut self, mut conflict: Vec<usize>, kept: usize) -> Option<Vec<usize>> {
        let mut len = conflict.len() - kept;
        while len > 0 {
            let mut end = conflict.len();
            while end > kept {
                let start = end.saturating_sub(len).max(kept);
                let rest = [&conflict[..start], &conflict[end..]].concat();
                if !rest.is_empty() {
                    match self.run(&rest) {
                        Some(_) => conflict = rest,
                        None => _ = (0..self.literals.len()).find(|&it| self.is_broken(it))?,
                    }
                }
                end = start;
            }
            len = if len == 1 { 0 } else { len.min(conflict.len() - kept).div_ceil(2) };
        }
        Some(conflict)
    }
}
