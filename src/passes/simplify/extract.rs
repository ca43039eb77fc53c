//! The cheapest way to compute one root.
//!
//! The price to beat is that of the root and of what only it needs. A value that stays for the sake of others is
//! free to use, and a candidate pays once for each operation in it, however often it uses the result.

use egg::Id;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::{BinaryOp, OrderedSet, Value};

use super::cost;
use super::graph::{Head, Node, constant_of};
use super::ledger::Ledger;
use super::operator::{Operands, Operator};
use super::poison::Assumption;
use super::region::Region;
use super::set::Set;
use super::survey::Survey;

/// How many new operations may stand on top of each other. It also ends the search in a cyclic class.
const MAX_DEPTH: usize = 4;

/// A node of a candidate. Equal pieces have one index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    /// A class whose bits are all known.
    Constant(Id),
    /// A member as it stands, with its flags.
    Kept(usize),
    Built {
        operator: Operator,
        class: Id,
        operands: Operands<usize>,
    },
}

/// What a piece needs, with all that is below it.
#[derive(Clone, Default)]
struct Bill {
    kept: Set,
    /// Each new piece and its price, in order.
    built: SmallVec<[(usize, u32); 4]>,
    may_be_undef: bool,
    cost: u32,
}

/// A cheaper way to compute a root.
pub(super) struct Extraction {
    /// Operands come before their users.
    pub pieces: Vec<(usize, Piece)>,
    /// The members that the new pieces use.
    pub kept: Set,
    /// The members that go, the root aside.
    pub erased: Set,
    pub saving: u32,
}

pub(super) struct Extractor<'r> {
    region: &'r Region,
    survey: &'r Survey<'r>,
    root: usize,
    harmless: Set,
    /// The root, and the members that only it needs.
    owned: Set,
    /// The members that may be safe to use, if a select does not stand in the way.
    usable: Set,
    pieces: OrderedSet<Piece>,
    bills: Vec<Bill>,
    cheapest: FxHashMap<(Id, usize), Option<usize>>,
}

impl<'r> Extractor<'r> {
    pub fn new(
        region: &'r Region,
        survey: &'r Survey<'r>,
        ledger: &Ledger,
        harmless: Set,
        root: usize,
    ) -> Self {
        let cone = region.members[root].cone;
        let is_usable = |&index: &usize| {
            let value = region.members[index].value;
            index < root
                && ledger.is_available(value)
                && (cone.contains(index) || !survey.may_be_undef(value))
        };
        let usable = region.safe(cone, harmless).iter().filter(is_usable).collect();
        let (owned, (pieces, bills, cheapest)) = (owned_by(region, ledger, root), Default::default());
        Self { region, survey, root, harmless, owned, usable, pieces, bills, cheapest }
    }

    /// The cheapest member of `class` that can replace the root, if it is cheaper than the root.
    pub fn extract(&mut self, class: Id) -> Option<Extraction> {
        let price = self.price(self.owned);
        let limit = self.cost_in_place().map_or(price, |cost| cost.min(price));
        let mut candidates = self.candidates(class, MAX_DEPTH);
        candidates.retain(|&piece| self.bills[piece].cost < limit);
        candidates.sort_by_key(|&piece| self.bills[piece].cost);
        let top = candidates
            .into_iter()
            .find(|&piece| self.needs_no_more_registers(piece) && self.is_safe(piece, &[]))?;

        let mut needed = vec![top];
        let built = self.bills[top].built.iter().map(|&(piece, _)| &self.pieces[piece]);
        needed.extend(built.flat_map(|piece| piece.operands().iter().copied()));
        needed.sort_unstable();
        needed.dedup();
        let Bill { kept, cost, .. } = self.bills[top];
        Some(Extraction {
            pieces: needed.into_iter().map(|piece| (piece, self.pieces[piece].clone())).collect(),
            kept,
            erased: self.owned - self.upkeep(kept) - Set::of(self.root),
            saving: price - cost,
        })
    }

    /// What the root costs as it stands, on the cheapest operands. They will get their turn, and it keeps its flags.
    fn cost_in_place(&mut self) -> Option<u32> {
        let (region, root) = (self.region, &self.region.members[self.root]);
        let node = Node::apply(
            root.operator?,
            region.width(self.root),
            root.operands.iter().map(|&it| region.class(it)),
        );
        self.build(region.class(self.root), &node, MAX_DEPTH - 1).map(|piece| self.bills[piece].cost)
    }

    /// What is there already comes first, so it wins a tie and keeps its flags.
    fn candidates(&mut self, class: Id, depth: usize) -> Vec<usize> {
        let region = self.region;
        if constant_of(&region.graph, class).is_some() {
            return vec![self.intern(Piece::Constant(class))];
        }
        let members = self.usable.iter().filter(|&member| region.class(member) == class);
        let mut candidates: Vec<usize> = members.map(|member| self.intern(Piece::Kept(member))).collect();
        let is_settled = depth < MAX_DEPTH && candidates.iter().any(|&piece| self.bills[piece].cost == 0);
        if depth > 0 && !is_settled {
            let nodes = &region.graph[class].nodes;
            candidates.extend(nodes.iter().filter_map(|node| self.build(class, node, depth - 1)));
        }
        candidates
    }

    fn cheapest(&mut self, class: Id, depth: usize) -> Option<usize> {
        if let Some(&piece) = self.cheapest.get(&(class, depth)) {
            return piece;
        }
        let piece = self.candidates(class, depth).into_iter().min_by_key(|&piece| self.bills[piece].cost);
        self.cheapest.insert((class, depth), piece);
        piece
    }

