//! The contents of NumPy's `.npy` files.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::element::Element;

/// The bytes of the array in a file, if it holds `element`s and takes no more than `room`.
pub(super) fn read(path: &Path, element: Element, room: usize) -> Result<Vec<u8>, String> {
    let mut file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
    let mut start = Vec::new();
    file.by_ref().take(32).read_to_end(&mut start).map_err(|error| error.to_string())?;
    // NumPy saves `e5m2` as a float of one byte, which no reader takes, its own included.
    if let Some(at) = start.windows(5).position(|it| it == b"'<f1'") {
        start[at..at + 5].copy_from_slice(b"'|V1'");
    }
    let mut file = start.as_slice().chain(file);
    let header = NpyHeader::from_reader(&mut file).map_err(|error| format!("it is no .npy file: {error}"))?;
    let fits = match header.dtype() {
        DType::Plain(ty) if ty.num_bytes() == Some(element.size()) && ty.endianness() != Endianness::Big => {
            match (element, ty.type_char()) {
                (Element::Int { signed, .. }, TypeChar::Int) => signed,
                (Element::Int { signed, .. }, TypeChar::Uint | TypeChar::Bool) => !signed,
                // NumPy saves a type that it does not know as bytes.
                (_, TypeChar::RawData) => element.is_foreign_to_numpy(),
                (Element::Float(_), TypeChar::Float) => !element.is_foreign_to_numpy(),
                _ => false,
            }
        }
        _ => false,
    };
    if !fits {
        return Err(format!("its elements are {}, which is not the buffer's type", header.dtype().descr()));
    }
    if header.order() == Order::Fortran && header.shape().iter().filter(|&&it| it > 1).count() > 1 {
        return Err("it is in Fortran's order; save `numpy.ascontiguousarray` of it".into());
    }
    let len = header.shape().iter().fold(element.size() as u64, |all, &it| all.saturating_mul(it));
    if len > room as u64 {
        return Err(super::TOO_LARGE.into());
    }
    let mut bytes = Vec::new();
    file.take(len).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 == len { Ok(bytes) } else { Err("it is cut short".into()) }
}
