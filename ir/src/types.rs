//! Types. Pointers are opaque, so no type contains itself and each is a finite tree.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::Symbol;
use crate::keyword::keyword_enum;

/// An NVPTX address space, numbered as LLVM numbers them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddrSpace(pub u32);

impl AddrSpace {
    pub const GENERIC: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    pub const SHARED: Self = Self(3);
    pub const CONSTANT: Self = Self(4);
    pub const LOCAL: Self = Self(5);
    pub const CLUSTER_SHARED: Self = Self(7);
    pub const PARAM: Self = Self(101);

    /// Whether this is one of the four spaces that share no byte with each other.
    pub fn is_exclusive(self) -> bool {
        matches!(self, Self::GLOBAL | Self::SHARED | Self::CONSTANT | Self::LOCAL)
    }

    pub fn may_overlap(self, other: Self) -> bool {
        let home = |space| if space == Self::CLUSTER_SHARED { Self::SHARED } else { space };
        let (ours, theirs) = (home(self), home(other));
        ours == theirs || !ours.is_exclusive() || !theirs.is_exclusive()
    }
}

keyword_enum! {
    pub enum FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Single = "float",
        Double = "double",
        X86Extended = "x86_fp80",
        Quad = "fp128",
        PpcDoubleDouble = "ppc_fp128",
    }
}

impl FloatKind {
    pub fn width(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::X86Extended => 80,
            Self::Quad | Self::PpcDoubleDouble => 128,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(FloatKind),
    Ptr(AddrSpace),
    Vector(Arc<Sequence>),
    Array(Arc<Sequence>),
    Struct(Arc<StructType>),
    Metadata,
}

/// The shape of a vector or an array.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub len: u64,
    pub element: Type,
}

#[derive(Debug, PartialEq, Eq)]
pub struct StructType {
    /// `None` for a literal struct.
    pub name: Option<Symbol>,
    pub fields: Vec<Type>,
    pub packed: bool,
    /// Declared `type opaque`: it has no fields and no size.
    pub opaque: bool,
}

