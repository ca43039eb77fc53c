//! The TMA unit: bulk copies, with or without a tensor map.

use veriptx_ir::{Atomicity, Ordering, Scope};

use super::Device;
use super::block::Block;
use super::host::WarpHost;
use crate::cell::Cell;
use crate::finding::{Checked, Problem};
use crate::interpreter::{Access, Bytes, Host};
use crate::numeric::{self, Scalar};
use crate::program::{BulkAction, BulkCopy, Manner, Queue, Request};
use crate::register::each;
use crate::tensor_map::{self, TensorMap};

/// A swizzle moves bytes in pieces of this size.
pub(super) const CHUNK: u64 = 16;
/// More than any shared memory holds.
const MAX_TILE_BYTES: u64 = 1 << 18;

/// Where a byte of shared memory goes under a swizzle of `span` bytes: the chunks of a row change places, by the row's number.
pub(super) fn swizzled(address: u64, span: u64, first_row: u64) -> u64 {
    address ^ ((address >> 7).wrapping_sub(first_row) % (span / CHUNK).max(1)) << 4
}

/// Some bytes of a copy. `far` is `None` outside the tensor.
struct Piece {
    /// In the shared memory that is loaded, or stored from.
    near: u64,
    far: Option<u64>,
    len: u64,
}

fn tile_pieces(map: &TensorMap, corner: &[i64], shared: u64) -> Checked<Vec<Piece>> {
    let size = TensorMap::ELEMENTS[usize::from(map.element)].1;
    let bytes = map.tile.iter().fold(size, |bytes, &it| bytes * u64::from(it));
    if bytes > MAX_TILE_BYTES {
        return Err(
            Problem::OutOfBounds.fault(format!("a tile of {bytes} bytes does not fit in shared memory"))
        );
    }
    let far = |offset: u64| {
        let (mut index, strides) = (offset / size, [size].into_iter().chain(map.strides.iter().copied()));
        strides.enumerate().try_fold(map.address, |address, (axis, stride)| {
            let position = corner[axis] + (index % u64::from(map.tile[axis])) as i64;
            index /= u64::from(map.tile[axis]);
            let position = u64::try_from(position).ok().filter(|&it| it < map.shape[axis].into())?;
            Some(address.wrapping_add(position.wrapping_mul(stride)))
        })
    };
    let mut pieces = Vec::new();
    for start in (0..bytes).step_by(CHUNK as usize) {
        let is_whole = far(start).is_some() && far(start + CHUNK - size).is_some();
        let len = if is_whole { CHUNK } else { size };
        let near = |offset| swizzled(shared.wrapping_add(offset), map.swizzle.into(), 0);
        pieces.extend((start..start + CHUNK).step_by(len as usize).map(|it| Piece {
            near: near(it),
            far: far(it),
            len,
        }));
    }
    Ok(pieces)
}

/// What becomes of the bytes on their way.
#[derive(Default)]
struct Treatment {
    /// Each byte of what lies outside the tensor.
    fill: u8,
    conversion: Option<Scalar>,
    /// With the size of an element.
    reduction: Option<(u64, Scalar)>,
}

