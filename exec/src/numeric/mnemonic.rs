//! The words of a PTX mnemonic, whose modifiers may come in any order.

use super::ieee::{Format, Integer, Number, Round};

/// The modifiers that nobody has taken yet. An instruction is understood only if none is left.
pub struct Modifiers<'m>(Vec<&'m str>);

/// A type of operand, which may be a pair of numbers packed in one register.
#[derive(Clone, Copy, PartialEq)]
pub struct Operand {
    pub number: Number,
    pub is_pair: bool,
}

impl<'m> Modifiers<'m> {
    /// The opcode, and the rest.
    pub fn split(mnemonic: &'m str) -> Option<(&'m str, Self)> {
        let (opcode, rest) = mnemonic.split_once('.')?;
        Some((opcode, Self(rest.split('.').collect())))
    }

    /// Takes the first word to which `meaning` gives one.
    pub fn take<T>(&mut self, meaning: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (index, found) =
            self.0.iter().enumerate().find_map(|(index, word)| Some((index, meaning(word)?)))?;
        self.0.remove(index);
        Some(found)
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.take(|word| (word == name).then_some(())).is_some()
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.take(|word| choices.iter().find(|(name, _)| *name == word).map(|&(_, meaning)| meaning))
    }

    pub fn rounding(&mut self) -> Option<Round> {
        self.take(rounding)
    }

    /// `.rni` and its like.
    pub fn integer_rounding(&mut self) -> Option<Round> {
        self.take(|word| rounding(word.strip_suffix('i')?))
    }

    pub fn number(&mut self) -> Option<Number> {
        self.take(number)
    }

    pub fn operand(&mut self) -> Option<Operand> {
        self.take(|word| match word.strip_suffix("x2") {
            Some(half) => {
                let number = number(half).filter(|half| half.format().is_some() && half.width() <= 32)?;
                Some(Operand { number, is_pair: true })
            }
            None => Some(Operand { number: number(word)?, is_pair: false }),
        })
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    pub fn last(&self) -> Option<&str> {
        self.0.last().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn rounding(word: &str) -> Option<Round> {
    Some(match word {
        "rn" => Round::NearestTiesToEven,
        "rna" => Round::NearestTiesToAway,
        "rz" => Round::TowardZero,
        "rm" => Round::TowardNegative,
        "rp" => Round::TowardPositive,
        _ => return None,
    })
}

fn number(word: &str) -> Option<Number> {
    Some(Number::Float(match word {
        "e4m3" => Format::E4M3,
        "e5m2" => Format::E5M2,
        "f16" => Format::Half,
        "bf16" => Format::BFloat,
        "tf32" => Format::Tf32,
        "f32" => Format::Single,
        "f64" => Format::Double,
        _ => {
            let width = word.strip_prefix(['s', 'u', 'b'])?.parse().ok()?;
            let integer = Integer { width, signed: word.starts_with('s') };
            return matches!(width, 1 | 4 | 8 | 16 | 32 | 64).then_some(Number::Integer(integer));
        }
    }))
}
