//! What the lanes of a warp do together.
//!
//! As since Volta, lanes that have parted are sure to meet only where an instruction says that they do.

use super::Device;
use super::block::{Blamed, Block, Warp, threads};
use super::clock::Meeting;
use crate::cell::Cell;
use crate::finding::{Checked, Problem};
use crate::interpreter::{Access, Bytes, Host};
use crate::numeric::{Matrix, Piece};
use crate::program::{Action, Reduction, Request, Shuffle, WarpAction};

fn lanes(mask: u32) -> impl Iterator<Item = u16> + Clone {
    threads(0, mask)
}

/// `compute` of the bits, if all of `cells` are defined.
fn if_defined(cells: impl Iterator<Item = Cell> + Clone, compute: impl FnOnce() -> u64) -> Cell {
    match () {
        () if cells.clone().any(Cell::is_poison) => Cell::POISON,
        () if cells.clone().all(Cell::is_defined) => Cell::defined(compute()),
        () => Cell::uninitialised(64),
    }
}

pub(super) fn reduce(reduction: Reduction, cells: Vec<Cell>) -> Cell {
    let key = |signed: bool| move |&bits: &u64| if signed { i64::from(bits as i32) } else { bits as i64 };
    let combine = |a: u64, b: u64| match reduction {
        Reduction::Add => a.wrapping_add(b),
        Reduction::And => a & b,
        Reduction::Or => a | b,
        Reduction::Xor => a ^ b,
        Reduction::Min { signed } => std::cmp::min_by_key(a, b, key(signed)),
        Reduction::Max { signed } => std::cmp::max_by_key(a, b, key(signed)),
    };
    if_defined(cells.iter().copied(), || cells.iter().map(|cell| cell.bits).reduce(combine).unwrap_or(0))
}

/// The lane that `lane` reads, and whether it is in range, as the PTX manual computes them.
fn shuffle_source(mode: Shuffle, lane: i64, b: u64, c: u64) -> (i64, bool) {
    let (offset, clamp, segment) = ((b & 31) as i64, (c & 31) as i64, (c >> 8 & 31) as i64);
    let (least, bound) = (lane & segment, lane & segment | clamp & !segment);
    let source = match mode {
        Shuffle::Up => lane - offset,
        Shuffle::Down => lane + offset,
        Shuffle::Butterfly => lane ^ offset,
        Shuffle::Index => least | offset & !segment,
    };
    let is_in_range = if mode == Shuffle::Up { source >= bound } else { source <= bound };
    (if is_in_range { source } else { lane }, is_in_range)
}

impl<'p> Block<'p> {
    /// Performs each of the warp's operations that one of `lanes` waits at, if all its lanes have come.
    pub fn gather(&mut self, device: &mut Device<'p>, first: u16, mut lanes: u32) -> Result<(), Blamed> {
        while lanes != 0 {
            lanes &= !self.gather_with(device, first + lanes.trailing_zeros() as u16)?;
        }
        Ok(())
    }

    /// Gives the lanes that wait for the same as `thread`.
    fn gather_with(&mut self, device: &mut Device<'p>, thread: u16) -> Result<u32, Blamed> {
        let (first, own) = (thread / 32 * 32, 1 << (thread % 32));
        let &Warp { live, waiting, .. } = &self.warps[usize::from(thread / 32)];
        let Some(request) = self.member(thread).waits_at else { return Ok(own) };
        let those = |among: u32, test: &dyn Fn(u16, &Request) -> bool| {
            let has_come =
                |&thread: &u16| self.member(thread).waits_at.is_some_and(|other| test(thread, other));
            threads(first, among).filter(has_come).fold(0, |all, thread| all | 1 << (thread % 32))
        };
        match &request.action {
            &Action::Warp(action) => {
                let mask_of = |thread, request: &Request| {
                    self.number(thread, request, request.args.len() - 1, "the mask of lanes")
                };
                let mask =
                    mask_of(thread, request).map_err(|fault| self.blame(device, thread, fault))? as u32;
                if mask & own == 0 {
                    let fault = Problem::Undefined
                        .fault(format!("lane {} is not in its own mask, {mask:#010x}", thread % 32));
                    return Err(self.blame(device, thread, fault));
                }
                let come = those(mask & waiting, &|thread, other| {
                    matches!(other.action, Action::Warp(it) if it == action)
                        && mask_of(thread, other).is_ok_and(|it| it as u32 == mask)
                });
                if come == mask & live {
                    self.exchange(action, first, come, device.check_races);
                }
                Ok(come)
            }
            Action::Matrix(_) | Action::CopyTensorMap if live == waiting => {
                if live != u32::MAX {
                    let fault = Problem::DivergentBarrier
                        .fault("a matrix operation needs all 32 lanes of its warp, and some are not running");
                    return Err(self.blame(device, thread, fault));
                }
                let come = those(live, &|_, other| std::ptr::eq(other, request));
                if come == live {
                    self.perform_aligned(device, first, request)?;
                }
                Ok(come)
            }
            _ => Ok(own),
        }
    }

