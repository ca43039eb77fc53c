//! State spaces, and addresses in the forms that an access can take: `[register+offset]` and `[symbol+offset]`.

use std::fmt;

use veriptx_ir::{AddrSpace, Symbol};

use crate::ptx::code::{Bank, Class, Code, Memory, Operand, Sign};
use crate::ptx::error::{Result, unsupported};

/// It prints as the qualifier of an instruction, which for a generic address is nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Cluster,
    Const,
    Local,
    Param,
}

impl Space {
    pub fn of(space: AddrSpace) -> Result<Self> {
        Ok(match space {
            AddrSpace::GENERIC => Self::Generic,
            AddrSpace::GLOBAL => Self::Global,
            AddrSpace::SHARED => Self::Shared,
            AddrSpace::CLUSTER_SHARED => Self::Cluster,
            AddrSpace::CONSTANT => Self::Const,
            AddrSpace::LOCAL => Self::Local,
            AddrSpace::PARAM => Self::Param,
            AddrSpace(number) => return unsupported(format!("`addrspace({number})`")),
        })
    }

    pub fn number(self) -> AddrSpace {
        match self {
            Self::Generic => AddrSpace::GENERIC,
            Self::Global => AddrSpace::GLOBAL,
            Self::Shared => AddrSpace::SHARED,
            Self::Cluster => AddrSpace::CLUSTER_SHARED,
            Self::Const => AddrSpace::CONSTANT,
            Self::Local => AddrSpace::LOCAL,
            Self::Param => AddrSpace::PARAM,
        }
    }

    /// Where a variable of the IR's `space` lives.
    pub fn of_variable(space: AddrSpace) -> Result<Self> {
        match Self::of(space)? {
            Self::Generic => Ok(Self::Global),
            Self::Cluster | Self::Param => unsupported(format!("a variable in `addrspace({})`", space.0)),
            space => Ok(space),
        }
    }

    pub(super) fn bank(self) -> Option<Bank> {
        match self {
            Self::Generic | Self::Cluster => None,
            Self::Global => Some(Bank::Global),
            Self::Shared => Some(Bank::Shared),
            Self::Const => Some(Bank::ReadOnly),
            Self::Local | Self::Param => Some(Bank::Private),
        }
    }

    /// Whether another thread can write here. Only then does PTX have volatile and atomic accesses.
    pub fn is_shared_by_threads(self) -> bool {
        matches!(self, Self::Generic | Self::Global | Self::Shared | Self::Cluster)
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Generic => "",
            Self::Global => ".global",
            Self::Shared => ".shared",
            Self::Cluster => ".shared::cluster",
            Self::Const => ".const",
            Self::Local => ".local",
            Self::Param => ".param",
        })
    }
}

#[derive(Clone, Debug)]
enum Base {
    Value(Operand),
    /// A name, and the register that its address takes.
    Symbol(Symbol, Class),
}

/// A base and an offset that have not been added yet.
#[derive(Clone, Debug)]
pub struct Address {
    pub space: Space,
    base: Base,
    offset: i64,
    /// A power of two that divides the base.
    base_align: u64,
}

impl Address {
    pub fn new(space: Space, value: Operand, align: u64) -> Self {
        Self { space, base: Base::Value(value), offset: 0, base_align: align }
    }

    pub fn symbol(space: Space, name: Symbol, align: u64) -> Self {
        Self { space, base: Base::Symbol(name, Class::B64), offset: 0, base_align: align }
    }

    pub fn class(&self) -> Class {
        match self.base {
            Base::Value(value) => value.class(),
            Base::Symbol(_, class) => class,
        }
    }

    /// Its base and its offset, unless the base is a name.
    pub fn in_parts(&self) -> Option<(Operand, i64)> {
        if let Base::Value(base) = self.base { Some((base, self.offset)) } else { None }
    }

    /// Wraps at the width of the address.
    pub fn plus(&self, bytes: u64) -> Self {
        let unused = 64 - self.class().bits();
        Self { offset: self.offset.wrapping_add_unsigned(bytes) << unused >> unused, ..self.clone() }
    }

    /// A power of two that divides the address.
    pub fn align(&self) -> u64 {
        common_align(self.base_align, self.offset as u64)
    }
}