    fn build(&mut self, class: Id, node: &Node, depth: usize) -> Option<usize> {
        let Head::Apply(operator) = node.head else { return None };
        if operator.is_shift()
            && !self.region.is_safe_shift(node.operands[1], self.region.members[self.root].cone)
        {
            return None;
        }
        let operands: Operands<_> =
            node.operands.iter().map(|&it| self.cheapest(it, depth)).collect::<Option<_>>()?;
        let undefs = operands.iter().filter(|&&operand| self.bills[operand].may_be_undef).count();
        (undefs <= 1 && !self.may_trap(operator, &operands))
            .then(|| self.intern(Piece::Built { operator, class, operands }))
    }

    /// Whether this is a division that could be undefined where the old code was not.
    fn may_trap(&self, operator: Operator, operands: &[usize]) -> bool {
        let Operator::Binary(op) = operator else { return false };
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let is_kept = |position: usize, member: usize| self.pieces[operands[position]] == Piece::Kept(member);
        // Such a division has run by the time that the root does.
        let divided_alike = |index: usize| {
            let member = &self.region.members[index];
            let Some(Operator::Binary(old)) = member.operator else { return false };
            old.is_division()
                && is_kept(1, member.operands[1])
                && (!is_signed || (old == op && is_kept(0, member.operands[0])))
        };
        op.is_division()
            && match constant_of(&self.region.graph, self.class_of(operands[1])) {
                Some(divisor) => divisor.value == 0 || (is_signed && divisor.bits().is_ones()),
                None => !self.region.members[self.root].cone.iter().any(divided_alike),
            }
    }

    fn intern(&mut self, piece: Piece) -> usize {
        let (index, is_new) = self.pieces.insert_full(piece);
        if is_new {
            self.bills.push(self.bill(index));
        }
        index
    }

    fn bill(&self, index: usize) -> Bill {
        let (graph, mut bill) = (&self.region.graph, Bill::default());
        match self.pieces[index] {
            Piece::Constant(_) => {}
            Piece::Kept(member) => {
                bill.kept = Set::of(member);
                bill.may_be_undef = self.survey.may_be_undef(self.region.members[member].value);
            }
            Piece::Built { operator, class, ref operands } => {
                for below in operands.iter().map(|&operand| &self.bills[operand]) {
                    bill.kept = bill.kept | below.kept;
                    bill.built.extend_from_slice(&below.built);
                    bill.may_be_undef |= below.may_be_undef;
                }
                let classes: Operands<_> = operands.iter().map(|&it| self.class_of(it)).collect();
                bill.built.push((index, cost::of(graph, operator, graph[class].data.width(), &classes)));
                bill.built.sort_unstable();
                bill.built.dedup();
            }
        }
        bill.cost =
            self.price(self.upkeep(bill.kept)) + bill.built.iter().map(|(_, price)| price).sum::<u32>();
        bill
    }

    fn class_of(&self, piece: usize) -> Id {
        match self.pieces[piece] {
            Piece::Constant(class) | Piece::Built { class, .. } => class,
            Piece::Kept(member) => self.region.class(member),
        }
    }

    /// The owned members that have to stay if `kept` do.
    fn upkeep(&self, kept: Set) -> Set {
        kept.iter().fold(Set::default(), |all, member| all | self.region.members[member].cone) & self.owned
    }

    fn price(&self, members: Set) -> u32 {
        members.iter().map(|member| self.region.members[member].cost).sum()
    }

    /// Whether the values that feed `piece` fit in the registers of those that fed the old code.
    fn needs_no_more_registers(&self, piece: usize) -> bool {
        let (region, kept) = (self.region, self.bills[piece].kept);
        let registers = |inputs: Set| -> u32 {
            let variable = inputs.iter().filter(|&it| !matches!(region.members[it].value, Value::Const(_)));
            variable.map(|member| cost::registers(region.width(member))).sum()
        };
        registers((kept | region.inputs(self.upkeep(kept))) - self.owned)
            <= registers(region.inputs(self.owned))
    }

    /// Whether the old root is poison wherever `piece` is and the assumptions hold.
    fn is_safe(&self, piece: usize, assumptions: &[Assumption]) -> bool {
        let reaching = || self.region.reaching(self.root, assumptions);
        let Piece::Built { operator, operands, .. } = &self.pieces[piece] else {
            return self.bills[piece].kept - self.region.safe(reaching(), self.harmless) == Set::default();
        };
        if let (Operator::Select, &[condition, then, otherwise]) = (operator, &operands[..]) {
            let given = |truth| [assumptions, &[(self.class_of(condition), truth)]].concat();
            return self.is_safe(condition, assumptions)
                && self.is_safe(then, &given(true))
                && self.is_safe(otherwise, &given(false));
        }
        (!operator.is_shift() || self.region.is_safe_shift(self.class_of(operands[1]), reaching()))
            && operands.iter().all(|&operand| self.is_safe(operand, assumptions))
    }
}

impl Piece {
    fn operands(&self) -> &[usize] {
        if let Self::Built { operands, .. } = self { operands } else { &[] }
    }
}

/// `root`, and the operations that lose their last use when it goes.
fn owned_by(region: &Region, ledger: &Ledger, root: usize) -> Set {
    let (mut owned, mut lost_uses) = (Set::default(), vec![0; root + 1]);
    for (index, member) in region.members[..=root].iter().enumerate().rev() {
        let is_freed = |inst| lost_uses[index] > 0 && lost_uses[index] == ledger.uses(inst);
        if index == root || (member.operator.is_some() && member.value.as_inst().is_some_and(is_freed)) {
            owned = owned | Set::of(index);
            member.operands.iter().for_each(|&operand| lost_uses[operand] += 1);
        }
    }
    owned
}
