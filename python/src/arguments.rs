//! From Python's values to the bytes of a kernel's parameters.

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat};
use veriptx_exec::{Buffer, FloatFormat, Launch};
use veriptx_ir::Type;

use crate::array::{Array, Extent};

/// The most that the executor's global memory holds.
const MAX_BYTES: usize = 4 << 30;
/// A host's allocation is aligned to this at least, so an array that is less so is a slice.
const HOST_ALIGN: usize = 16;

/// What the TMA unit needs to copy tiles of an array. The last dimension is the one whose elements are adjacent.
#[pyclass(frozen, module = "veriptx")]
pub struct TensorMap {
    array: Py<Array>,
    map: veriptx_exec::TensorMap,
}

#[pymethods]
impl TensorMap {
    #[new]
    #[pyo3(signature = (array, tile, *, swizzle=0, shape=None, strides=None, element=None, fill_with_nan=false))]
    fn new(
        array: &Bound<'_, PyAny>,
        tile: Vec<u32>,
        swizzle: u32,
        shape: Option<Vec<u32>>,
        strides: Option<Vec<u64>>,
        element: Option<&str>,
        fill_with_nan: bool,
    ) -> PyResult<Self> {
        let array = Bound::new(array.py(), Array::new(array)?)?;
        let (itemsize, dtype): (u64, String) =
            (array.getattr("itemsize")?.extract()?, array.getattr("dtype")?.extract()?);
        let shape = shape.map_or_else(|| array.getattr("shape")?.extract(), Ok)?;
        let mut strides: Vec<u64> = strides.map_or_else(|| array.getattr("strides")?.extract(), Ok)?;
        if strides.pop() != Some(itemsize) {
            return Err(PyValueError::new_err("the elements of the last dimension must be adjacent"));
        }
        let short =
            dtype.replace("bfloat", "bf").replace("float", "f").replace("uint", "u").replace("int", "s");
        let number =
            |name: &str| veriptx_exec::TensorMap::ELEMENTS.iter().position(|&it| it == (name, itemsize));
        let element =
            element.map_or_else(|| number(&short).or_else(|| number(&format!("u{}", 8 * itemsize))), number);
        let element =
            element.ok_or_else(|| PyValueError::new_err("a tensor map has no such type of element"))? as u8;
        let [shape, tile] = [shape, tile].map(|it| it.into_iter().rev().collect());
        strides.reverse();
        let map = veriptx_exec::TensorMap {
            address: 0,
            element,
            shape,
            strides,
            tile,
            swizzle,
            fills_with_nan: fill_with_nan,
        };
        map.encode().map_err(|why| PyValueError::new_err(format!("the tensor map cannot be used: {why}")))?;
        Ok(Self { array: array.unbind(), map })
    }
}

pub enum Argument<'py> {
    Bytes(Vec<u8>),
    Pointer(Bound<'py, Array>),
    Map(Bound<'py, TensorMap>),
}

impl<'py> Argument<'py> {
    /// `ty` is that of the parameter. PTX may declare a float as bits, which makes it `is_untyped`.
    pub fn new(value: &Bound<'py, PyAny>, ty: &Type, bytes: usize, is_untyped: bool) -> PyResult<Self> {
        let word = |bits: i128| Self::Bytes(bits.to_le_bytes().into_iter().take(bytes).collect());
        let format = FloatFormat::of(ty);
        if let Ok(map) = value.cast::<TensorMap>() {
            Ok(Self::Map(map.clone()))
        } else if let Ok(bytes) = value.cast::<PyBytes>() {
            Ok(Self::Bytes(bytes.as_bytes().into()))
        } else if value.is_none() {
            Ok(Self::Bytes(vec![0; 8]))
        } else if value.is_instance_of::<PyFloat>() || (format.is_some() && !value.hasattr("shape")?) {
            let by_size = [FloatFormat::Half, FloatFormat::Single, FloatFormat::Double];
            let format =
                format.or(by_size.into_iter().find(|it| is_untyped && it.width() as usize == 8 * bytes));
            let format = format.ok_or_else(|| PyTypeError::new_err(format!("a float is no `{ty}`")))?;
            Ok(word(format.encode(value.extract()?).into()))
        } else if value.is_instance_of::<pyo3::types::PyInt>() {
            let (number, width): (i128, _) = (value.extract()?, ty.int_width().unwrap_or(8 * bytes as u32));
            match width >= 127 || (-1 << (width.max(1) - 1)..1 << width).contains(&number) {
                true => Ok(word(number)),
                false => Err(PyOverflowError::new_err(format!("{number} does not fit in {width} bits"))),
            }
        } else if matches!(ty, Type::Ptr(_) | Type::Int(64)) {
            Ok(Self::Pointer(Bound::new(value.py(), Array::new(value)?)?))
        } else {
            Err(PyTypeError::new_err(format!("a `{}` is no `{ty}`", value.get_type().name()?)))
        }
    }

    fn array(&self) -> Option<&Array> {
        match self {
            Self::Bytes(_) => None,
            Self::Pointer(array) => Some(array.get()),
            Self::Map(map) => Some(map.get().array.get()),
        }
    }
}

/// Gives `launch` its arguments and a copy of their memory, one buffer for each of the extents.
pub fn pass<'a>(
    py: Python<'_>,
    launch: &mut Launch,
    arguments: &'a [(String, Argument<'_>)],
) -> PyResult<Vec<Extent<'a>>> {
    let extents =
        Extent::of(arguments.iter().enumerate().filter_map(|(index, it)| Some((index, it.1.array()?))));
    if extents.iter().fold(0, |all: usize, it| all.saturating_add(it.span().len())) > MAX_BYTES {
        return Err(PyValueError::new_err("the arrays take more than 4 GiB"));
    }
    let mut addresses = vec![0; arguments.len()];
    for extent in &extents {
        let (name, start) = (arguments[extent.arrays[0].0].0.clone(), extent.span().start);
        let misalignment = (start % HOST_ALIGN) as u8;
        let base = launch.place(Buffer {
            name,
            bytes: extent.read(py),
            misalignment,
            is_writable: extent.is_writable(),
        });
        extent
            .arrays
            .iter()
            .for_each(|&(index, array)| addresses[index] = base + (array.address - start) as u64);
    }
    for ((name, argument), address) in arguments.iter().zip(addresses) {
        let bytes = match argument {
            Argument::Bytes(bytes) => bytes.clone(),
            Argument::Pointer(_) => address.to_le_bytes().into(),
            Argument::Map(map) => {
                let bytes = veriptx_exec::TensorMap { address, ..map.get().map.clone() }.encode();
                bytes.map_err(|why| PyValueError::new_err(format!("`{name}` cannot be used: {why}")))?.into()
            }
        };
        launch.arguments.push(veriptx_exec::Argument { name: name.clone(), bytes, is_buffer: false });
    }
    Ok(extents)
}
