//! MemorySSA: memory as a variable in SSA form, with definitions, uses and phis.
//!
//! Each private object is a variable of its own, called a *chain*, and all other memory is one more. A walk
//! from a store to a local variable then meets only the accesses to that variable, however many others a
//! front end has put in between. Chains only shorten walks: alias analysis still judges each access.
//!
//! Every entry of a loop that defines a chain has a phi for it, so a walk sees each new iteration begin.

mod build;
#[cfg(test)]
mod tests;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::{Block, Inst, OrderedSet, Value};

use super::alias::{Aliasing, Location};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access(u32);
entity_impl!(Access, "access");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Chain(u32);
entity_impl!(Chain, "chain");

impl Chain {
    /// All memory that has no chain of its own.
    const REST: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// Memory as the caller left it.
    Entry,
    /// It may change memory, and read it too.
    Def(Inst),
    Use(Inst),
    Phi,
}

struct AccessData {
    kind: AccessKind,
    chain: Chain,
    block: Block,
    /// The definition that reaches it, or for an optimized use an earlier one. A phi has one for each
    /// predecessor, and a removed access has none.
    inputs: SmallVec<[Access; 2]>,
    /// Each user, with the position of this access among its inputs.
    users: OrderedSet<(Access, usize)>,
}

pub struct MemorySsa {
    accesses: PrimaryMap<Access, AccessData>,
    /// In order, phis first.
    of_block: SecondaryMap<Block, Vec<Access>>,
    /// One for each chain that the instruction touches.
    of_inst: SecondaryMap<Inst, SmallVec<[Access; 2]>>,
    chains: FxHashMap<Value, Chain>,
}

impl MemorySsa {
    const ENTRY: Access = Access(0);

    fn chain_of(&self, location: Option<&Location>) -> Chain {
        let own = location.and_then(|location| self.chains.get(&location.private_object()?));
        own.copied().unwrap_or(Chain::REST)
    }

    /// The access that `inst` makes to the chain of `location`, unless it has been removed.
    pub fn access(&self, inst: Inst, location: &Location) -> Option<Access> {
        let chain = self.chain_of(Some(location));
        self.of_inst[inst].iter().copied().find(|&access| self.accesses[access].chain == chain)
    }

    pub fn kind(&self, access: Access) -> AccessKind {
        self.accesses[access].kind
    }

    pub fn block(&self, access: Access) -> Block {
        self.accesses[access].block
    }

    pub fn inputs(&self, access: Access) -> &[Access] {
        &self.accesses[access].inputs
    }

    pub fn users(&self, access: Access) -> impl Iterator<Item = Access> {
        self.accesses[access].users.iter().map(|&(user, _)| user)
    }

    /// Links each plain read to the nearest phi or definition that may change its bytes, at most `limit` steps up.
    pub fn optimize_uses(&mut self, aliasing: &Aliasing, limit: usize) {
        for access in self.accesses.keys() {
            let AccessKind::Use(inst) = self.kind(access) else { continue };
            let Some(location) = aliasing.footprint(inst).only_read() else { continue };
            let reaching = self.inputs(access)[0];
            let past = |&it: &Access| match self.kind(it) {
                AccessKind::Def(write) if !aliasing.may_change(write, location) => Some(self.inputs(it)[0]),
                _ => None,
            };
            if let Some(clobber) = std::iter::successors(past(&reaching), past).take(limit).last() {
                self.accesses[reaching].users.swap_remove(&(access, 0));
                self.link(access, 0, clobber);
            }
        }
    }

    /// Takes `inst` out, in time linear in its users, which get the definition that reached it.
    pub fn remove(&mut self, inst: Inst) {
        for access in std::mem::take(&mut self.of_inst[inst]) {
            let Some(input) = self.accesses[access].inputs.pop() else { continue };
            self.accesses[input].users.swap_remove(&(access, 0));
            for (user, position) in std::mem::take(&mut self.accesses[access].users) {
                self.link(user, position, input);
            }
        }
    }

    fn link(&mut self, user: Access, position: usize, input: Access) {
        self.accesses[user].inputs[position] = input;
        self.accesses[input].users.insert((user, position));
    }

    /// Whether each input is still the definition that reaches its access (or, for a use, leads to it), and the users mirror the inputs.
    pub fn is_consistent(&self, cfg: &Cfg, dominators: &Dominators) -> bool {
        let expected = self.reaching_definitions(cfg, dominators);
        let count = |of: fn(&AccessData) -> usize| self.accesses.values().map(of).sum::<usize>();
        expected.len() == count(|data| data.inputs.len())
            && expected.len() == count(|data| data.users.len())
            && expected.into_iter().all(|(user, position, input)| {
                let Some(&linked) = self.inputs(user).get(position) else { return false };
                let earlier = |&it: &Access| match (self.kind(user), self.kind(it)) {
                    (AccessKind::Use(_), AccessKind::Def(_)) => self.inputs(it).first().copied(),
                    _ => None,
                };
                std::iter::successors(Some(input), earlier).any(|it| it == linked)
                    && self.accesses[linked].users.contains(&(user, position))
            })
    }
}
