//! Tensor maps, which tell the TMA unit what to copy. NVIDIA does not publish their layout, so this one is our own.

use std::ops::Range;

/// What `cuTensorMapEncodeTiled` is given. Each list starts at the dimension whose elements are adjacent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TensorMap {
    pub address: u64,
    /// An index into [`TensorMap::ELEMENTS`].
    pub element: u8,
    pub shape: Vec<u32>,
    /// In bytes, from the second dimension on.
    pub strides: Vec<u64>,
    /// The size of what one instruction copies.
    pub tile: Vec<u32>,
    /// 0, 32, 64 or 128 bytes.
    pub swizzle: u32,
    /// Whether what lies outside the tensor is read as NaN, and not as zero.
    pub fills_with_nan: bool,
}

/// The fields, as `tensormap.replace` names them: the first byte of each, its size, and how many there are.
const FIELDS: [(&str, usize, usize, usize); 11] = [
    ("global_address", 0, 8, 1),
    ("global_stride", 8, 8, 5),
    ("global_dim", 48, 4, 5),
    ("box_dim", 68, 4, 5),
    ("element_stride", 88, 4, 5),
    ("rank", 108, 1, 1),
    ("elemtype", 109, 1, 1),
    ("interleave_layout", 110, 1, 1),
    ("swizzle_mode", 111, 1, 1),
    ("swizzle_atomicity", 112, 1, 1),
    ("fill_mode", 113, 1, 1),
];
const SWIZZLES: [u32; 4] = [0, 32, 64, 128];

/// The bytes of a field, if there is such a one.
pub(crate) fn field(name: &str, ordinal: u64) -> Option<Range<usize>> {
    let &(_, first, size, _) = FIELDS.iter().find(|it| it.0 == name && ordinal < it.3 as u64)?;
    Some(first + size * ordinal as usize..first + size * (ordinal as usize + 1))
}

impl TensorMap {
    pub const BYTES: usize = 128;
    /// The types and their sizes, numbered as in `tensormap.replace`. The second `f32` and `tf32` are those that flush.
    pub const ELEMENTS: [(&str, u64); 13] = [
        ("u8", 1),
        ("u16", 2),
        ("u32", 4),
        ("s32", 4),
        ("u64", 8),
        ("s64", 8),
        ("f16", 2),
        ("f32", 4),
        ("f32", 4),
        ("f64", 8),
        ("bf16", 2),
        ("tf32", 4),
        ("tf32", 4),
    ];

    /// The bytes to pass to a kernel, or why the driver would refuse the map.
    pub fn encode(&self) -> Result<[u8; Self::BYTES], String> {
        self.check()?;
        let mut bytes = [0; Self::BYTES];
        let mut put = |name, values: &mut dyn Iterator<Item = u64>| {
            for (span, value) in (0..).map_while(|ordinal| field(name, ordinal)).zip(values) {
                bytes[span.clone()].copy_from_slice(&value.to_le_bytes()[..span.len()]);
            }
        };
        put("global_stride", &mut self.strides.iter().copied());
        put("global_dim", &mut self.shape.iter().map(|&it| it.into()));
        put("box_dim", &mut self.tile.iter().map(|&it| it.into()));
        put("element_stride", &mut std::iter::repeat(1));
        for (name, value) in [
            ("global_address", self.address),
            ("rank", self.shape.len() as u64 - 1),
            ("elemtype", self.element.into()),
            ("swizzle_mode", SWIZZLES.partition_point(|&it| it < self.swizzle) as u64),
            ("fill_mode", self.fills_with_nan.into()),
        ] {
            put(name, &mut std::iter::once(value));
        }
        Ok(bytes)
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let get = |name, ordinal| {
            let bytes = field(name, ordinal).and_then(|span| bytes.get(span)).unwrap_or_default();
            bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte))
        };
        let rank = get("rank", 0) + 1;
        let sizes = |name| Vec::from_iter((0..rank).map(|ordinal| get(name, ordinal) as u32));
        let map = Self {
            address: get("global_address", 0),
            element: get("elemtype", 0) as u8,
            shape: sizes("global_dim"),
            strides: (0..rank - 1).map(|ordinal| get("global_stride", ordinal)).collect(),
            tile: sizes("box_dim"),
            swizzle: SWIZZLES.get(get("swizzle_mode", 0) as usize).copied().unwrap_or(u32::MAX),
            fills_with_nan: get("fill_mode", 0) != 0,
        };
        map.check()?;
        let is_plain = get("interleave_layout", 0) == 0
            && get("swizzle_atomicity", 0) == 0
            && sizes("element_stride").iter().all(|&it| it == 1);
        is_plain
            .then_some(map)
            .ok_or_else(|| "it is interleaved or skips elements, which cannot be run".into())
    }

    fn check(&self) -> Result<(), String> {
        let rank = self.shape.len();
        let &(_, size) =
            Self::ELEMENTS.get(usize::from(self.element)).ok_or("its type of element is not known")?;
        let row = u64::from(self.tile.first().copied().unwrap_or(0)) * size;
        let problem = match () {
            () if !(1..=5).contains(&rank) || self.tile.len() != rank || self.strides.len() + 1 != rank => {
                "it needs 1 to 5 dimensions, with a tile size for each and a stride for all but the first"
            }
            () if !self.tile.iter().all(|it| (1..=256).contains(it)) => {
                "a tile is 1 to 256 elements each way"
            }
            () if [self.address, row].iter().chain(&self.strides).any(|it| it % 16 != 0) => {
                "its address, its strides and the rows of its tile must be multiples of 16 bytes"
            }
            () if !SWIZZLES.contains(&self.swizzle) => "a swizzle is 0, 32, 64 or 128 bytes",
            () if self.swizzle != 0 && row != self.swizzle.into() => {
                "a row of its tile is not as long as its swizzle"
            }
            () => return Ok(()),
        };
        Err(problem.into())
    }
}