impl WarpHost<'_, '_> {
    fn transfer(
        &mut self,
        to: Access,
        from: Option<Access>,
        treatment: &Treatment,
        bytes: &mut Bytes,
    ) -> Checked {
        match from {
            Some(from) => bytes.assign(self.read(0, from)?),
            None => bytes.fill(to.len, Cell::defined(treatment.fill.into())),
        }
        let apply = |function: &Scalar, cells: &[Cell]| match cells.iter().find(|it| !it.is_defined()) {
            Some(_) => Cell::uninitialised(64),
            None => {
                function(&Vec::from_iter(cells.iter().map(|it| it.bits))).map_or(Cell::POISON, Cell::defined)
            }
        };
        if let Some(conversion) = &treatment.conversion {
            (0..8 * to.len)
                .step_by(32)
                .for_each(|bit| bytes.put(bit, 32, apply(conversion, &[bytes.view().cell(bit, 32)])));
        }
        let Some((size, combine)) = &treatment.reduction else { return self.write(0, to, bytes.view()) };
        let atomic = Some(Atomicity { ordering: Ordering::Relaxed, scope: Scope::Device });
        for offset in (0..to.len).step_by(*size as usize) {
            let manner = Manner { atomic, is_update: true, ..to.manner };
            let (access, width) = (
                Access { address: to.address.wrapping_add(offset), len: *size, manner, ..to },
                8 * *size as u32,
            );
            let operands = [self.read(0, access)?.cell(0, width), bytes.view().cell(8 * offset, width)];
            bytes.put(8 * offset, width, apply(combine, &operands));
            self.write(0, access, bytes.part(offset as usize..(offset + size) as usize))?;
        }
        Ok(())
    }
}

impl<'p> Block<'p> {
    pub fn bulk(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        action: &BulkAction,
    ) -> Checked {
        let (last, mut bytes) = (request.args.len() - 1, Bytes::default());
        match action {
            BulkAction::Copy(copy) => self.bulk_copy(device, thread, request, copy),
            &BulkAction::Store { bytes: size } => {
                let len = (size * (last - 1)) as u64;
                bytes.fill(len, Cell::default());
                (1..last).for_each(|it| {
                    bytes.put((8 * size * (it - 1)) as u64, 8 * size as u32, self.arg(thread, request, it))
                });
                let (to, barrier) = (
                    self.access(thread, request, 0, len, size as u64)?,
                    self.access(thread, request, last, 8, 8)?.address,
                );
                self.signal(device, thread, barrier, len, |host| host.write(0, to, bytes.view()))
            }
            BulkAction::Replace { field } => {
                let ordinal = if last == 2 { self.number(thread, request, 1, "the ordinal")? } else { 0 };
                let span = tensor_map::field(field, ordinal).ok_or_else(|| {
                    Problem::Undefined.fault(format!("a tensor map has no `{field}` {ordinal}"))
                })?;
                let map = self.access(thread, request, 0, span.len() as u64, 1)?;
                bytes.fill(map.len, Cell::default());
                bytes.put(0, 8 * map.len as u32, self.arg(thread, request, last));
                let access = Access { address: map.address.wrapping_add(span.start as u64), ..map };
                self.host(device, thread).write(0, access, bytes.view())
            }
        }
    }

    /// `tensormap.cp_fenceproxy`, which one lane does for its warp.
    pub fn copy_tensor_map(&mut self, device: &mut Device<'p>, thread: u16, request: &Request) -> Checked {
        let [to, from] = [0, 1].map(|index| self.access(thread, request, index, TensorMap::BYTES as u64, 64));
        self.host(device, thread).transfer(to?, Some(from?), &Treatment::default(), &mut Bytes::default())
    }

    /// Has the agent of the `mbarrier` at `barrier` move `len` bytes, and counts them there.
    fn signal(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        barrier: u64,
        len: u64,
        work: impl FnOnce(&mut WarpHost<'_, 'p>) -> Checked,
    ) -> Checked {
        let agent = self.mbarrier(device, barrier)?.agent;
        let ((), done) = self.delegate(device, (thread, agent), None, work)?;
        self.complete_bytes(device, barrier, len, &done)
    }

