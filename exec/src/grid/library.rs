//! The functions that the driver provides: `vprintf`, `__assertfail`, `malloc` and `free`.

use sprintf::{Printf, vsprintf};

use super::Device;
use super::block::Block;
use super::host::{WarpHost, clusters_meet};
use super::memory::Label;
use crate::cell::Cell;
use crate::finding::{Checked, Fault, Problem};
use crate::interpreter::{Access, Host};
use crate::program::Request;

/// The size of the driver's heap, by default.
const MAX_ALLOCATION: u64 = 8 << 20;

impl WarpHost<'_, '_> {
    fn read_number(&mut self, like: Access, address: u64, len: u32) -> Checked<u64> {
        let cell = self.read(0, Access { address, len: len.into(), ..like })?.cell(0, 8 * len);
        Ok(cell.bits & !cell.undef)
    }

    fn read_string(&mut self, like: Access, address: u64) -> Checked<String> {
        let mut bytes = Vec::new();
        while let byte @ 1.. = self.read_number(like, address.wrapping_add(bytes.len() as u64), 1)? {
            bytes.push(byte as u8);
        }
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// The text of one conversion such as `%-8.3f`. `next` is where its argument would start, were it not aligned.
    fn convert(&mut self, like: Access, spec: &str, next: &mut u64) -> Checked<String> {
        let mut argument = |host: &mut Self, len: u32| {
            let address = next.wrapping_add(u64::from(len) - 1) & u64::from(len).wrapping_neg();
            *next = address.wrapping_add(len.into());
            host.read_number(like, address, len)
        };
        let mut plain = String::new();
        for character in spec.chars().filter(|character| !"hlzjt".contains(*character)) {
            match character {
                '*' => {
                    plain += &(argument(self, 4)? as i32)
                        .to_string()
                        .replace('-', if plain.ends_with('.') { "" } else { "-" })
                }
                _ => plain.push(character),
            }
        }
        let is_long = spec.contains(['l', 'z', 'j', 't']);
        let spare = if is_long { 0 } else { 64 - (32 >> spec.matches('h').count().min(2)) };
        let value: Box<dyn Printf> = match spec.chars().last() {
            Some('%') => return Ok("%".into()),
            Some('p') => return Ok(format!("{:#x}", argument(self, 8)?)),
            Some('d' | 'i') => {
                Box::new((argument(self, if is_long { 8 } else { 4 })? << spare) as i64 >> spare)
            }
            Some('u' | 'x' | 'X' | 'o') => {
                Box::new(argument(self, if is_long { 8 } else { 4 })? << spare >> spare)
            }
            Some('c') => Box::new(char::from(argument(self, 4)? as u8)),
            Some('s') => match argument(self, 8)? {
                0 => Box::new("(null)"),
                address => Box::new(self.read_string(like, address)?),
            },
            _ => Box::new(f64::from_bits(argument(self, 8)?)),
        };
        let is_huge =
            plain.split(|character: char| !character.is_ascii_digit()).any(|number| number.len() > 3);
        Ok((!is_huge).then(|| vsprintf(&plain, &[&*value]).ok()).flatten().unwrap_or_else(|| spec.into()))
    }
}

impl<'p> Block<'p> {
    /// Gives the number of arguments that were read.
    pub fn print(&mut self, device: &mut Device<'p>, thread: u16, request: &Request) -> Checked<u64> {
        let (like, mut next) = (self.access(thread, request, 0, 1, 1)?, self.arg(thread, request, 1).bits);
        let mut host = self.host(device, thread);
        let format = host.read_string(like, like.address)?;
        let (mut rest, mut text, mut count) = (format.as_str(), String::new(), 0);
        while let Some(start) = rest.find('%')
            && let Some(len) =
                rest[start + 1..].find(|character: char| "diuxXocspfFeEgGaA%".contains(character))
        {
            let spec = &rest[start..start + len + 2];
            text += &rest[..start];
            text += &host.convert(like, spec, &mut next)?;
            count += u64::from(spec != "%%");
            rest = &rest[start + spec.len()..];
        }
        device.notes.print(self.member(thread).order.epoch.block, &(text + rest));
        Ok(count)
    }

    pub fn failed_assertion(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
    ) -> Checked<Box<Fault>> {
        let (condition, file, line) = (
            self.access(thread, request, 0, 1, 1)?,
            self.access(thread, request, 1, 1, 1)?,
            self.arg(thread, request, 2).bits,
        );
        let mut host = self.host(device, thread);
        let (condition, file) =
            (host.read_string(condition, condition.address)?, host.read_string(file, file.address)?);
        Ok(Problem::Trap.fault(format!("the assertion `{condition}` at {file}:{line} fails")))
    }

    /// Gives null if there is no room.
    pub fn malloc(&mut self, device: &mut Device<'p>, thread: u16, request: &Request) -> Checked<u64> {
        if device.is_apart {
            return Err(clusters_meet());
        }
        let size = self.number(thread, request, 0, "the size")?;
        let Some(object) =
            (size <= MAX_ALLOCATION).then(|| device.global.allocate(Label::Heap, size, 16)).flatten()
        else {
            return Ok(0);
        };
        object.fill(Cell::uninitialised(8));
        Ok(object.base)
    }

    pub fn free(&mut self, device: &mut Device<'p>, thread: u16, request: &Request) -> Checked {
        let address = self.access(thread, request, 0, 0, 1)?.address;
        match device.global.near(address) {
            _ if address == 0 => {}
            Some(object)
                if matches!(object.label, Label::Heap) && object.is_alive && object.base == address =>
            {
                device.global.retire(address)
            }
            _ => return Err(Problem::Undefined.fault("what is freed is not a live block from `malloc`")),
        }
        Ok(())
    }
}