/// A name stands for its fields, so hashing a type takes no longer than reading it.
impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.name {
            Some(name) => name.hash(state),
            None => (&self.fields, self.packed).hash(state),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

impl Type {
    /// Whether an operand may have it.
    pub fn is_value(&self) -> bool {
        match self {
            Self::Void | Self::Metadata | Self::Int(0) => false,
            Self::Vector(vector) => vector.len > 0 && vector.element.is_scalar(),
            _ => true,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Int(1..) | Self::Float(_) | Self::Ptr(_))
    }

    pub const BOOL: Self = Self::Int(1);
    pub const I8: Self = Self::Int(8);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);
    pub const F32: Self = Self::Float(FloatKind::Single);
    pub const F64: Self = Self::Float(FloatKind::Double);
    pub const PTR: Self = Self::Ptr(AddrSpace::GENERIC);

    pub fn vector(len: u64, element: Type) -> Self {
        Self::Vector(Arc::new(Sequence { len, element }))
    }

    pub fn array(len: u64, element: Type) -> Self {
        Self::Array(Arc::new(Sequence { len, element }))
    }

    /// An unpacked literal struct.
    pub fn tuple(fields: Vec<Type>) -> Self {
        Self::Struct(Arc::new(StructType { name: None, fields, packed: false, opaque: false }))
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(&self) -> &Type {
        match self {
            Self::Vector(vector) => &vector.element,
            _ => self,
        }
    }

    pub fn vector_len(&self) -> Option<u64> {
        match self {
            Self::Vector(vector) => Some(vector.len),
            _ => None,
        }
    }

    /// `scalar`, or a vector of it if this is a vector.
    pub fn with_scalar(&self, scalar: Type) -> Type {
        match self.vector_len() {
            Some(len) => Self::vector(len, scalar),
            None => scalar,
        }
    }

    /// The width of an integer, or of each integer in a vector.
    pub fn int_width(&self) -> Option<u32> {
        match self.scalar() {
            Self::Int(width) => Some(*width),
            _ => None,
        }
    }

    /// The kind of a float, or of each float in a vector.
    pub fn float_kind(&self) -> Option<FloatKind> {
        match self.scalar() {
            Self::Float(kind) => Some(*kind),
            _ => None,
        }
    }

    /// The address space of a pointer, or of each pointer in a vector.
    pub fn address_space(&self) -> Option<AddrSpace> {
        match self.scalar() {
            Self::Ptr(space) => Some(*space),
            _ => None,
        }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Struct(_))
    }

    /// Whether any lane is a pointer.
    pub fn holds_pointer(&self) -> bool {
        match self {
            Self::Ptr(_) => true,
            Self::Vector(sequence) | Self::Array(sequence) => sequence.element.holds_pointer(),
            Self::Struct(record) => record.fields.iter().any(Self::holds_pointer),
            _ => false,
        }
    }

    /// Whether values of this type can stand in memory.
    pub fn is_sized(&self) -> bool {
        match self {
            Self::Void | Self::Metadata => false,
            Self::Int(_) | Self::Float(_) | Self::Ptr(_) | Self::Vector(_) => true,
            Self::Array(array) => array.element.is_sized(),
            Self::Struct(record) => !record.opaque && record.fields.iter().all(Self::is_sized),
        }
    }

    /// The number of fields or elements.
    pub fn member_count(&self) -> u64 {
        match self {
            Self::Vector(sequence) | Self::Array(sequence) => sequence.len,
            Self::Struct(record) => record.fields.len() as u64,
            _ => 0,
        }
    }

    /// The field or element at `index`.
    pub fn member(&self, index: u64) -> Option<&Type> {
        match self {
            Self::Vector(sequence) | Self::Array(sequence) => {
                (index < sequence.len).then_some(&sequence.element)
            }
            Self::Struct(record) => record.fields.get(usize::try_from(index).ok()?),
            _ => None,
        }
    }

    /// The number of scalars in a value of this type, which are its *lanes*. Saturates.
    pub fn lane_count(&self) -> u64 {
        match self {
            Self::Void | Self::Metadata => 0,
            Self::Int(_) | Self::Float(_) | Self::Ptr(_) => 1,
            Self::Vector(sequence) | Self::Array(sequence) => {
                sequence.len.saturating_mul(sequence.element.lane_count())
            }
            Self::Struct(record) => record.fields.iter().map(Self::lane_count).fold(0, u64::saturating_add),
        }
    }

    /// The type of each lane. The caller bounds [`Self::lane_count`] first.
    pub fn lane_types(&self) -> Vec<Type> {
        match self {
            _ if self.lane_count() == 0 => Vec::new(),
            Self::Int(_) | Self::Float(_) | Self::Ptr(_) => vec![self.clone()],
            _ => (0..self.member_count()).filter_map(|i| self.member(i)).flat_map(Self::lane_types).collect(),
        }
    }

    /// The lanes of the member that a well-formed `path` leads to.
    pub fn member_lanes(&self, path: &[u32]) -> std::ops::Range<usize> {
        self.member_at(path)
            .map_or(0..0, |(member, first)| first as usize..(first + member.lane_count()) as usize)
    }

    /// The member that `extractvalue` reaches by `path`, and the number of its first lane.
    pub fn member_at(&self, path: &[u32]) -> Option<(&Type, u64)> {
        path.iter().try_fold((self, 0u64), |(ty, first), &index| {
            let member = ty.member(index.into())?;
            let before = match ty {
                Self::Struct(record) => {
                    record.fields[..index as usize].iter().map(Self::lane_count).fold(0, u64::saturating_add)
                }
                _ => member.lane_count().saturating_mul(index.into()),
            };
            Some((member, first.saturating_add(before)))
        })
    }
}
