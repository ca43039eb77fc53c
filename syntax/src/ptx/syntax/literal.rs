//! Numbers, and constant expressions.

use veriptx_ir::Bits;

use super::cursor::{Cursor, Parsed, Token};
use crate::ptx::types::{Class, Scalar};

/// How deep parentheses and signs may nest.
const DEPTH: u32 = 64;

/// The binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Integer {
        bits: u64,
        signed: bool,
    },
    /// The encoding that follows `0f`.
    Single(u32),
    Double(f64),
}

impl Literal {
    /// As an operand or element of type `ty`.
    pub fn encode(self, ty: Scalar) -> Result<Bits, String> {
        let takes_float = ty.lanes == 1 && matches!(ty.class, Class::Float(_) | Class::Untyped);
        Ok(match (self, ty.width) {
            // In some instructions ptxas looks at only 32 bits.
            (Self::Integer { bits, .. }, 1) if (bits == 0) == (bits as u32 == 0) => {
                Bits::from_bool(bits != 0)
            }
            (Self::Integer { bits, .. }, 2..=64) if !ty.is_float() => Bits::new(64, bits).resize(ty.width),
            (Self::Single(bits), 32) if takes_float => Bits::new(32, bits.into()),
            (Self::Double(value), 32) if takes_float && ty.is_float() => {
                Bits::new(32, (value as f32).to_bits().into())
            }
            (Self::Double(value), 64) if takes_float => Bits::new(64, value.to_bits()),
            _ => return Err("this constant does not suit the type".into()),
        })
    }

    fn unary(self, operator: &str) -> Option<Self> {
        Some(match (operator, self) {
            ("+", _) => self,
            ("-", Self::Double(value)) => Self::Double(-value),
            ("-", Self::Integer { bits, signed }) => Self::Integer { bits: bits.wrapping_neg(), signed },
            ("~", Self::Integer { bits, .. }) => Self::Integer { bits: !bits, signed: false },
            ("!", Self::Integer { bits, .. }) => Self::Integer { bits: (bits == 0).into(), signed: true },
            _ => return None,
        })
    }

    fn binary(self, operator: &str, other: Self) -> Option<Self> {
        let (Self::Integer { bits: a, signed: first }, Self::Integer { bits: b, signed: second }) =
            (self, other)
        else {
            return None;
        };
        let (signed, count) = (first && second, u32::try_from(b).ok());
        let (bits, signed) = match operator {
            "|" => (a | b, signed),
            "^" => (a ^ b, signed),
            "&" => (a & b, signed),
            "+" => (a.wrapping_add(b), signed),
            "-" => (a.wrapping_sub(b), signed),
            "*" => (a.wrapping_mul(b), signed),
            "/" if signed => ((a as i64).checked_div(b as i64)? as u64, true),
            "/" => (a.checked_div(b)?, false),
            "%" => (a.checked_rem(b)?, false),
            "<<" => (a.checked_shl(count?)?, first),
            ">>" if first => ((a as i64).checked_shr(count?)? as u64, true),
            _ => (a.checked_shr(count?)?, false),
        };
        Some(Self::Integer { bits, signed })
    }
}

fn integer(text: &str) -> Option<Literal> {
    let number = text.trim_end_matches('U');
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&number[2..], 16),
        [b'0', b'b' | b'B', ..] => (&number[2..], 2),
        [b'0', ..] => (number, 8),
        _ => (number, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()?;
    Some(Literal::Integer { bits, signed: number == text && i64::try_from(bits).is_ok() })
}

fn encoding(text: &str) -> Option<Literal> {
    let bits = u64::from_str_radix(&text[2..], 16).ok()?;
    match (text.as_bytes()[1].to_ascii_lowercase(), text.len() - 2) {
        (b'f', 8) => Some(Literal::Single(bits as u32)),
        (b'd', 16) => Some(Literal::Double(f64::from_bits(bits))),
        _ => None,
    }
}

impl Cursor<'_> {
    /// Whether a name comes next, and not a constant.
    pub fn at_name(&self) -> bool {
        self.token == Token::Word && self.text != "WARP_SZ"
    }

    pub fn constant(&mut self) -> Parsed<Literal> {
        self.expression(0, 0)
    }

    /// An integer expression. A negative one wraps.
    pub fn integer(&mut self) -> Parsed<u64> {
        let start = self.place();
        match self.constant()? {
            Literal::Integer { bits, .. } => Ok(bits),
            _ => Err(self.since(&start).fault("expected an integer")),
        }
    }

    /// What is added to a name: `+ 4`, `+ -4`, `- 4` or nothing.
    pub fn displacement(&mut self) -> Parsed<u64> {
        if matches!(self.text, "+" | "-") { self.integer() } else { Ok(0) }
    }

    /// An expression of the operators from `level` on.
    fn expression(&mut self, level: usize, depth: u32) -> Parsed<Literal> {
        let (start, mut value) = (self.place(), self.term(depth)?);
        while let Some(found) = (level..OPERATORS.len()).find(|&at| OPERATORS[at].contains(&self.text)) {
            let (operator, other) = (self.advance(), self.expression(found + 1, depth)?);
            value = (value.binary(operator, other))
                .ok_or_else(|| self.since(&start).fault("this expression has no value as an integer"))?;
        }
        Ok(value)
    }

    fn term(&mut self, depth: u32) -> Parsed<Literal> {
        let start = self.place();
        let value = match (self.token, self.text) {
            _ if depth > DEPTH => return Err(start.fault("this expression is nested too deeply")),
            (Token::Integer, _) => integer(self.advance()),
            (Token::Encoding, _) => encoding(self.advance()),
            (Token::Decimal, _) => self.advance().parse().ok().map(Literal::Double),
            (_, "+" | "-" | "~" | "!") => {
                let operator = self.advance();
                self.term(depth + 1)?.unary(operator)
            }
            _ if self.eat("WARP_SZ") => integer("32"),
            _ if self.eat("(") => {
                let inner = self.expression(0, depth + 1)?;
                self.expect(")")?;
                Some(inner)
            }
            _ => return self.unexpected("a constant"),
        };
        value.ok_or_else(|| self.since(&start).fault("this is not a valid constant"))
    }
}