    /// Orders all that the lanes of `mask` have done before all that they will do.
    fn order_lanes(&mut self, first: u16, mask: u32) {
        if mask == 0 {
            return;
        }
        let mut meeting = Meeting::default();
        lanes(mask).for_each(|lane| meeting.attend(&mut self.member_mut(first + lane).order));
        lanes(mask).for_each(|lane| self.member_mut(first + lane).order.clock = meeting.clock().clone());
    }

    fn exchange(&mut self, action: WarpAction, first: u16, mask: u32, check_races: bool) {
        if action == WarpAction::Sync && check_races {
            self.order_lanes(first, mask);
        }
        let mut operands = [[Cell::POISON; 3]; 32];
        for lane in lanes(mask) {
            let args = self.member(first + lane).waits_at.map_or(&[][..], |request| &request.args);
            operands[usize::from(lane)]
                .iter_mut()
                .zip(args)
                .for_each(|(cell, &slot)| *cell = self.get(first + lane, slot));
        }
        let arg = |lane: u16, index: usize| operands[usize::from(lane)][index];
        let values = || lanes(mask).map(|lane| arg(lane, 0));
        let those = |test: &dyn Fn(Cell) -> bool| {
            lanes(mask).filter(|&lane| test(arg(lane, 0))).fold(0, |set, lane| set | 1u64 << lane)
        };
        let leader = mask.trailing_zeros() as u16;
        let are_equal = || values().all(|value| value == arg(leader, 0));
        let common = match action {
            WarpAction::Reduce(reduction) => [reduce(reduction, values().collect()); 2],
            WarpAction::Uniform => [if_defined(values(), || are_equal().into()); 2],
            WarpAction::Ballot if values().any(Cell::is_poison) => [Cell::POISON; 2],
            WarpAction::Ballot => {
                [Cell { bits: those(&|value| value.bits != 0), undef: those(&|value| !value.is_defined()) };
                    2]
            }
            WarpAction::MatchAll => [
                if_defined(values(), || if are_equal() { mask.into() } else { 0 }),
                if_defined(values(), || are_equal().into()),
            ],
            _ => [Cell::default(); 2],
        };
        let results = |lane: u16| match action {
            WarpAction::Shuffle(mode) if arg(lane, 1).is_defined() && arg(lane, 2).is_defined() => {
                let (source, is_in_range) =
                    shuffle_source(mode, lane.into(), arg(lane, 1).bits, arg(lane, 2).bits);
                let value =
                    if mask >> source & 1 == 1 { arg(source as u16, 0) } else { Cell::uninitialised(32) };
                [value, Cell::defined(is_in_range.into())]
            }
            WarpAction::Shuffle(_) => [if_defined([arg(lane, 1), arg(lane, 2)].into_iter(), || 0); 2],
            WarpAction::MatchAny => [if_defined(values(), || those(&|value| value == arg(lane, 0))); 2],
            WarpAction::Elect => [Cell::defined(leader.into()), Cell::defined((lane == leader).into())],
            _ => common,
        };
        lanes(mask).for_each(|lane| self.resume(first + lane, results(lane)));
    }

