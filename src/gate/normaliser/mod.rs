//! The proofs of the normaliser's rules.
//!
//! A rule is code that looks at concrete constants, so z3 proves what that code makes of many terms: with all
//! constants up to 3 bits, and the awkward ones at other widths. Variables stay symbolic throughout.

#[cfg(test)]
mod tests;

use veriptx_ir::BinaryOp::{self, Add, And, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, Xor};
use veriptx_ir::CastOp::{SExt, ZExt};
use veriptx_ir::semantics::{self, Domain, Scalar, Sign};
use veriptx_ir::{Bits, Flags, OrderedSet};
use veriptx_search::Solver;
use veriptx_verify::Failure;
use veriptx_verify::term::{Node, Operator, Rule, Term, Terms};

const WIDTHS: [u32; 5] = [1, 3, 8, 32, 64];
/// z3 cannot distribute a product over wider sums, which is why it is not asked to.
const MAX_SUM_WIDTH: u32 = 3;
/// Above this width, it takes minutes over a product or a quotient of variables.
const MAX_PRODUCT_WIDTH: u32 = 8;
/// How many states of knowledge each operation is bounded in, at each width.
const STATES: usize = 12;
const SIGNS: [Sign; 2] = [Sign::Unsigned, Sign::Signed];

fn constants(width: u32) -> OrderedSet<Bits> {
    let (sign, number) = (Bits::sign_mask(width), |value| Bits::new(width, value));
    let awkward = [
        !&sign,
        sign.lshr(1),
        sign,
        Bits::ones(width),
        number(0),
        number(1),
        number(4),
        number(0x9e37_79b9_7f4a_7c15),
    ];
    awkward.into_iter().chain((0..8).filter(|_| width <= 3).map(number)).collect()
}

/// Proves each rewrite that this rule makes of its witnesses. It fails too if the rule makes none.
pub(super) fn prove(rule: Rule, solver: &Solver) -> Result<(), Failure> {
    let mut has_fired = false;
    for width in WIDTHS {
        let terms = Terms::new(true);
        let rewritten = rewrites(rule, &terms, width);
        has_fired |= !rewritten.is_empty();
        terms.stop_normalising();
        let differs = terms.any(rewritten.into_iter().map(|(old, new)| terms.ne(old, new)));
        let _clock = solver.start_clock();
        match solver.refute(&terms, differs) {
            Ok(()) => {}
            Err(None) => return Err(Failure::refuted(format!("it changes a value of {width} bits"))),
            Err(Some(limit)) => return Err(Failure::unknown(limit.to_string())),
        }
    }
    if has_fired { Ok(()) } else { Err(Failure::unknown("it rewrites none of its witnesses")) }
}

fn rewrites(rule: Rule, terms: &Terms, width: u32) -> OrderedSet<(Term, Term)> {
    if rule == Rule::CompareSums {
        return if width <= MAX_SUM_WIDTH { compared_sums(terms, width) } else { OrderedSet::default() };
    }
    if rule == Rule::Bounds {
        return derived_bounds(terms, width);
    }
    let variables = [width, width, width, 1, 1, width + 2, width + 2].map(|width| terms.unknown(width));
    let constants: Vec<Term> = constants(width).into_iter().map(|bits| terms.constant(bits)).collect();
    let pairs = constants.iter().flat_map(|&c| constants.iter().map(move |&d| [c, d]));
    let nodes = pairs.flat_map(|pair| witnesses(rule, terms, variables, pair));
    let rewrite =
        |node| terms.normalise(node).filter(|it| it.0 == rule).map(|(_, new)| (terms.intern(node), new));
    nodes.filter_map(rewrite).collect()
}

