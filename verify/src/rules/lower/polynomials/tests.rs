use veriptx_ir::BinaryOp::AShr;
use veriptx_ir::Bits;

use super::*;

const WIDTHS: [u32; 6] = [1, 5, 8, 32, 63, 64];

/// Random terms, each with its value at one random input.
struct Pool<'t> {
    t: &'t Terms,
    random: fastrand::Rng,
    all: Vec<(Term, Term)>,
}

impl Pool<'_> {
    fn number(&mut self, width: u32) -> Term {
        let bits = self.random.u64(..) >> self.random.u32(..64);
        let choices = [bits, !bits, 1 << (bits % 64), low_mask(bits as u32 % 64) << self.random.u32(..6)];
        self.t.constant(Bits::new(64, choices[self.random.usize(..4)]).resize(width))
    }

    fn pick(&mut self, width: u32) -> [Term; 2] {
        let (it, sign) = (self.all[self.random.usize(..self.all.len())], self.sign());
        [it.0, it.1].map(|it| self.t.resize(sign, it, width))
    }

    fn sign(&mut self) -> Sign {
        if self.random.bool() { Signed } else { Unsigned }
    }

    /// Adds a term, and gives some literals about it that hold at the input.
    fn grow(&mut self) -> Vec<Literal> {
        let (t, width) = (self.t, WIDTHS[self.random.usize(..WIDTHS.len())]);
        let (a, test, sign, cut) = (self.pick(width), self.pick(1), self.sign(), self.random.u32(..width));
        let b = if self.random.bool() { self.pick(width) } else { [self.number(width); 2] };
        let (op, choice) = (
            [Add, Add, Sub, Mul, Mul, And, Or, Or, Xor, SRem, URem][self.random.usize(..11)],
            self.random.u8(..10),
        );
        let shift = [Shl, LShr, AShr][self.random.usize(..3)];
        let [term, value] = [0, 1].map(|i| match choice {
            0 => t.ite(test[i], a[i], b[i]),
            1 => t.ite(test[i], a[i], t.add(a[i], t.like(a[i], 1))),
            2 => t.extract(a[i], cut, width - cut),
            5 => t.ite(
                t.less(sign, a[i], b[i]),
                [a[i], b[i]][cut as usize % 2],
                [b[i], a[i]][cut as usize % 2],
            ),
            3 if cut > 0 => t.concat(t.extract(a[i], 0, width - cut), t.extract(b[i], 0, cut)),
            4 => t.binary(shift, a[i], t.like(a[i], cut.into())),
            _ => t.binary(op, a[i], b[i]),
        });
        self.all.push((term, value));
        let arithmetic = if matches!(op, Add | Sub | Mul) { op } else { Add };
        let tests = |i: usize| {
            let (a, b) = (a[i], b[i]);
            [
                t.overflows(arithmetic, sign, a, b),
                t.is_negative(a),
                t.is_zero(t.and(a, b)),
                t.less(sign, a, b),
                t.eq(a, b),
            ]
        };
        tests(0)
            .into_iter()
            .zip(tests(1))
            .map(|it| (it.0, it.1 == Term::TRUE))
            .filter(|_| self.random.bool())
            .collect()
    }
}

impl Polynomials<'_> {
    fn evaluate(&self, polynomial: &Polynomial, value_of: &dyn Fn(Term) -> u64) -> u64 {
        let atom = |&atom: &usize| match &self.atoms[atom] {
            Atom::Term(term) => value_of(*term),
            Atom::Wrapped(Unsigned, width, inner) => self.evaluate(inner, value_of) & low_mask(*width),
            Atom::Wrapped(Signed, width, inner) => {
                ((self.evaluate(inner, value_of) << (64 - width)) as i64 >> (64 - width)) as u64
            }
            Atom::Shifted(inner, count) => self.evaluate(inner, value_of) >> count,
        };
        let products =
            polynomial.0.iter().map(|(it, &factor)| it.iter().map(atom).fold(factor, u64::wrapping_mul));
        products.fold(0, u64::wrapping_add)
    }
}

#[test]
fn each_normal_form_has_the_value_of_its_term() {
    let mut solved = 0;
    for seed in 0..1500 {
        let t = &Terms::new(true);
        let before = t.now();
        let mut pool = Pool { t, random: fastrand::Rng::with_seed(seed), all: Vec::new() };
        for width in [8, 32, 32, 64] {
            let value = pool.number(width);
            pool.all.push((t.unknown(width), value));
        }
        let inputs = FxHashMap::from_iter(pool.all.iter().copied());
        let literals = Vec::from_iter((0..16).flat_map(|_| pool.grow()));
        let at_input = |term| t.substitute(term, before, &mut inputs.clone(), 999).and_then(|it| t.value(it));
        let value_of = |term| at_input(term).and_then(|it| it.to_u64()).expect("a constant");
        let mut polynomials = Polynomials::assuming(t, &literals);
        for (&(term, value), sign) in pool.all.iter().flat_map(|it| [(it, Signed), (it, Unsigned)]) {
            let (own, expected) = (polynomials.value(term, sign), value_of(t.resize(sign, value, 64)));
            for bits in WIDTHS {
                let found = polynomials.evaluate(&polynomials.normal(own.clone(), bits), &value_of);
                assert_eq!(found & low_mask(bits), expected & low_mask(bits), "seed {seed}");
            }
            let other = pool.all[seed as usize % pool.all.len()].0;
            assert_eq!(at_input(polynomials.in_terms_of(other, term)), t.value(value), "seed {seed}");
            for other in &pool.all {
                assert!(!polynomials.are_equal(term, other.0) || value == other.1, "seed {seed}");
            }
        }
        solved += polynomials.solutions.len();
    }
    assert!(solved > 10_000, "{solved}");
}

#[test]
fn an_extension_distributes_only_over_what_does_not_wrap() {
    let t = &Terms::new(true);
    let ([row, columns, column], wide) = ([32; 3].map(|it| t.unknown(it)), |it| t.resize(Signed, it, 64));
    let start = t.binary(Mul, row, columns);
    let (narrow, widened) =
        (wide(t.add(start, column)), t.add(wide(column), t.binary(Mul, wide(columns), wide(row))));
    let exact = |sign| {
        [(t.overflows(Mul, sign, row, columns), false), (t.overflows(Add, sign, start, column), false)]
    };
    let are_equal = |literals: &[Literal]| Polynomials::assuming(t, literals).are_equal(narrow, widened);
    assert!(are_equal(&exact(Signed)));
    assert!(
        !are_equal(&exact(Signed)[..1]) && !are_equal(&exact(Signed)[1..]) && !are_equal(&exact(Unsigned))
    );
}
