//! The types of generated values.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    /// Of one lane.
    pub width: u32,
    /// The name of the type, and the width of its fraction.
    pub float: Option<(&'static str, u32)>,
    pub lanes: Option<u32>,
}

const fn float(name: &'static str, width: u32, fraction: u32) -> Type {
    Type { width, float: Some((name, fraction)), lanes: None }
}

pub const HALF: Type = float("half", 16, 10);
pub const BFLOAT: Type = float("bfloat", 16, 7);
pub const SINGLE: Type = float("float", 32, 23);
pub const DOUBLE: Type = float("double", 64, 52);
pub const FLOATS: [Type; 4] = [HALF, BFLOAT, SINGLE, DOUBLE];

impl Type {
    pub const fn int(width: u32) -> Self {
        Self { width, float: None, lanes: None }
    }

    pub fn scalar(self) -> Self {
        Self { lanes: None, ..self }
    }

    pub fn vector(self, lanes: u32) -> Self {
        Self { lanes: Some(lanes), ..self }
    }

    /// As many lanes as this has, of type `scalar`.
    pub fn with(self, scalar: Self) -> Self {
        Self { lanes: self.lanes, ..scalar }
    }

    pub fn with_int(self, width: u32) -> Self {
        self.with(Self::int(width))
    }

    pub fn bits(self) -> u32 {
        self.width * self.lanes.unwrap_or(1)
    }

    /// A constant with `lane` in every lane.
    pub fn splat(self, lane: impl fmt::Display) -> String {
        if self.lanes.is_some() { format!("splat ({} {lane})", self.scalar()) } else { lane.to_string() }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.float) {
            (Some(lanes), _) => write!(f, "<{lanes} x {}>", self.scalar()),
            (None, Some((name, _))) => f.write_str(name),
            (None, None) => write!(f, "i{}", self.width),
        }
    }
}