/// Terms that the rule may rewrite, and near misses, over three words, two truths, two wider words and two constants.
fn witnesses(rule: Rule, t: &Terms, [x, y, z, p, q, wide, other]: [Term; 7], [c, d]: [Term; 2]) -> Vec<Node> {
    let width = t.width(x);
    let each = |ops: &[BinaryOp], pairs: &[[Term; 2]]| -> Vec<Node> {
        ops.iter()
            .flat_map(|&op| pairs.iter().map(move |pair| Node::new(Operator::Binary(op), width, pair)))
            .collect()
    };
    let tests = |operators: &[Operator], pairs: &[[Term; 2]]| -> Vec<Node> {
        operators.iter().flat_map(|&it| pairs.iter().map(move |pair| Node::new(it, 1, pair))).collect()
    };
    let choices = |triples: &[[Term; 3]]| {
        triples.iter().map(|it| Node::new(Operator::Ite, t.width(it[1]), it)).collect()
    };
    let pieces = |of: Term| -> Vec<Node> {
        let places: OrderedSet<u32> = [0, 1, width - 1, width, width + 1, t.width(of)].into_iter().collect();
        let spans = places.iter().flat_map(|&low| places.iter().map(move |&high| low..high));
        spans
            .filter(|it| !it.is_empty() && it.end <= t.width(of))
            .map(|it| Node::new(Operator::Extract(it.start), it.len() as u32, &[of]))
            .collect()
    };
    let overflows: Vec<_> =
        [Add, Sub, Mul].into_iter().flat_map(|op| SIGNS.map(|it| Operator::Overflows(op, it))).collect();
    let (xc, yd) = (t.add(x, c), t.add(y, d));
    match rule {
        Rule::Commute => [
            each(BinaryOp::ALL, &[[y, x], [c, x]]),
            tests(&[&[Operator::Eq], &overflows[..]].concat(), &[[y, x], [c, x]]),
        ]
        .concat(),
        Rule::SameOperands => each(BinaryOp::ALL, &[[x, x], [x, y], [x, xc]]),
        Rule::Complements => each(BinaryOp::ALL, &[[x, xor(t, x, c)], [x, xor(t, y, c)]]),
        Rule::Rejoin => {
            let halves = [[x, xor(t, y, c)], [xor(t, x, c), y], [z, xor(t, y, c)], [x, xor(t, z, c)], [x, z]];
            each(&[Or, Xor, And], &halves.map(|[a, b]| [t.and(x, y), t.and(a, b)]))
        }
        Rule::FoldBinary => each(BinaryOp::ALL, &[[c, d]]),
        Rule::Identity | Rule::Absorb | Rule::SubtractConstant => each(BinaryOp::ALL, &[[x, c]]),
        Rule::DivideByPowerOfTwo => each(&[SDiv, SRem], &[[x, c]]),
        Rule::JoinConstants => [Add, Mul, And, Or, Xor]
            .into_iter()
            .flat_map(|op| each(BinaryOp::ALL, &[[t.binary(op, x, c), d]]))
            .collect(),
        Rule::HoistOffsets => each(&[Add, Sub], &[[xc, yd], [xc, y], [x, yd]]),
        Rule::Cancel => each(
            &[Add, Sub],
            &[x, y, z].map(|it| [[t.add(x, y), it], [t.sub(x, y), it], [it, t.sub(x, y)]]).concat(),
        ),
        Rule::Remainder if width > MAX_PRODUCT_WIDTH => Vec::new(),
        Rule::Remainder => {
            let multiples = [UDiv, SDiv].map(|op| [y, z].map(|by| t.binary(Mul, t.binary(op, x, y), by)));
            each(
                &[Add, Sub],
                &multiples.concat().into_iter().flat_map(|it| [[x, it], [z, it]]).collect::<Vec<_>>(),
            )
        }
        Rule::EqualByOffsets => tests(&[Operator::Eq], &[[xc, t.add(x, d)], [c, d], [xc, yd]]),
        Rule::UnequalByPieces => {
            tests(&[Operator::Eq], &[[t.concat(c, x), t.concat(d, y)], [t.concat(x, c), t.concat(d, c)]])
        }
        Rule::EqualToTruth => tests(&[Operator::Eq], &[[x, c]]),
        Rule::NeverLess | Rule::FoldLess => {
            tests(&SIGNS.map(Operator::Less), &[[x, x], [x, y], [x, c], [c, x], [c, d]])
        }
        Rule::SettledChoice => choices(&[[p, x, x], [p, x, y], [t.is_zero(c), x, y]]),
        Rule::ChoiceOfTruths => choices(&[[p, t.is_zero(c), q], [p, q, t.is_zero(c)]]),
        Rule::NegatedChoice => choices(&[[t.not(p), x, y]]),
        Rule::ExtractAll => pieces(x),
        Rule::FoldResize => [
            pieces(c),
            vec![
                Node::new(Operator::Concat, 2 * width, &[c, d]),
                Node::new(Operator::SignExtend, width + 2, &[c]),
            ],
        ]
        .concat(),
        Rule::ExtractTwice => pieces(t.extract(wide, 1, width)),
        Rule::ExtractBelowSign => pieces(t.sign_extend(x, width + 2)),
        Rule::ExtractFromPieces => pieces(t.concat(x, y)),
        Rule::JoinPieces => {
            let uppers =
                [(wide, 1), (wide, 2), (other, 1)].into_iter().map(|(of, from)| t.extract(of, from, width));
            uppers
                .map(|upper| Node::new(Operator::Concat, width + 1, &[upper, t.extract(wide, 0, 1)]))
                .collect()
        }
        Rule::CompareSums | Rule::Bounds => Vec::new(),
        Rule::FoldOverflow | Rule::NoOverflow => tests(&overflows, &[[c, d], [x, c], [c, x]]),
    }
}

