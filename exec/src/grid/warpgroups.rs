//! `wgmma`: four warps multiply matrices that are in shared memory.

use super::Device;
use super::block::{Blamed, Block};
use super::bulk::{CHUNK, swizzled};
use super::clock::Meeting;
use super::host::WarpHost;
use crate::cell::Cell;
use crate::finding::{Checked, Problem};
use crate::interpreter::{Access, Host};
use crate::numeric::{Tile, WarpgroupProduct};
use crate::program::{Queue, Request};

impl WarpHost<'_, '_> {
    /// The elements of the matrix that `descriptor` describes, in lines along K. The layouts are the manual's canonical ones.
    fn read_tile(
        &mut self,
        like: Access,
        descriptor: u64,
        tile: Tile,
        is_transposed: bool,
    ) -> Checked<Vec<Cell>> {
        let [start, leading, stride] = [0, 16, 32].map(|shift| (descriptor >> shift & 0x3fff) * CHUNK);
        let (span, first_row) = ([CHUNK, 128, 64, 32][(descriptor >> 62) as usize], descriptor >> 49 & 7);
        let start = self.shared_at(start).ok_or_else(|| {
            Problem::OutOfBounds
                .fault(format!("the descriptor {descriptor:#018x} points to no shared memory"))
        })?;
        let (per_chunk, chunks_across) = (128 / tile.width as usize, span / CHUNK);
        // A row of the layout runs along K, unless it is transposed.
        let (rows, len) = if is_transposed { (tile.k, tile.lines) } else { (tile.lines, tile.k) };
        let mut cells = vec![Cell::default(); rows * len];
        for (row, chunk) in
            (0..rows as u64).flat_map(|row| (0..(len / per_chunk) as u64).map(move |it| (row, it)))
        {
            let (down, across) = match (is_transposed, span == CHUNK) {
                (true, true) => (leading, stride),
                (false, false) => (stride, span),
                _ => (stride, leading),
            };
            let offset = row % 8 * span
                + row / 8 * down
                + chunk % chunks_across * CHUNK
                + chunk / chunks_across * across;
            let bytes =
                self.read(0, Access { address: swizzled(start + offset, span, first_row), ..like })?;
            for index in 0..per_chunk {
                let (row, along) = (row as usize, chunk as usize * per_chunk + index);
                cells[if is_transposed { along * tile.k + row } else { row * tile.k + along }] =
                    bytes.cell(index as u64 * u64::from(tile.width), tile.width);
            }
        }
        Ok(cells)
    }
}

impl<'p> Block<'p> {
    /// Performs the `wgmma` that the warp at `first` has come to, once the rest of its group have too.
    pub fn gather_warpgroup(
        &mut self,
        device: &mut Device<'p>,
        first: u16,
        request: &Request,
        product: &WarpgroupProduct,
    ) -> Result<(), Blamed> {
        let leader = first / 128 * 128;
        let Some(group) = self.members.get(usize::from(leader)..usize::from(leader) + 128) else {
            let fault = Problem::DivergentBarrier.fault("`wgmma` needs the 128 threads of a warpgroup");
            return Err(self.blame(device, first, fault));
        };
        if group.iter().all(|it| it.waits_at.is_some_and(|other| std::ptr::eq(other, request))) {
            self.multiply(device, leader, request, product)
                .map_err(|fault| self.blame(device, leader, fault))?;
        }
        Ok(())
    }

    fn multiply(
        &mut self,
        device: &mut Device<'p>,
        leader: u16,
        request: &Request,
        product: &WarpgroupProduct,
    ) -> Checked {
        let (threads, mut meeting) = (leader..leader + 128, Meeting::default());
        threads
            .clone()
            .filter(|_| device.check_races)
            .for_each(|it| meeting.attend(&mut self.member_mut(it).order));
        let uniform = (product.registers()..request.args.len())
            .map(|it| self.number(leader, request, it, "an operand"));
        let operands = product.operands(&uniform.collect::<Checked<Vec<_>>>()?);
        let like = Access { len: CHUNK, ..self.access(leader, request, request.args.len() - 1, 0, CHUNK)? };
        let read = |host: &mut WarpHost<'_, 'p>| {
            let a =
                operands.a.map(|(descriptor, flips)| host.read_tile(like, descriptor, product.a(), flips));
            Ok((a.transpose()?, host.read_tile(like, operands.b.0, product.b(), operands.b.1)?))
        };
        let ((a, b), done) =
            self.delegate(device, (leader, Queue::Products as u16), Some(meeting.clock()), read)?;
        let registers = &request.args[..product.registers()];
        let warps = [0, 32, 64, 96].map(|first| {
            std::array::from_fn(|lane| {
                registers.iter().map(|&it| self.get(leader + first + lane as u16, it)).collect()
            })
        });
        for (thread, results) in threads.zip(product.multiply(&operands, a, &b, &warps)) {
            self.enqueue(thread, Queue::Products, done.clone());
            self.resume(thread, results);
        }
        Ok(())
    }
}
