//! Terms as SMT-LIB over the integers, for what is too hard as bits: chains of 64-bit bounds, and division.
//!
//! A word is its unsigned value. Arithmetic is exact. A bitwise operation on two variables becomes an
//! uninterpreted function, which can only add models, so "unsatisfiable" still holds.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits};

use super::Literal;
use super::smtlib::{Query, Shape, walk};
use crate::term::{Node, Operator, Term, Terms};

struct Writer<'t> {
    terms: &'t Terms,
    text: String,
    names: FxHashMap<Term, String>,
    functions: FxHashMap<(Operator, Vec<u32>), usize>,
    /// The operands of the last division by a variable, for `div` and for `mod`.
    divisions: FxHashMap<&'static str, [String; 2]>,
}

fn power(exponent: u32) -> String {
    Bits::sign_mask(exponent + 1).to_string()
}

fn sort(width: u32) -> &'static str {
    if width == 1 { "Bool" } else { "Int" }
}

impl Query {
    pub fn over_integers(terms: &Terms, literals: &[Literal], shape: impl Fn(Term) -> Shape) -> Self {
        let mut writer = Writer {
            terms,
            text: String::new(),
            names: FxHashMap::default(),
            functions: FxHashMap::default(),
            divisions: FxHashMap::default(),
        };
        for (term, shape) in walk(terms, &Vec::from_iter(literals.iter().map(|it| it.0)), shape) {
            let name = writer.write(term, shape);
            writer.names.insert(term, name);
        }
        let Writer { mut text, names, .. } = writer;
        text.extend(literals.iter().map(|(term, truth)| format!("(assert (= {} {truth}))\n", names[term])));
        Self::from_parts(text, Vec::new())
    }
}

