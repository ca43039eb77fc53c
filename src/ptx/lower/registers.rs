//! Moves bits between registers of different sizes.

use crate::ptx::code::{Class, Code, List, Operand, Sign, low_mask};

impl Code {
    /// The low bits of `value`, for a register of any class.
    pub fn constant(&mut self, class: Class, value: u128) -> Operand {
        match class {
            Class::B128 => self.pack([value as u64, (value >> 64) as u64].map(Operand::u64)),
            _ => Operand::immediate(class, value as u64),
        }
    }

    /// Joins a low and a high half, of 16 bits or more.
    pub fn pack(&mut self, halves: [Operand; 2]) -> Operand {
        let half = halves[0].bits();
        let class = Class::fitting(2 * half);
        if let ([Some(low), Some(high)], ..64) = (halves.map(Operand::known), half) {
            return Operand::immediate(class, high << half | low);
        }
        if let Some(&whole) = self.facts.wholes.get(&halves) {
            return whole;
        }
        // ptxas takes the size of the elements from a register.
        let sources = halves.map(|half| self.in_register(half));
        let whole = self.compute_from(
            class,
            format_args!("mov.{class}"),
            format_args!("{{{}}}", List(&sources)),
            &sources,
        );
        self.facts.halves.insert(whole, halves);
        whole
    }

    /// The low and the high half of an operand of 32 bits or more.
    pub fn unpack(&mut self, whole: Operand) -> [Operand; 2] {
        let class = Class::fitting(whole.bits() / 2);
        if let Some(bits) = whole.known() {
            return [bits, bits >> class.bits()].map(|half| Operand::immediate(class, half));
        }
        if let Some(&halves) = self.facts.halves.get(&whole) {
            return halves;
        }
        let low = self.remembered(format!("unpack {whole}"), |code| {
            let halves = [code.register(class), code.register(class)];
            code.value(format!("mov.{} {{{}}}, {whole};", whole.class(), List(&halves)), &halves, &[whole]);
            code.facts.wholes.insert(halves, whole);
            if class == Class::B16 {
                code.facts.bytes.extend([(halves[0], (whole, 0)), (halves[1], (whole, 2))]);
            }
            code.facts.uppers.insert(halves[0], halves[1]);
            halves[0]
        });
        [low, self.facts.uppers[&low]]
    }

    /// Truncates a whole register, or extends it with zeros.
    pub fn resize(&mut self, value: Operand, class: Class) -> Operand {
        let from = value.class();
        if from == class {
            return value;
        }
        if let Some(bits) = value.known() {
            return self.constant(class, bits.into());
        }
        if let Some(&source) = self.facts.widened.get(&value).filter(|source| source.class() == class) {
            return source;
        }
        let result = match (from, class) {
            (Class::B128, _) => {
                let [low, _] = self.unpack(value);
                return self.resize(low, class);
            }
            (_, Class::Pred) => {
                let bit = self.extend(Sign::Unsigned, 1, value);
                return self.compute(
                    class,
                    format_args!("setp.ne.{from}"),
                    &[bit, Operand::immediate(from, 0)],
                );
            }
            (_, Class::B128) => {
                let low = self.resize(value, Class::B64);
                self.pack([low, Operand::u64(0)])
            }
            (Class::Pred, _) => {
                self.select(value, Operand::immediate(class, 1), Operand::immediate(class, 0))
            }
            _ => self.compute(class, format_args!("cvt.u{}.u{}", class.bits(), from.bits()), &[value]),
        };
        if from < class {
            self.facts.widened.insert(result, value);
            self.note_extended(result, Sign::Unsigned, from.bits());
        }
        result
    }

    pub fn note_extended(&mut self, value: Operand, sign: Sign, width: u32) {
        if !self.is_extended(sign, width, value) {
            self.facts.extended.insert(value, (sign, width));
        }
    }

