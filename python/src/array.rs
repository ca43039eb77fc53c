//! The arrays of NumPy and of DLPack, as memory.

#![allow(unsafe_code)]

use std::ops::Range;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// An array in the CPU's memory.
#[pyclass(frozen, module = "veriptx")]
pub struct Array {
    #[pyo3(get)]
    pub address: usize,
    #[pyo3(get)]
    shape: Vec<usize>,
    /// In bytes.
    #[pyo3(get)]
    strides: Vec<isize>,
    /// As NumPy and ml_dtypes name it.
    #[pyo3(get)]
    dtype: String,
    #[pyo3(get)]
    itemsize: usize,
    pub is_writable: bool,
    /// Keeps the memory alive.
    _owner: Py<PyAny>,
}

/// The start of DLPack's `DLManagedTensor`.
#[repr(C)]
struct DlTensor {
    data: usize,
    device: [i32; 2],
    ndim: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

/// The devices whose memory the CPU can reach: its own, and CUDA's pinned memory.
const HOST_DEVICES: [i32; 2] = [1, 3];

fn packed_strides(shape: &[usize], itemsize: usize) -> Vec<isize> {
    (1..=shape.len())
        .map(|axis| shape[axis..].iter().fold(itemsize, |all, &it| all.wrapping_mul(it)) as isize)
        .collect()
}

#[pymethods]
impl Array {
    #[new]
    pub fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if object.hasattr("__array_interface__")? {
            Self::of_numpy(object)
        } else if object.hasattr("__dlpack__")? {
            // PyTorch exports no tensor that records its gradient.
            let plain =
                if object.hasattr("detach")? { object.call_method0("detach")? } else { object.clone() };
            Self::of_dlpack(plain.call_method0("__dlpack__")?.cast_into()?)
        } else {
            Err(PyTypeError::new_err(format!("a `{}` is no array", object.get_type().name()?)))
        }
    }
}

impl Array {
    fn of_numpy(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (interface, dtype) = (object.getattr("__array_interface__")?, object.getattr("dtype")?);
        if dtype.getattr("hasobject")?.is_truthy()? || !dtype.getattr("isnative")?.is_truthy()? {
            return Err(PyTypeError::new_err(format!("a GPU cannot read elements of type `{dtype}`")));
        }
        let (address, is_read_only): (usize, bool) = interface.get_item("data")?.extract()?;
        let (shape, itemsize): (Vec<usize>, _) =
            (interface.get_item("shape")?.extract()?, dtype.getattr("itemsize")?.extract()?);
        let strides: Option<Vec<isize>> = interface.call_method1("get", ("strides",))?.extract()?;
        Ok(Self {
            address,
            strides: strides.unwrap_or_else(|| packed_strides(&shape, itemsize)),
            shape,
            dtype: dtype.getattr("name")?.extract()?,
            itemsize,
            is_writable: !is_read_only,
            _owner: (object, interface).into_pyobject(object.py())?.into_any().unbind(),
        })
    }

    fn of_dlpack(capsule: Bound<'_, PyCapsule>) -> PyResult<Self> {
        // SAFETY: a capsule of this name holds a `DLManagedTensor`, until it is freed.
        let tensor = unsafe { capsule.pointer_checked(Some(c"dltensor"))?.cast::<DlTensor>().as_ref() };
        if !HOST_DEVICES.contains(&tensor.device[0]) {
            return Err(PyValueError::new_err("the tensor is not in the CPU's memory"));
        }
        let dtype = match (tensor.code, tensor.bits, tensor.lanes) {
            (code @ (0..=2 | 4 | 5), bits @ (8 | 16 | 32 | 64 | 128), 1) => {
                format!("{}{bits}", ["int", "uint", "float", "", "bfloat", "complex"][usize::from(code)])
            }
            (6, 8, 1) => "bool".into(),
            (10, 8, 1) => "float8_e4m3fn".into(),
            (12, 8, 1) => "float8_e5m2".into(),
            (code, bits, _) => {
                return Err(PyTypeError::new_err(format!(
                    "DLPack's type {code}, of {bits} bits, is not known"
                )));
            }
        };
        let itemsize = usize::from(tensor.bits / 8);
        // SAFETY: each list that is there has `ndim` numbers.
        let list =
            |start: *const i64| (0..tensor.ndim).map(move |axis| unsafe { *start.offset(axis as isize) });
        let shape: Vec<usize> = list(tensor.shape).map(|it| it as usize).collect();
        let strides = match tensor.strides.is_null() {
            true => packed_strides(&shape, itemsize),
            false => list(tensor.strides).map(|it| (it as isize).wrapping_mul(itemsize as isize)).collect(),
        };
        let address = tensor.data + tensor.byte_offset as usize;
        Ok(Self {
            address,
            shape,
            strides,
            dtype,
            itemsize,
            is_writable: true,
            _owner: capsule.into_any().unbind(),
        })
    }

    /// From its lowest byte to its highest.
    fn span(&self) -> Range<usize> {
        if self.shape.contains(&0) {
            return self.address..self.address;
        }
        let reaches = self
            .shape
            .iter()
            .zip(&self.strides)
            .map(|(&len, &stride)| stride.saturating_mul(len as isize - 1));
        let (below, above) = reaches.fold((0isize, 0isize), |(below, above), it| {
            (below.saturating_add(it.min(0)), above.saturating_add(it.max(0)))
        });
        self.address.saturating_add_signed(below)
            ..self.address.saturating_add_signed(above).saturating_add(self.itemsize)
    }
}

/// The memory of some arrays that overlap, which a kernel must see as one.
pub struct Extent<'a> {
    span: Range<usize>,
    /// Each with its index among all.
    pub arrays: Vec<(usize, &'a Array)>,
}

impl<'a> Extent<'a> {
    pub fn of(arrays: impl Iterator<Item = (usize, &'a Array)>) -> Vec<Self> {
        let (mut arrays, mut extents) = (Vec::from_iter(arrays), Vec::<Self>::new());
        arrays.sort_by_key(|it| (it.1.span().start, it.1.span().end));
        for (index, array) in arrays {
            match extents.last_mut().filter(|last| array.span().start < last.span.end) {
                Some(last) => {
                    last.span.end = last.span.end.max(array.span().end);
                    last.arrays.push((index, array));
                }
                None => extents.push(Self { span: array.span(), arrays: vec![(index, array)] }),
            }
        }
        // The kernel's addresses must not depend on where the host has put them.
        extents.iter_mut().for_each(|it| it.arrays.sort_by_key(|it| it.0));
        extents.sort_by_key(|it| it.arrays[0].0);
        extents
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn is_writable(&self) -> bool {
        self.arrays.iter().any(|it| it.1.is_writable)
    }

    pub fn read(&self, _: Python<'_>) -> Vec<u8> {
        if self.span.is_empty() {
            return Vec::new();
        }
        // SAFETY: the arrays are alive, and together they cover the span.
        unsafe { std::slice::from_raw_parts(self.span.start as *const u8, self.span.len()) }.to_vec()
    }

    /// Writes only what has changed, since the gaps of a strided array belong to someone else.
    pub fn write(&self, _: Python<'_>, old: &[u8], new: &[u8]) {
        if old == new || !self.is_writable() {
            return;
        }
        for ((address, old), &new) in self.span().zip(old).zip(new) {
            if *old != new {
                // SAFETY: as in `read`, and the memory may be written.
                unsafe { (address as *mut u8).write(new) };
            }
        }
    }
}
