//! Bits that lie in several registers, and are cut up afresh: for `bitcast`, and between memory and lanes.

use super::{Lanes, Shape};
use crate::ptx::code::{Class, Code, Operand, Sign};

/// The low `width` bits of `value`, which stand at `start` in the string.
#[derive(Clone, Copy)]
struct Field {
    start: u32,
    width: u32,
    value: Operand,
}

/// Fields of at most 64 bits, the least significant first.
#[derive(Default)]
pub(super) struct BitString {
    fields: Vec<Field>,
}

impl BitString {
    pub fn of_lanes(code: &mut Code, shape: Shape, lanes: &[Operand]) -> Self {
        let mut string = Self::default();
        lanes.iter().for_each(|&lane| string.push(code, shape.width, lane));
        string
    }

    pub fn len(&self) -> u32 {
        self.fields.last().map_or(0, |field| field.start + field.width)
    }

    pub fn push(&mut self, code: &mut Code, width: u32, value: Operand) {
        if width > 64 {
            let [low, high] = code.unpack(value);
            self.push(code, 64, low);
            self.push(code, width - 64, high);
        } else if width > 0 {
            self.fields.push(Field { start: self.len(), width, value });
        }
    }

    pub fn lanes(&self, code: &mut Code, shape: Shape) -> Lanes {
        let lane = |index| {
            let bits = self.slice(code, index * shape.width, shape.width);
            code.resize(bits, shape.class)
        };
        (0..shape.lanes).map(lane).collect()
    }

    /// An operand, of any class, whose low bits are the `width` bits from `start` on.
    pub fn slice(&self, code: &mut Code, start: u32, width: u32) -> Operand {
        let end = start + width;
        let first = self.fields.partition_point(|field| field.start + field.width <= start);
        let count = self.fields[first..].partition_point(|field| field.start < end);
        let fields = &self.fields[first..first + count];
        if let Some(word) =
            Self::pair(code, fields, start, end).or_else(|| Self::permute(code, fields, start, end))
        {
            return word;
        }
        let low_width = match fields {
            [field] => return field.part(code, start, width),
            _ if width > 64 => 64,
            [_, high] if matches!(width, 32 | 64) && high.start == start + width / 2 => width / 2,
            _ if width == 64 && count > 2 => 32,
            _ => return Self::merge(code, fields, start, end),
        };
        let halves = [(start, low_width), (start + low_width, width - low_width)].map(|(start, width)| {
            let half = self.slice(code, start, width);
            code.resize(half, Class::fitting(low_width))
        });
        code.pack(halves)
    }

    /// Two results of 16 bits are packed as they are, since ptxas can then make both with one instruction.
    fn pair(code: &mut Code, fields: &[Field], start: u32, end: u32) -> Option<Operand> {
        let half = |field: &Field, at: u32| {
            let narrow = *code.facts.widened.get(&field.value)?;
            let is_result = narrow.class() == Class::B16 && !code.facts.bytes.contains_key(&narrow);
            (is_result && (field.start, field.width) == (at, 16)).then_some(narrow)
        };
        let [low, high] = fields else { return None };
        let halves = [half(low, start)?, half(high, start + 16)?];
        (end - start == 32).then(|| code.pack(halves))
    }

    /// One `prmt`, if the bits are whole bytes of two words, and would otherwise take more instructions.
    fn permute(code: &mut Code, fields: &[Field], start: u32, end: u32) -> Option<Operand> {
        const IN_PLACE: u32 = 0x3210;
        if fields.len() < 2 || end - start > 32 || fields.iter().all(|field| field.value.known().is_some()) {
            return None;
        }
        let (mut words, mut selector, mut replaced) = (Lanes::new(), IN_PLACE, fields.len() - 1);
        for field in fields {
            let (from, to) = (field.start.max(start), (field.start + field.width).min(end));
            if !(start | field.start | to).is_multiple_of(8) {
                return None;
            }
            let (word, first) = field.origin(code)?;
            let side = words.iter().position(|&it| it == word).unwrap_or_else(|| {
                words.push(word);
                words.len() - 1
            });
            for bit in (from..to).step_by(8) {
                let (byte, nibble) = (4 * side as u32 + first + (bit - field.start) / 8, (bit - start) / 2);
                selector = selector & !(0xf << nibble) | byte << nibble;
            }
            // It would be shifted down, or moved to a 16-bit register.
            replaced += usize::from(word != field.value || from != field.start || to - from == 16);
        }
        match words[..] {
            [word] if selector == IN_PLACE => Some(word),
            [low @ high] | [low, high] if replaced > 1 => {
                Some(code.compute(Class::B32, "prmt.b32", &[low, high, Operand::u32(selector)]))
            }
            _ => None,
        }
    }

    fn merge(code: &mut Code, fields: &[Field], start: u32, end: u32) -> Operand {
        let class = Class::fitting((end - start).max(32));
        let mut merged = Operand::immediate(class, 0);
        for field in fields {
            let from = field.start.max(start);
            let width = (field.start + field.width).min(end) - from;
            let part = field.part(code, from, width);
            let part = code.resize(part, class);
            merged = match from - start {
                0 => part,
                filled if part.known() == Some(0) => code.extend(Sign::Unsigned, filled, merged),
                filled => code.insert_field(merged, part, Operand::u32(filled), width),
            };
        }
        merged
    }
}

impl Field {
    /// A 32-bit operand that holds the field, and the byte at which it starts there.
    fn origin(self, code: &Code) -> Option<(Operand, u32)> {
        let narrow = code.facts.widened.get(&self.value).filter(|narrow| narrow.bits() >= self.width);
        let taken = code.facts.bytes.get(narrow.unwrap_or(&self.value)).copied();
        let own = (self.value.class() == Class::B32).then_some((self.value, 0));
        taken.filter(|&(_, first)| 8 * first + self.width <= 32).or(own)
    }

    fn part(self, code: &mut Code, start: u32, width: u32) -> Operand {
        let skipped = start - self.start;
        if matches!(width, 16 | 32)
            && self.width == 2 * width
            && self.value.bits() == self.width
            && skipped.is_multiple_of(width)
        {
            return code.unpack(self.value)[(skipped / width) as usize];
        }
        code.shift_right(Sign::Unsigned, self.value, Operand::u32(skipped))
    }
}

impl Code {
    /// `bitcast`, between shapes of one size.
    pub fn reshape(&mut self, from: Shape, to: Shape, lanes: &[Operand]) -> Lanes {
        if from.width == to.width {
            return lanes.iter().map(|&lane| self.resize(lane, to.class)).collect();
        }
        BitString::of_lanes(self, from, lanes).lanes(self, to)
    }

    /// All the bits of a value in one register of `class`, cut off or padded with zeros.
    pub fn join(&mut self, shape: Shape, lanes: &[Operand], class: Class) -> Operand {
        let width = shape.bits().min(class.bits());
        let joined = BitString::of_lanes(self, shape, lanes).slice(self, 0, width);
        let joined = if width < class.bits() { self.extend(Sign::Unsigned, width, joined) } else { joined };
        self.resize(joined, class)
    }

    /// The inverse of [`Self::join`].
    pub fn split(&mut self, shape: Shape, joined: Operand) -> Lanes {
        if shape.lanes == 1 {
            return [self.resize(joined, shape.class)].into();
        }
        let mut string = BitString::default();
        string.push(self, joined.bits(), joined);
        while string.len() < shape.bits() {
            string.push(self, 64, Operand::u64(0));
        }
        string.lanes(self, shape)
    }
}
