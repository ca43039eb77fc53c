//! z3 checks the normaliser: each rewrite that it makes on random terms must be an equality.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_verify::solver::{Answer, Query, Shape, Z3};
use veriptx_verify::term::{Node, Operator, Term, Terms};

use super::{any_knowledge, bounded_operations};

fn can_be_true(terms: &Terms, formula: Term) -> Answer {
    // A definition is made with no rewrite, or it would depend on what is being tested.
    terms.stop_normalising();
    Z3::default().solve(Query::new(terms, formula, |term| Shape::exact(terms, term)), None)
}

/// A node over recent terms of `pool`, so that rules which look inside their operands get to fire.
fn random_node(terms: &Terms, pool: &[Term], [kind, first, second, third]: [usize; 4]) -> Node {
    let pick = |width: u32, seed: usize| {
        let fitting: Vec<Term> =
            pool.iter().rev().copied().filter(|&term| terms.width(term) == width).take(5).collect();
        match seed % 4 {
            _ if fitting.is_empty() => terms.unknown(width),
            0 => terms.int(width, [0, 1, u64::MAX, seed as u64 / 16][seed / 4 % 4]),
            _ => fitting[seed / 4 % fitting.len()],
        }
    };
    let width = [1, 3, 6][kind / 32 % 3];
    let (a, b) = (pick(width, first), pick(width, second));
    let sign = [Sign::Signed, Sign::Unsigned][third % 2];
    let common = [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::And, BinaryOp::Or, BinaryOp::Xor];
    match kind % 32 {
        0..=3 => Node::new(Operator::Binary(BinaryOp::ALL[third % BinaryOp::ALL.len()]), width, &[a, b]),
        4..=15 => Node::new(Operator::Binary(common[third % 6]), width, &[a, b]),
        16..=18 => Node::new(Operator::Eq, 1, &[a, b]),
        19 => Node::new(Operator::Less(sign), 1, &[a, b]),
        20..=21 => Node::new(Operator::Ite, width, &[pick(1, third), a, b]),
        22..=25 => {
            let kept = [1, 3][first % 2];
            Node::new(Operator::Extract(third as u32 % (7 - kept)), kept, &[pick(6, second)])
        }
        26..=28 => Node::new(Operator::Concat, 6, &[pick(3, first), pick(3, second)]),
        29 => Node::new(Operator::SignExtend, 6, &[pick([1, 3][second % 2], first)]),
        _ => Node::new(Operator::Overflows(common[third / 2 % 3], sign), 1, &[a, b]),
    }
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_rewrite_is_an_equality(seeds in prop::collection::vec([0..960usize, 0..4096, 0..4096, 0..4096], 150)) {
        let terms = Terms::new(true);
        let (mut pool, mut pairs) = (Vec::new(), Vec::new());
        for seed in seeds {
            let node = random_node(&terms, &pool, seed);
            let simple = terms.make(node.operator, node.width, node.operands());
            pool.push(if terms.is_constant(simple) { terms.unknown(node.width) } else { simple });
            pairs.push((terms.intern(node), simple));
        }
        pairs.retain(|(raw, simple)| raw != simple);
        prop_assert!(!pairs.is_empty());
        terms.stop_normalising();
        let differs = terms.any(pairs.into_iter().map(|(raw, simple)| terms.ne(raw, simple)));
        prop_assert_eq!(can_be_true(&terms, differs), Answer::Unsatisfiable);
    }
}

#[test]
fn a_false_equality_has_a_model() {
    let terms = Terms::new(true);
    let (x, y) = (terms.unknown(8), terms.unknown(8));
    assert_eq!(
        can_be_true(&terms, terms.ne(terms.add(x, y), terms.or(x, y))),
        Answer::Satisfiable(Vec::new())
    );
}

#[test]
fn a_query_does_not_depend_on_term_numbers() {
    let terms = Terms::new(true);
    let query = || {
        let (x, y) = (terms.unknown(8), terms.unknown(8));
        Query::new(&terms, terms.less(Sign::Signed, terms.add(x, y), x), |_| Shape::Itself)
    };
    assert_eq!(query().text(), query().text());
}

/// With its operands pinned, an operation may have its true result over the integers, and `sub` has no other.
#[test]
fn the_integers_keep_every_model() {
    let solver = Z3::default();
    for (width, x, y) in
        [(1, 1, 1), (8, 200, 100), (8, 3, 7), (8, 129, 0), (8, 130, 255), (64, u64::MAX - 1, 15)]
    {
        let (terms, folding) = (Terms::new(false), Terms::new(true));
        let results = |t: &Terms, a: Term, b: Term| -> Vec<Term> {
            let mut results: Vec<Term> = BinaryOp::ALL.iter().map(|&op| t.binary(op, a, b)).collect();
            results.extend([
                t.less(Sign::Signed, a, b),
                t.less(Sign::Unsigned, a, b),
                t.concat(a, b),
                t.is_negative(a),
            ]);
            results.extend([
                t.sign_extend(a, width + 3),
                t.extract(a, width / 2, width.div_ceil(4)),
                t.extract(a, 0, width.div_ceil(2)),
                t.extract(a, width / 2, width.div_ceil(2)),
                t.extract(a, width / 2, 1),
            ]);
            results
        };
        let a = terms.unknown(width);
        let pairs = results(&terms, a, terms.int(width, y)).into_iter().zip(results(
            &folding,
            folding.int(width, x),
            folding.int(width, y),
        ));
        let right: Vec<Term> = pairs
            .map(|(term, value)| terms.eq(term, terms.constant(folding.value(value).unwrap())))
            .collect();
        let ask = |claim| {
            solver.solve(
                Query::over_integers(
                    &terms,
                    &[(terms.eq(a, terms.int(width, x)), true), (claim, true)],
                    |_| Shape::Itself,
                ),
                None,
            )
        };
        assert!(matches!(ask(terms.all(right.clone())), Answer::Satisfiable(_)), "i{width} {x}, {y}");
        assert_eq!(ask(terms.not(right[1])), Answer::Unsatisfiable);
    }
}

/// z3 proves the bounds of products and quotients only at small widths, so values try them at all.
#[test]
fn values_stay_within_their_bounds() {
    let (mut rng, mut tried) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..1500 {
        let (t, width) = (&Terms::new(true), [4, 16, 32, 63, 64][round % 5]);
        let (age, words) = (t.now(), [width; 2].map(|it| t.unknown(it)));
        let assumed = any_knowledge(t, words[0], words[1], &mut rng);
        let bounds =
            bounded_operations(t, words[0], words[1]).into_iter().map(|it| t.within_bounds(&assumed, it));
        let (premise, conclusion) = (t.all(assumed.clone()), t.all(bounds));
        let stated: Vec<Term> = (0..t.count())
            .map(cranelift_entity::EntityRef::new)
            .filter(|&it| t.is_constant(it) && t.width(it) == width)
            .collect();
        for _ in 0..20 {
            let near =
                |word| (word, t.add(stated[rng.usize(..stated.len())], t.int(width, rng.i64(-1..=1) as u64)));
            let mut values = words.map(near).into_iter().collect();
            if t.substitute(premise, age, &mut values, 999) == Some(Term::TRUE) {
                assert_eq!(
                    t.substitute(conclusion, age, &mut values, 999),
                    Some(Term::TRUE),
                    "round {round}"
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 1500, "only {tried} values fit what was assumed");
}
