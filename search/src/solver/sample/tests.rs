//! A false model would lose proofs, so z3 checks the models.

use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_verify::solver::{Answer, Query, Z3, refute};

use super::*;
use crate::solver::literals;

fn random_formula(t: &Terms, random: &mut Rng) -> Term {
    let width = random.choice([3, 8]).unwrap();
    let mut pool = vec![t.unknown(width), t.unknown(width), t.int(width, random.u64(..8))];
    for _ in 0..6 {
        let [a, b, c] = [(); 3].map(|()| pool[random.usize(..pool.len())]);
        pool.push(match random.u8(..6) {
            0 => t.ite(t.less(Sign::Signed, a, b), c, a),
            1 => t.extract(t.concat(t.sign_extend(a, width + 2), b), random.u32(..width + 2), width),
            _ => t.binary(*random.choice(BinaryOp::ALL).unwrap(), a, b),
        });
    }
    t.all((0..4).map(|_| {
        let [a, b] = [(); 2].map(|()| pool[random.usize(2..pool.len())]);
        [t.eq(a, b), t.ne(a, b), t.less(Sign::Unsigned, a, b), t.less(Sign::Signed, a, b)][random.usize(..4)]
    }))
}

#[test]
fn no_model_is_false_and_few_are_missed() {
    let (solver, mut random, mut found, mut missed) = (Z3::default(), Rng::with_seed(1), 0, 0);
    for _ in 0..400 {
        let t = Terms::new(false);
        let formula = random_formula(&t, &mut random);
        let answer = solver.solve(Query::new(&t, formula, |_| Shape::Itself), None);
        let mut parts = Vec::new();
        let _ = refute(&t, formula, |it| {
            parts.extend(literals(&[it], |_| Shape::Itself).iter().map(|it| it.literal()));
            Err(None)
        });
        match search(&t, &parts, 0, |_| Shape::Itself) {
            Sample::Model => {
                assert_eq!(answer, Answer::Satisfiable(Vec::new()));
                found += 1;
            }
            Sample::Conflicts(_) => missed += usize::from(answer != Answer::Unsatisfiable),
        }
    }
    assert!(found > 20 && 5 * missed < found, "{found} found, {missed} missed");
}

#[test]
fn a_conflict_leaves_out_what_has_no_part_in_it() {
    let t = Terms::new(true);
    let [x, y, z] = [32; 3].map(|width| t.unknown(width));
    let below = |value, bound| t.less(Sign::Unsigned, value, t.int(32, bound));
    let all = [(below(y, 9), true), (below(x, 5), true), (t.eq(y, z), false), (below(x, 70), false)];
    let Sample::Conflicts(conflicts) = search(&t, &all, 0, |_| Shape::Itself) else {
        panic!("a false model")
    };
    assert_eq!(conflicts[0], [1, 3]);
}