impl Writer<'_> {
    fn write(&mut self, term: Term, shape: Shape) -> String {
        let node = self.terms.node(term);
        let definition = match (shape, self.terms.value(term)) {
            (_, Some(value)) if node.width == 1 => return value.is_one().to_string(),
            (_, Some(value)) => return value.to_string(),
            (Shape::Defined, _) => match self.terms.definition(term) {
                Some(definition) => return self.names[&definition].clone(),
                None => None,
            },
            (Shape::Itself, _) => {
                self.relate_divisions(node);
                self.expression(node)
            }
            _ => None,
        };
        let name = format!("t{}", self.names.len());
        self.text += &format!("(declare-const {name} {})\n", sort(node.width));
        if node.width > 1 {
            self.text += &format!("(assert (and (<= 0 {name}) (< {name} {})))\n", power(node.width));
        }
        self.text.extend(definition.map(|definition| format!("(assert (= {name} {definition}))\n")));
        name
    }

    /// Says that two divisions with equal operands are equal. z3 is slow to see that of a division that was narrowed.
    fn relate_divisions(&mut self, node: Node) {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let (Operator::Binary(op @ (UDiv | URem | SDiv | SRem)), &[a, b]) = (node.operator, node.operands())
        else {
            return;
        };
        if self.terms.is_constant(b) {
            return;
        }
        let name = if matches!(op, UDiv | SDiv) { "div" } else { "mod" };
        let [x, y] =
            [a, b].map(|it| if matches!(op, SDiv | SRem) { self.magnitude(it) } else { self.unsigned(it) });
        if let Some([u, v]) = self.divisions.insert(name, [x.clone(), y.clone()]) {
            self.text += &format!(
                "(assert (=> (and (= {x} {u}) (= {y} {v})) (= ({name} {x} {y}) ({name} {u} {v}))))\n"
            );
        }
    }

    fn magnitude(&self, term: Term) -> String {
        format!("(abs {})", self.signed(term))
    }

    fn unsigned(&self, term: Term) -> String {
        let name = &self.names[&term];
        if self.terms.width(term) == 1 { format!("(ite {name} 1 0)") } else { name.clone() }
    }

    fn signed(&self, term: Term) -> String {
        let (value, width) = (self.unsigned(term), self.terms.width(term));
        format!("(ite (< {value} {}) {value} (- {value} {}))", power(width - 1), power(width))
    }

    fn expression(&mut self, node: Node) -> Option<String> {
        let operands = node.operands();
        let (own, int) = (|i: usize| &self.names[&operands[i]], |i: usize| self.unsigned(operands[i]));
        let width_of = |i: usize| self.terms.width(operands[i]);
        let number = match node.operator {
            Operator::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)) if node.width == 1 => {
                return Some(format!("({op} {} {})", own(0), own(1)));
            }
            Operator::Eq => return Some(format!("(= {} {})", own(0), own(1))),
            Operator::Less(Sign::Unsigned) => return Some(format!("(< {} {})", int(0), int(1))),
            Operator::Less(Sign::Signed) => {
                return Some(format!("(< {} {})", self.signed(operands[0]), self.signed(operands[1])));
            }
            Operator::Ite => return Some(format!("(ite {} {} {})", own(0), own(1), own(2))),
            Operator::Extract(low) if low + node.width == width_of(0) && node.width == 1 => {
                return Some(format!("(>= {} {})", int(0), power(low)));
            }
            Operator::Extract(0) => format!("(mod {} {})", int(0), power(node.width)),
            Operator::Extract(low) => format!("(mod (div {} {}) {})", int(0), power(low), power(node.width)),
            Operator::Concat => format!("(+ (* {} {}) {})", power(width_of(1)), int(0), int(1)),
            Operator::SignExtend => {
                let signed = self.signed(operands[0]);
                format!("(ite (< {signed} 0) (+ {signed} {}) {signed})", power(node.width))
            }
            Operator::Binary(op) => match self.arithmetic(op, operands[0], operands[1]) {
                Some(number) => number,
                None => return Some(self.uninterpreted(node)),
            },
            Operator::Apply(_) if !operands.is_empty() => return Some(self.uninterpreted(node)),
            _ => return None,
        };
        Some(if node.width == 1 { format!("(= {number} 1)") } else { number })
    }

    fn arithmetic(&self, op: BinaryOp, a: Term, b: Term) -> Option<String> {
        let (x, y, width) = (self.unsigned(a), self.unsigned(b), self.terms.width(a));
        let (modulus, constant) = (power(width), self.terms.value(b));
        let shift = || constant.as_ref().map(Bits::to_count).filter(|&count| count < width).map(power);
        Some(match op {
            BinaryOp::Add => format!("(ite (< (+ {x} {y}) {modulus}) (+ {x} {y}) (- (+ {x} {y}) {modulus}))"),
            BinaryOp::Sub => format!("(ite (< {x} {y}) (+ (- {x} {y}) {modulus}) (- {x} {y}))"),
            BinaryOp::Mul => format!("(mod (* {x} {y}) {modulus})"),
            BinaryOp::UDiv => format!("(ite (= {y} 0) {} (div {x} {y}))", Bits::ones(width)),
            BinaryOp::URem => format!("(ite (= {y} 0) {x} (mod {x} {y}))"),
            BinaryOp::SDiv | BinaryOp::SRem => self.signed_division(op, a, b),
            BinaryOp::Shl => format!("(mod (* {x} {}) {modulus})", shift()?),
            BinaryOp::LShr => format!("(div {x} {})", shift()?),
            BinaryOp::AShr => format!("(mod (div {} {}) {modulus})", self.signed(a), shift()?),
            BinaryOp::Xor if constant.as_ref()?.is_ones() => format!("(- {y} {x})"),
            BinaryOp::And if constant.as_ref()?.active_bits() == constant.as_ref()?.count_ones() => {
                format!("(mod {x} {})", power(constant?.count_ones()))
            }
            _ => return None,
        })
    }

    /// As SMT-LIB defines it: the unsigned operation on the magnitudes, negated where the signs ask for that.
    fn signed_division(&self, op: BinaryOp, a: Term, b: Term) -> String {
        let width = self.terms.width(a);
        let negated = |word: &str| format!("(ite (= {word} 0) 0 (- {} {word}))", power(width));
        let is_negative = |term| format!("(>= {} {})", self.unsigned(term), power(width - 1));
        let [x, y] = [a, b].map(|term| self.magnitude(term));
        let (magnitude, flips) = match op {
            BinaryOp::SDiv => {
                let quotient = format!("(ite (= {y} 0) {} (div {x} {y}))", Bits::ones(width));
                (quotient, format!("(xor {} {})", is_negative(a), is_negative(b)))
            }
            _ => (format!("(ite (= {y} 0) {x} (mod {x} {y}))"), is_negative(a)),
        };
        format!("(ite {flips} {} {magnitude})", negated(&magnitude))
    }

    fn uninterpreted(&mut self, node: Node) -> String {
        let widths: Vec<u32> = node.operands().iter().map(|&operand| self.terms.width(operand)).collect();
        let (domain, count) =
            (widths.iter().copied().map(sort).collect::<Vec<_>>().join(" "), self.functions.len());
        let number =
            *self.functions.entry((node.operator, [widths, vec![node.width]].concat())).or_insert(count);
        if number == count {
            self.text += &format!("(declare-fun f{number} ({domain}) {})\n", sort(node.width));
        }
        node.operands().iter().fold(format!("(f{number}"), |text, operand| text + " " + &self.names[operand])
            + ")"
    }
}
