//! Prints a body.

use std::fmt;

use super::{Class, Code, Location, Role};

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{{")?;
        for (class, count) in Class::ALL.into_iter().zip(self.register_counts) {
            if count > 0 {
                writeln!(f, "\t.reg .{class} {}<{count}>;", class.prefix())?;
            }
        }
        for local in &self.locals {
            writeln!(f, "\t{local}")?;
        }
        let mut last_location = None;
        for instruction in &self.instructions {
            if let Some(location @ Location { file, line, column }) = instruction.location
                && last_location.replace(location) != Some(location)
            {
                writeln!(f, "\t.loc {file} {line} {column}")?;
            }
            let indent = if matches!(instruction.role, Role::Label(_)) { "" } else { "\t" };
            writeln!(f, "{indent}{}", instruction.text)?;
        }
        writeln!(f, "}}")
    }
}
