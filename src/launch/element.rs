//! The types of a launch file's numbers, between JSON and bytes.

use serde_json::Value;
use veriptx_exec::FloatFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Int { bytes: usize, signed: bool },
    Float(FloatFormat),
}

pub(super) const NAMES: &str = "i8, u8, i16, u16, i32, u32, i64, u64, e4m3, e5m2, f16, bf16, f32 or f64";

impl Element {
    pub const BYTE: Self = Self::Int { bytes: 1, signed: false };

    pub fn named(name: &str) -> Option<Self> {
        Some(match name.split_at_checked(1)? {
            ("e", "4m3") => Self::Float(FloatFormat::E4M3),
            ("e", "5m2") => Self::Float(FloatFormat::E5M2),
            ("b", "f16") => Self::Float(FloatFormat::BFloat),
            ("f", "16") => Self::Float(FloatFormat::Half),
            ("f", "32") => Self::Float(FloatFormat::Single),
            ("f", "64") => Self::Float(FloatFormat::Double),
            (sign @ ("i" | "u"), bits @ ("8" | "16" | "32" | "64")) => {
                Self::Int { bytes: bits.parse::<usize>().ok()? / 8, signed: sign == "i" }
            }
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::Int { bytes, .. } => bytes,
            Self::Float(format) => format.width() as usize / 8,
        }
    }

    pub fn is_foreign_to_numpy(self) -> bool {
        matches!(self, Self::Float(FloatFormat::E4M3 | FloatFormat::E5M2 | FloatFormat::BFloat))
    }

    /// Appends the bytes of `value`, or says what it should have been.
    pub fn encode(self, value: &Value, to: &mut Vec<u8>) -> Result<(), String> {
        let float = || {
            let named =
                value.as_str().and_then(|text| text.parse::<f64>().ok()).filter(|number| !number.is_finite());
            value.as_f64().or(named).ok_or("a number, \"NaN\", \"Infinity\" or \"-Infinity\"")
        };
        match self {
            Self::Float(format) => {
                let (number, bits) = (float()?, format.encode(float()?));
                if !number.is_nan() && !format.widen(bits).is_finite() && format.widen(bits) != number {
                    return Err(format!("a number that fits in {}", self.float_name()));
                }
                to.extend(&bits.to_le_bytes()[..self.size()]);
            }
            Self::Int { bytes, signed } => {
                let least = if signed { -1i128 << (8 * bytes - 1) } else { 0 };
                let most = least + (1 << (8 * bytes)) - 1;
                // `3.0` is an integer too, as long as a float holds it exactly.
                let whole = value
                    .as_f64()
                    .filter(|number| number.fract() == 0.0 && number.abs() < (1u64 << 53) as f64);
                let number = value
                    .as_i64()
                    .map(i128::from)
                    .or(value.as_u64().map(i128::from))
                    .or(whole.map(|number| number as i128));
                let number = number.filter(|number| (least..=most).contains(number));
                to.extend(
                    &number.ok_or_else(|| format!("an integer from {least} to {most}"))?.to_le_bytes()
                        [..bytes],
                );
            }
        }
        Ok(())
    }

    fn float_name(self) -> &'static str {
        NAMES.split([' ', ',']).find(|name| Self::named(name) == Some(self)).unwrap_or_default()
    }

    /// The bits of one element.
    fn word(bytes: &[u8]) -> u64 {
        bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte))
    }

    fn float(self, bytes: &[u8]) -> Option<f64> {
        match self {
            Self::Int { .. } => None,
            Self::Float(format) => Some(format.widen(Self::word(bytes))),
        }
    }

    /// One element as JSON. A float has the fewest digits that read back to it as an `f32` or an `f64`.
    pub fn show(self, bytes: &[u8]) -> String {
        let (word, spare) = (Self::word(bytes), 64 - 8 * self.size());
        match (self, self.float(bytes)) {
            (Self::Int { signed: true, .. }, _) => ((word << spare) as i64 >> spare).to_string(),
            (_, None) => word.to_string(),
            (_, Some(number)) if number.is_nan() => "\"NaN\"".into(),
            (_, Some(number)) if number.is_infinite() => {
                if number < 0.0 { "\"-Infinity\"" } else { "\"Infinity\"" }.into()
            }
            (_, Some(number)) if self.size() < 8 => format!("{:?}", number as f32),
            (_, Some(number)) => format!("{number:?}"),
        }
    }

    pub fn is_close(self, got: &[u8], wanted: &[u8], tolerance: f64) -> bool {
        let floats = self.float(got).zip(self.float(wanted));
        got == wanted
            || floats.is_some_and(|(got, wanted)| {
                (got.is_nan() && wanted.is_nan())
                    || (wanted.is_finite() && (got - wanted).abs() <= tolerance * wanted.abs().max(1.0))
            })
    }
}
