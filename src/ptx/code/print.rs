//! Prints a body, and completes its certificate.

use std::fmt::Write;

use veriptx_verify::certificate::lowering::Certificate;

use super::{Class, Code, Location, Role};

pub struct Body {
    pub text: String,
    pub certificate: Certificate,
}

pub fn line_count(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}

impl Code {
    // Writing to a string cannot fail.
    pub(super) fn print(mut self) -> Body {
        let mut text = String::from("{\n");
        for (class, count) in Class::ALL.into_iter().zip(self.register_counts).filter(|it| it.1 > 0) {
            _ = writeln!(text, "\t.reg .{class} {}<{count}>;", class.prefix());
        }
        self.locals.iter().for_each(|local| _ = write!(text, "{local}"));
        let (mut line, mut last_location) = (line_count(&text), None);
        for instruction in &self.instructions {
            if let Some(location @ Location { file, line: source, column }) = instruction.location
                && last_location.replace(location) != Some(location)
            {
                _ = writeln!(text, "\t.loc {file} {source} {column}");
                line += 1;
            }
            let indent = if matches!(instruction.role, Role::Label(_)) { "" } else { "\t" };
            text.extend([indent, &instruction.text, "\n"]);
            line += line_count(&instruction.text);
            self.claims.place(instruction, line);
            line += 1;
        }
        Body { text: text + "}\n", certificate: self.claims.certificate }
    }
}