    /// Answers `activemask` with the most lanes that can be got together there: it waits until no other lane
    /// can run, unless one may be spinning.
    pub fn sample_active_lanes(&mut self, first: u16, a_lane_may_be_spinning: bool) {
        let state = &self.warps[usize::from(first / 32)];
        if state.sampling == 0 || (state.live != state.waiting && !a_lane_may_be_spinning) {
            return;
        }
        let site = |lane: u16| self.member(first + lane).site;
        let earliest = lanes(state.sampling).map(site).min();
        let mask = lanes(state.sampling)
            .filter(|&lane| Some(site(lane)) == earliest)
            .fold(0u32, |mask, lane| mask | 1 << lane);
        lanes(mask).for_each(|lane| self.resume(first + lane, [Cell::defined(mask.into())]));
    }

    /// Performs an instruction that all 32 lanes have come to.
    fn perform_aligned(
        &mut self,
        device: &mut Device<'p>,
        first: u16,
        request: &Request,
    ) -> Result<(), Blamed> {
        let moves_bytes =
            matches!(request.action, Action::Matrix(Matrix::Transfer { .. }) | Action::CopyTensorMap);
        // The lanes move each other's bytes, so it must not matter which of them the race check sees do it.
        let ordered = if device.check_races && moves_bytes { u32::MAX } else { 0 };
        self.order_lanes(first, ordered);
        let results = match &request.action {
            Action::Matrix(Matrix::Warpgroup(product)) => {
                return self.gather_warpgroup(device, first, request, product);
            }
            Action::Matrix(Matrix::Multiply(multiply)) => {
                let args = |lane: usize| {
                    request.args.iter().map(|&slot| self.get(first + lane as u16, slot)).collect()
                };
                Vec::from(multiply(&std::array::from_fn(args)))
            }
            Action::Matrix(Matrix::Transfer { stored, pieces }) => {
                let transfer = |thread: u16| {
                    let moved = self.move_fragment(device, thread, request, *stored, pieces);
                    moved.map_err(|fault| self.blame(device, thread, fault))
                };
                (first..first + 32).map(transfer).collect::<Result<_, _>>()?
            }
            _ => {
                self.copy_tensor_map(device, first, request)
                    .map_err(|fault| self.blame(device, first, fault))?;
                vec![Vec::new(); 32]
            }
        };
        self.order_lanes(first, ordered);
        (first..).zip(results).for_each(|(thread, results)| self.resume(thread, results));
        Ok(())
    }

    /// Loads or stores one lane's part of a matrix, and gives what it loaded.
    fn move_fragment(
        &mut self,
        device: &mut Device<'p>,
        thread: u16,
        request: &Request,
        stored: usize,
        pieces: &dyn Fn(u32, Option<u64>) -> Vec<Piece>,
    ) -> Checked<Vec<Cell>> {
        let has_stride = request.args.len() > stored + 1;
        let stride =
            has_stride.then(|| self.number(thread, request, stored + 1, "the stride")).transpose()?;
        let (mut results, mut bytes) = (vec![Cell::default(); request.results.len()], Bytes::default());
        for Piece { address_of, align, offset, len, register, shift } in
            pieces(u32::from(thread % 32), stride)
        {
            let start = self.access(thread / 32 * 32 + address_of as u16, request, 0, len.into(), 1)?;
            if !start.address.is_multiple_of(align) {
                return Err(Problem::Misaligned
                    .fault(format!("the address in lane {address_of} is not aligned to {align}")));
            }
            let access = Access { address: start.address.wrapping_add(offset), ..start };
            if let Some(result) = results.get_mut(register) {
                let part = self.host(device, thread).read(0, access)?.cell(0, 8 * len);
                let merged = Cell {
                    bits: result.bits | part.bits << shift,
                    undef: result.undef | part.undef << shift,
                };
                *result = if merged.is_poison() { Cell::POISON } else { merged };
            } else {
                let whole = self.arg(thread, request, 1 + register);
                bytes.fill(len.into(), Cell::default());
                bytes.put(0, 8 * len, Cell { bits: whole.bits >> shift, undef: whole.undef >> shift });
                self.host(device, thread).write(0, access, bytes.view())?;
            }
        }
        Ok(results)
    }
}
