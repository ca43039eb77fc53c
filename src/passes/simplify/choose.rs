//! Goes through the roots of a saturated region, and plans a rewrite for each that can be had cheaper.

use egg::Id;
use rustc_hash::FxHashMap;
use veriptx_ir::{BinaryOp, Bits};

use super::explain::Explanation;
use super::extract::{Extraction, Extractor, Piece};
use super::graph::{self, Head, Node, constant_of};
use super::ledger::Ledger;
use super::number::Number;
use super::operator::{Operands, Operator};
use super::plan::{Plan, Planned, Source};
use super::region::Region;
use super::set::Set;
use super::survey::Survey;

const AND: Operator = Operator::Binary(BinaryOp::And);

/// A root under the mask of its demanded bits. Whatever equals that under a mask as wide will do for the root.
#[derive(Clone)]
pub(super) struct Masked {
    mask: Bits,
    id: Id,
}

/// A class that can replace a root.
struct Goal {
    class: Id,
    /// Where the explanation enters the class.
    term: Id,
    /// If the class differs from the root in bits that are not demanded: both, each under its mask.
    detour: Option<(Masked, Node)>,
}

impl Region {
    /// Adds the masked form of each root whose users all ignore some bits, for the rules to work on.
    pub fn mask_roots(&mut self, survey: &Survey<'_>) -> FxHashMap<usize, Masked> {
        let mask_root = |root: usize| {
            let member = &self.members[root];
            let mask = survey.sufficient_bits(member.value.as_inst()?)?.clone();
            let constant = graph::add(&mut self.graph, Node::constant(Number::of(&mask)));
            let id = graph::add(&mut self.graph, Node::apply(AND, mask.width(), [member.id, constant]));
            Some((root, Masked { mask, id }))
        };
        self.roots.iter().filter_map(mask_root).collect()
    }

    /// Users come first, since a user's rewrite can take in those of its operands.
    pub fn choose(
        &mut self,
        survey: &Survey<'_>,
        masks: &FxHashMap<usize, Masked>,
        ledger: &mut Ledger,
    ) -> Vec<Plan> {
        let (harmless, mut plans) = (self.harmless(survey), Vec::new());
        for root in Vec::from_iter(self.roots.iter()).into_iter().rev() {
            let value = self.members[root].value;
            let Some(inst) = value.as_inst().filter(|_| ledger.is_available(value)) else { continue };
            let masked = masks.get(&root).filter(|_| !ledger.is_relied_on(inst));
            let Some((goal, extraction)) = self.best(survey, ledger, harmless, root, masked) else {
                continue;
            };

            let is_provable = |plan: &Plan| match plan.result {
                Source::Value(with) => survey.may_forward(inst, Some(with)),
                Source::Constant(_) => survey.may_forward(inst, None),
                Source::Planned(_) => true,
            };
            let Some(plan) = self.plan(root, goal, &extraction).filter(is_provable) else {
                continue;
            };
            extraction.kept.iter().for_each(|member| ledger.rely_on(self.members[member].value));
            plan.erased.iter().for_each(|&erased| ledger.withdraw(erased));
            if plan.mask.is_some() {
                ledger.withdraw(inst);
            }
            plans.push(plan);
        }
        plans
    }

    fn best(
        &self,
        survey: &Survey<'_>,
        ledger: &Ledger,
        harmless: Set,
        root: usize,
        masked: Option<&Masked>,
    ) -> Option<(Goal, Extraction)> {
        let class = self.class(root);
        // With only its own node, a root can gain no more than its operands will.
        let has_choice = self.graph[class].len() > 1 || (0..root).any(|member| self.class(member) == class);
        let exact = has_choice.then_some(Goal { class, term: self.members[root].id, detour: None });
        let loose = masked.into_iter().flat_map(|masked| self.loose_goals(masked));
        let goals: Vec<Goal> = exact.into_iter().chain(loose.filter(|goal| goal.class != class)).collect();
        let mut extractor =
            (!goals.is_empty()).then(|| Extractor::new(self, survey, ledger, harmless, root))?;
        let extractions =
            goals.into_iter().filter_map(|goal| extractor.extract(goal.class).map(|it| (goal, it)));
        extractions.min_by_key(|(_, extraction)| std::cmp::Reverse(extraction.saving))
    }

    fn loose_goals(&self, masked: &Masked) -> impl Iterator<Item = Goal> {
        let covers = |id| constant_of(&self.graph, id).is_some_and(|it| masked.mask.is_subset_of(&it.bits()));
        let masks = self.graph[masked.id].nodes.iter().filter(|node| node.head == Head::Apply(AND));
        masks.filter_map(move |node| {
            let class = node.operands[(0..2).find(|position| covers(node.operands[1 - position]))?];
            Some(Goal { class, term: class, detour: Some((masked.clone(), node.clone())) })
        })
    }

    fn plan(&mut self, root: usize, goal: Goal, extraction: &Extraction) -> Option<Plan> {
        let inst = self.inst(root)?;
        let (steps, result, term) = self.steps(root, extraction)?;
        let (mut explanation, mut mask) = (Explanation::default(), None);
        if let Some((masked, node)) = goal.detour {
            let remasked = self.graph.add_uncanonical(node);
            explanation.extend(&mut self.graph, masked.id, remasked);
            mask = Some(masked.mask);
        }
        explanation.extend(&mut self.graph, goal.term, term);

        let erased = extraction.erased.iter().filter_map(|member| self.inst(member)).collect();
        Some(Plan { root: inst, steps, result, erased, mask, saving: extraction.saving, explanation })
    }

    /// The new operations, and their result both as an operand and as a term of the graph.
    fn steps(&mut self, root: usize, extraction: &Extraction) -> Option<(Vec<Planned>, Source, Id)> {
        // The validator goes on from such a member's poison, which is harmless only if it reaches the root.
        let landmarks = extraction.erased & self.reaching(root, &[]);
        let (mut steps, mut placed) = (Vec::new(), FxHashMap::<usize, (Source, Id)>::default());
        for (index, piece) in &extraction.pieces {
            let source_and_term = match *piece {
                Piece::Constant(class) => {
                    let number = constant_of(&self.graph, class)?;
                    (Source::Constant(number), self.graph.add_uncanonical(Node::constant(number)))
                }
                Piece::Kept(member) => (Source::Value(self.members[member].value), self.members[member].id),
                Piece::Built { operator, class, ref operands } => {
                    let (operands, terms): (_, Operands<_>) = operands.iter().map(|it| placed[it]).unzip();
                    let width = self.graph[class].data.width();
                    let equal = landmarks.iter().find(|&member| self.class(member) == class);
                    let term = self.graph.add_uncanonical(Node::apply(operator, width, terms));
                    steps.push(Planned {
                        operator,
                        width,
                        operands,
                        stands_for: equal.and_then(|it| self.inst(it)),
                    });
                    (Source::Planned(steps.len() - 1), term)
                }
            };
            placed.insert(*index, source_and_term);
        }
        let (result, term) = placed[&extraction.pieces.last()?.0];
        Some((steps, result, term))
    }
}