    pub fn is_extended(&self, sign: Sign, width: u32, value: Operand) -> bool {
        let follows = |&(known_sign, known_width): &(Sign, u32)| match (known_sign, sign) {
            (Sign::Signed, Sign::Unsigned) => false,
            (Sign::Unsigned, Sign::Signed) => known_width < width,
            _ => known_width <= width,
        };
        width >= value.bits() || self.facts.extended.get(&value).is_some_and(follows)
    }

    /// Fills a register with the extension of its lowest `width` bits.
    pub fn extend(&mut self, sign: Sign, width: u32, value: Operand) -> Operand {
        let (class, bits) = (value.class(), value.bits());
        if self.is_extended(sign, width, value) {
            return value;
        }
        if let Some(known) = value.known() {
            let is_negative = sign == Sign::Signed && known >> (width - 1) & 1 == 1;
            let extended = if is_negative { known | !low_mask(width) } else { known & low_mask(width) };
            return Operand::immediate(class, extended);
        }
        let result = match (sign, width) {
            _ if class == Class::B128 => {
                let [low, high] = self.unpack(value);
                let high = self.extend(sign, width - 64, high);
                self.pack([low, high])
            }
            (Sign::Unsigned, _) => self.compute(
                class,
                format_args!("and.{class}"),
                &[value, Operand::immediate(class, low_mask(width))],
            ),
            (Sign::Signed, 8 | 16 | 32) => {
                self.compute(class, format_args!("cvt.s{bits}.s{width}"), &[value])
            }
            (Sign::Signed, _) => self.compute(
                class,
                format_args!("bfe.s{bits}"),
                &[value, Operand::u32(0), Operand::u32(width)],
            ),
        };
        self.note_extended(result, sign, width);
        result
    }

    /// `trunc`, `zext` or `sext`. An extension fills the whole register.
    pub fn cast_int(&mut self, sign: Sign, from: u32, to: u32, value: Operand) -> Operand {
        let class = Class::of_int(to);
        if to <= from {
            return self.resize(value, class);
        }
        let value = self.extend(sign, from, value);
        if sign == Sign::Unsigned || value.class() == class {
            return self.resize(value, class);
        }
        let result = match (value.known(), class) {
            (_, Class::B128) => {
                let low = self.cast_int(sign, from, 64, value);
                let high = self.shift_right(sign, low, Operand::u32(63));
                self.pack([low, high])
            }
            (Some(bits), _) => return self.extend(sign, from, Operand::immediate(class, bits)),
            _ if from == 1 => {
                self.select(value, Operand::immediate(class, u64::MAX), Operand::immediate(class, 0))
            }
            _ => self.compute(class, "cvt.s64.s32", &[value]),
        };
        self.facts.widened.insert(result, value);
        self.note_extended(result, sign, from);
        result
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        if let Some(known) = condition.known() {
            return if known == 1 { then } else { otherwise };
        }
        match then.class() {
            _ if then == otherwise => then,
            Class::Pred if then == Operand::TRUE => self.or(condition, otherwise),
            Class::Pred => {
                let opposite = self.not(condition);
                if otherwise == Operand::TRUE {
                    return self.or(opposite, then);
                }
                let (first, second) = (self.and(condition, then), self.and(opposite, otherwise));
                self.or(first, second)
            }
            Class::B128 => self.by_halves(then, otherwise, |code, a, b| code.select(condition, a, b)),
            class => self.compute(class, format_args!("selp.{class}"), &[then, otherwise, condition]),
        }
    }

    /// Applies `operation` to the low halves of two operands, and to their high halves.
    pub(super) fn by_halves(
        &mut self,
        lhs: Operand,
        rhs: Operand,
        operation: impl Fn(&mut Self, Operand, Operand) -> Operand,
    ) -> Operand {
        let (lhs, rhs) = (self.unpack(lhs), self.unpack(rhs));
        let halves = [0, 1].map(|half| operation(self, lhs[half], rhs[half]));
        self.pack(halves)
    }
}