/// The alignment that is left of `align` after a step of `bytes`.
pub(super) fn common_align(align: u64, bytes: u64) -> u64 {
    1 << (align | bytes).trailing_zeros()
}

impl Code {
    fn base_value(&mut self, address: &Address) -> Operand {
        match &address.base {
            Base::Value(value) => *value,
            Base::Symbol(name, class) => {
                self.compute_from(*class, format_args!("mov.u{}", class.bits()), name, &[])
            }
        }
    }

    pub fn address_value(&mut self, address: &Address) -> Operand {
        let base = self.base_value(address);
        self.add(base, Operand::immediate(base.class(), address.offset as u64))
    }

    /// `address` moved by some multiple of `stride`, which `step` adds to its base.
    pub fn advance(
        &mut self,
        address: &Address,
        stride: u64,
        step: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> Address {
        let base = self.base_value(address);
        let base_align = common_align(address.base_align, stride);
        Address {
            space: address.space,
            base: Base::Value(step(self, base)),
            offset: address.offset,
            base_align,
        }
    }

    /// The same place, as an address of `space` in a register of `class`.
    pub fn cast_address(&mut self, address: &Address, space: Space, class: Class) -> Address {
        if (address.space, address.class()) == (space, class) {
            return address.clone();
        }
        if let (true, Base::Symbol(name, _)) = (address.space == space, &address.base) {
            return Address { base: Base::Symbol(name.clone(), class), ..address.clone() };
        }
        let is_shared = matches!(address.space, Space::Shared | Space::Cluster);
        if is_shared && address.space != space && address.class() == Class::B64 {
            let generic = self.shared_as_generic(address);
            return self.cast_address(&generic, space, class);
        }
        let mut value = self.address_value(address);
        if address.space != space {
            value = self.resize(value, Class::B64);
            for (opcode, window) in [("cvta", address.space), ("cvta.to", space)] {
                if window != Space::Generic {
                    let source = self.in_register(value);
                    value = self.compute(Class::B64, format_args!("{opcode}{window}.u64"), &[source]);
                }
            }
        }
        Address::new(space, self.resize(value, class), address.align())
    }

    /// `cvta.shared` keeps 32 bits, so a pointer that has strayed from the window would not find its way back. Only a
    /// start that is sure to be in the window is converted.
    fn shared_as_generic(&mut self, address: &Address) -> Address {
        let (start, offset) = match address.base {
            Base::Symbol(..) => (self.base_value(address), Operand::u64(address.offset as u64)),
            Base::Value(_) => (self.in_register(Operand::u64(0)), self.address_value(address)),
        };
        let start = self.compute(Class::B64, format_args!("cvta{}.u64", address.space), &[start]);
        Address::new(Space::Generic, self.add(start, offset), address.align())
    }

    /// `address` if it is in one of `spaces`, and else its generic form.
    pub fn address_among(&mut self, address: &Address, spaces: &[Space]) -> Address {
        if spaces.contains(&address.space) {
            address.clone()
        } else {
            self.cast_address(address, Space::Generic, Class::B64)
        }
    }

    pub fn memory_operand(&mut self, address: &Address) -> Memory {
        let (register, offset) = match (&address.base, i32::try_from(address.offset)) {
            // A short pointer's offset wraps as that of a 32-bit register does.
            (Base::Symbol(_, Class::B32), Ok(_)) => (self.base_value(address), address.offset),
            (Base::Symbol(name, _), Ok(_)) => {
                return Memory { base: name.to_string(), register: None, offset: address.offset };
            }
            (&Base::Value(base @ Operand::Register(..)), Ok(_)) => (base, address.offset),
            _ => {
                let value = self.address_value(address);
                (self.in_register(value), 0)
            }
        };
        Memory { base: register.to_string(), register: Some(register), offset }
    }

    /// `base + count * scale`, where `count` has `width` bits and is extended by `sign`.
    pub fn add_scaled(
        &mut self,
        base: Operand,
        sign: Sign,
        width: u32,
        count: Operand,
        scale: u64,
    ) -> Operand {
        let is_short = width <= 32 && i32::try_from(scale).is_ok();
        let class = if is_short { Class::B32 } else { base.class() };
        let count = self.cast_int(sign, width, class.bits(), count);
        self.multiply_add(sign, count, Operand::immediate(class, scale), base)
    }
}
