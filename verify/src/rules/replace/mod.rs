//! The `replace` and `promote` rules, which are checked where the change is.
//!
//! The functions have the same blocks and edges, and make the same accesses and events in the same order. So they
//! run in lockstep, and all that is left to show is that each operand of the target refines the source's.
//!
//! The certificate makes *claims*: that a value of the target refines one of the source, wherever both are available.
//! An instruction that both functions have claims that of itself. Each claim is proved from the two expressions alone,
//! given the claims about values that the source computes earlier. A phi's is proved edge by edge, which is an
//! induction round a loop. No model of memory and no path condition comes into it.
//!
//! ```text
//! source                      target              claims
//! %a = add i32 %x, 1          %a = add i32 %x, 1  %a refines %a: same operation, same operands
//! %b = sub i32 %a, 1                              %x refines %b: (x + 1) - 1 = x, with %a opened
//! store i32 %b, ptr %p        store i32 %x, ptr %p   by the claim about %b
//! ```
//!
//! | file | job |
//! |---|---|
//! | `lockstep.rs` | lines the two functions up |
//! | `claims.rs` | what the certificate claims |
//! | `obligations.rs`, `promote.rs` | list the goals that the claims need |
//! | `motion.rs`, `joins.rs`, `memory.rs` | check that an instruction may move, and that a load reads what was there before |
//! | `stores.rs` | checks stores that sink, in a certificate of their own |
//! | `algebra.rs` | the table of rewrites of floats |
//! | `goal.rs` | states a goal as formulas, with `expression.rs`, `operations.rs` and `premises.rs` |
//! | `attempt.rs` | lets the tactic choose how much of the expressions the solver sees |

mod algebra;
mod attempt;
mod claims;
mod expression;
mod goal;
mod joins;
mod lockstep;
mod memory;
mod motion;
mod obligations;
mod operations;
mod order;
mod premises;
mod promote;
mod stores;
mod ties;

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{Function, Module};

pub use self::algebra::{Form, Rewriting, rewritings};
pub use self::attempt::{Aid, Leaf, Obligation, Tactic};
use self::claims::{Claims, Lemma};
use self::goal::Goal;
pub use self::joins::Edge;
use self::lockstep::Lockstep;
pub use self::lockstep::Side;
use self::premises::Assumes;
pub use self::premises::MAX_CASES;
use self::promote::Promotion;
pub use self::ties::may_store_tied_bytes;
use crate::rules::interface::permissions;
use crate::{Failure, Hints};

/// What a proof says of the target's loads and stores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Accesses {
    /// Each is one of the source's, in its place, so `!tbaa` and the like are as true as they were.
    Kept,
    Rewritten,
}

/// What every goal is stated in.
struct Context<'a> {
    lockstep: &'a Lockstep<'a>,
    claims: Claims<'a>,
    promotion: Promotion<'a>,
    assumes: Assumes,
    normalises: bool,
}

/// `None` if the functions differ in a way that these rules are not about. Both are well formed in `module`, and have
/// one interface.
pub(crate) fn check(
    module: &Module,
    effects: &ModuleEffects,
    functions: [&Function; 2],
    hints: &Hints,
    (tactic, normalises): (&dyn Tactic, bool),
) -> Option<Result<Accesses, Failure>> {
    let lockstep = &Lockstep::new(module, effects, functions)?;
    if hints.sunk().next().is_some() {
        return stores::check(lockstep, hints).map(|()| Ok(Accesses::Rewritten));
    }
    if permissions::may_change_a_base(functions) && !permissions::are_kept(module, lockstep.target) {
        return None;
    }
    let (claims, promotion) = (Claims::new(lockstep, hints), Promotion::new(lockstep, hints)?);
    let (mut goals, accesses) = obligations::goals(lockstep, &claims, &promotion)?;
    if let Err(failure) = promotion.add_goals(&claims, &mut goals) {
        return Some(Err(failure));
    }
    let proof = Context { lockstep, claims, promotion, assumes: Assumes::new(lockstep), normalises };
    Some(proof.discharge(goals, tactic).map(|()| accesses))
}

impl Context<'_> {
    /// Proves `goals`, and the lemmas that their proofs use. A lemma that fails is withdrawn, and what used it is
    /// proved again. The failure names every goal that was not proved.
    fn discharge(mut self, mut goals: Vec<Goal>, tactic: &dyn Tactic) -> Result<(), Failure> {
        let mut users = FxHashMap::<Lemma, Vec<Goal>>::default();
        let mut failure: Option<Failure> = None;
        goals.reverse();
        while let Some(goal) = goals.pop() {
            match (self.prove(&goal, tactic), goal.lemma) {
                (_, Some(lemma)) if !self.claims.stands(lemma) => {}
                (Ok(lemmas), _) => {
                    for lemma in lemmas {
                        if !users.contains_key(&lemma) {
                            match obligations::goals_of_lemma(self.lockstep, &self.claims, lemma) {
                                Some(more) => goals.extend(more),
                                None => self.claims.withdraw(lemma),
                            }
                        }
                        users.entry(lemma).or_default().push(goal.clone());
                        if !self.claims.stands(lemma) {
                            goals.push(goal.clone());
                        }
                    }
                }
                (Err(_), Some(lemma)) => {
                    self.claims.withdraw(lemma);
                    goals.append(users.entry(lemma).or_default());
                }
                (Err(why), None) => {
                    let first = || Failure::local(format!("{}: {why}", goal.describe(self.lockstep)));
                    failure.get_or_insert_with(first).suspects.push(goal.site);
                }
            }
        }
        failure.map_or(Ok(()), Err)
    }
}