/// Each difference that is found between an extended operation and the same on extended operands, under any flag.
fn compared_sums(t: &Terms, width: u32) -> OrderedSet<(Term, Term)> {
    let ([x, y], choice) = ([width; 2].map(|it| t.unknown(it)), t.unknown(1));
    let constants = constants(width).into_iter().map(|bits| t.constant(bits));
    let flags = [Flags::NSW, Flags::NUW, Flags::DISJOINT, Flags::NSW | Flags::NUW, Flags::default()];
    let (mut found, plain) = (OrderedSet::default(), |bits| Scalar { bits, poison: Term::FALSE });
    for (b, op) in constants.chain([y]).flat_map(|b| [Add, Sub, Mul, Shl, Or].map(|op| (b, op))) {
        for (a, flags) in
            [x, t.add(x, t.like(x, 1)), t.ite(choice, x, y)].into_iter().flat_map(|a| flags.map(|it| (a, it)))
        {
            let narrow = semantics::binary(t, op, flags, plain(a), plain(b));
            for (cast, flags) in [(SExt, Flags::default()), (ZExt, Flags::default()), (ZExt, Flags::NNEG)] {
                for wide in [width, width + 2] {
                    let old = semantics::int_cast(t, cast, flags, narrow, wide);
                    for [of_a, of_b] in SIGNS.into_iter().flat_map(|first| SIGNS.map(|it| [first, it])) {
                        let new = t.binary(
                            if op == Or { Add } else { op },
                            t.resize(of_a, a, wide),
                            t.resize(of_b, b, wide),
                        );
                        let shifted =
                            t.difference(old.bits, new, old.poison).map(|by| t.add(new, t.constant(by)));
                        found.extend(shifted.map(|new| (t.ite(old.poison, new, old.bits), new)));
                    }
                }
            }
        }
    }
    found
}

/// For each operation on two words of which something is assumed: that it breaks the bounds that are derived for it.
fn derived_bounds(t: &Terms, width: u32) -> OrderedSet<(Term, Term)> {
    let (mut rng, [x, y]) = (fastrand::Rng::with_seed(width.into()), [width; 2].map(|it| t.unknown(it)));
    let mut found = OrderedSet::default();
    for term in bounded_operations(t, x, y) {
        let is_hard = matches!(t.node(term).operator, Operator::Binary(op) | Operator::Overflows(op, _) if op == Mul || op.is_division());
        for _ in 0..if is_hard && width > MAX_PRODUCT_WIDTH { 0 } else { STATES } {
            let assumed = any_knowledge(t, x, y, &mut rng);
            found
                .insert((t.and(t.all(assumed.clone()), t.not(t.within_bounds(&assumed, term))), Term::FALSE));
        }
    }
    found
}

/// One term for each way in which bounds are derived.
fn bounded_operations(t: &Terms, x: Term, y: Term) -> Vec<Term> {
    let width = t.width(x);
    let (high, low) = (t.extract(x, width / 2, width - width / 2), t.extract(y, 0, width.div_ceil(2)));
    let mut all = vec![x, t.eq(x, y), t.ite(t.is_negative(y), x, y), high, low];
    all.extend(
        (width > 1)
            .then(|| [t.concat(t.extract(high, 0, width / 2), low), t.sign_extend(low, width)])
            .into_iter()
            .flatten(),
    );
    all.extend(BinaryOp::ALL.iter().map(|&op| t.binary(op, x, y)));
    for (sign, back) in SIGNS.into_iter().zip([BinaryOp::LShr, BinaryOp::AShr]) {
        all.extend([t.less(sign, x, y), t.eq(x, t.binary(back, t.binary(Shl, x, y), y))]);
        all.push(t.eq(y, t.resize(sign, low, width)));
        all.extend([Add, Sub, Mul].map(|op| t.overflows(op, sign, x, y)));
    }
    all
}

/// Some conditions on two words.
fn any_knowledge(t: &Terms, x: Term, y: Term, rng: &mut fastrand::Rng) -> Vec<Term> {
    let width = t.width(x);
    let mut condition = |word: Term| {
        let [a, b] = [(); 2].map(|()| {
            let magnitude = rng.u64(..) >> rng.u32(64 - width.min(64)..64);
            t.int(width, if rng.u8(..4) == 0 { !magnitude } else { magnitude })
        });
        let sign = SIGNS[rng.usize(..2)];
        match rng.u8(..9) {
            0 => t.eq(word, a),
            1 => t.eq(t.and(word, t.not(a)), t.and(b, t.not(a))),
            2 => t.ne(word, t.like(word, 0)),
            3 => t.less(sign, x, y),
            4 => t.not(t.is_negative(word)),
            5 => t.or(t.less(sign, a, b), t.at_most(sign, a, word)),
            6 => t.not(t.and(t.less(sign, a, b), t.at_most(sign, a, word))),
            _ => t.at_most(sign, word, a),
        }
    };
    [x, y, x, y].into_iter().map(&mut condition).collect()
}

fn xor(t: &Terms, a: Term, b: Term) -> Term {
    t.binary(Xor, a, b)
}