    fn bulk_copy(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        copy: &BulkCopy,
    ) -> Checked {
        let end = 2 + copy.rank.unwrap_or(1);
        let (near, far) = match copy.rank {
            _ if copy.signals => (0, 1),
            rank => (1 + rank.unwrap_or(0), 0),
        };
        let (near, far, far_index) =
            (self.access(thread, request, near, 0, 1)?, self.access(thread, request, far, 0, 1)?, far);
        let aligned = |address: u64, align: u64, what: &str| match address.is_multiple_of(align) {
            true => Ok(()),
            false => {
                Err(Problem::Misaligned.fault(format!("{what} of a bulk copy is not a multiple of {align}")))
            }
        };
        aligned(near.address, if copy.rank.is_some() { 128 } else { CHUNK }, "the shared address")?;
        let (mut treatment, mut ty) =
            (Treatment::default(), copy.reduction.as_ref().and_then(|it| it.1.as_deref()));
        let pieces = if let Some(rank) = copy.rank {
            let map =
                Access { len: TensorMap::BYTES as u64, manner: Manner { align: 64, ..far.manner }, ..far };
            let map =
                TensorMap::decode(self.host(device, thread).read(0, map)?.data).and_then(|map| {
                    match map.shape.len() {
                        len if len == rank => Ok(map),
                        len => Err(format!("it has {len} dimensions, not {rank}")),
                    }
                });
            let map =
                map.map_err(|why| Problem::Undefined.fault(format!("the tensor map cannot be used: {why}")))?;
            let coordinate = |axis| {
                Ok((self.number(thread, request, far_index + 1 + axis, "a coordinate")? as i32).into())
            };
            let corner = (0..rank).map(coordinate).collect::<Checked<Vec<i64>>>()?;
            let (name, size) = TensorMap::ELEMENTS[usize::from(map.element)];
            aligned((corner[0] as u64).wrapping_mul(size), CHUNK, "in bytes, the first coordinate")?;
            (treatment.fill, ty) = (if map.fills_with_nan { u8::MAX } else { 0 }, Some(name));
            if name == "tf32" && copy.signals {
                treatment.conversion =
                    numeric::primitive("cvt.rn.tf32.f32", 1, 1).and_then(|mut it| it.pop());
            }
            tile_pieces(&map, &corner, near.address)?
        } else {
            let len = self.number(thread, request, 2, "the size")?;
            aligned(far.address, CHUNK, "an address").and(aligned(len, CHUNK, "the size"))?;
            vec![Piece { near: near.address, far: Some(far.address), len }]
        };
        if let Some((op, _)) = &copy.reduction {
            let reduction = ty.and_then(|ty| numeric::reduction(op, ty));
            treatment.reduction =
                Some(reduction.ok_or_else(|| {
                    Problem::Undefined.fault(format!("`{op}` does not take these elements"))
                })?);
        }

        let at = |address, len| Access { address, len, ..near };
        let mut bytes = Bytes::default();
        if !copy.signals {
            let store = |host: &mut WarpHost<'_, 'p>| {
                let mut inside =
                    pieces.iter().filter_map(|it| Some((at(it.far?, it.len), at(it.near, it.len))));
                inside.try_for_each(|(to, from)| host.transfer(to, Some(from), &treatment, &mut bytes))
            };
            let ((), done) = self.delegate(device, (thread, Queue::Bulk as u16), None, store)?;
            self.enqueue(thread, Queue::Bulk, done);
            return Ok(());
        }
        let (barrier, shape) = (self.access(thread, request, end, 8, 8)?.address, device.plan.shape);
        let mask = if copy.multicasts {
            self.number(thread, request, end + 1, "the mask of blocks")? as u16
        } else {
            1
        };
        for rank in each(mask.into()) {
            let there = |address| match copy.multicasts {
                true => shape.in_peer(address, rank as u64),
                false => Some(address),
            };
            let there = |address| {
                there(address)
                    .ok_or_else(|| Problem::OutOfBounds.fault(format!("the cluster has no block {rank}")))
            };
            self.signal(device, thread, there(barrier)?, pieces.iter().map(|it| it.len).sum(), |host| {
                pieces.iter().try_for_each(|it| {
                    host.transfer(
                        at(there(it.near)?, it.len),
                        it.far.map(|far| at(far, it.len)),
                        &treatment,
                        &mut bytes,
                    )
                })
            })?;
        }
        Ok(())
    }
}
