//! Memory and special registers, as the threads of a warp see them. Every access is checked here.

use std::ops::{Range, RangeInclusive};

use veriptx_ir::AddrSpace;
use veriptx_ir::intrinsics::Register;

use super::Device;
use super::block::Member;
use super::memory::{Label, Object, PARAMETERS, Region};
use super::races::Race;
use crate::address::{name_of, space_of, window};
use crate::cell::Cell;
use crate::finding::{Checked, Fault, Problem, Site};
use crate::interpreter::{Access, Host, View};
use crate::program::{Program, Special};

pub(super) struct WarpHost<'a, 'p> {
    pub device: &'a mut Device<'p>,
    /// Of the cluster, and of the block in it.
    pub place: usize,
    pub rank: usize,
    /// By lane.
    pub members: &'a mut [Member<'p>],
}

/// Ends a run in which the clusters are apart. Nobody sees it, since they are then run interleaved.
#[cold]
pub(super) fn clusters_meet() -> Box<Fault> {
    Problem::Unsupported.fault("the clusters meet")
}

fn describe(program: &Program<'_>, object: &Object) -> String {
    match &object.label {
        Label::Named(name) => name.clone(),
        Label::Stack(site) => program.value_name(*site),
        Label::Heap => "a block from `malloc`".into(),
    }
}

/// Why `access` cannot be made, given its generic `address` and the object that this is nearest to.
#[cold]
fn refusal(
    program: &Program<'_>,
    object: Option<&Object>,
    access: Access,
    address: u64,
    writes: bool,
) -> Box<Fault> {
    let space = access.manner.space;
    let what = format!(
        "a {} of {} byte{}",
        if writes { "write" } else { "read" },
        access.len,
        if access.len == 1 { "" } else { "s" }
    );
    let Some(object) = object else {
        let place = if space.is_exclusive() { name_of(space) } else { "any" };
        return Problem::OutOfBounds
            .fault(format!("{what} at {:#x} is in no object of {place} memory", access.address));
    };
    let (name, offset, align) =
        (describe(program, object), address.wrapping_sub(object.base) as i64, access.manner.align);
    match () {
        () if !object.is_alive => {
            Problem::OutOfBounds.fault(format!("{what} is to {name}, whose life has ended"))
        }
        () if object.span(address, access.len).is_none() => Problem::OutOfBounds
            .fault(format!("{what} at offset {offset} is outside {name}, which has {} bytes", object.len())),
        () if !address.is_multiple_of(align) => Problem::Misaligned
            .fault(format!("{what} at offset {offset} of {name} is not aligned to {align}")),
        () => Problem::Undefined.fault(format!("{what} is to {name}, which is read-only")),
    }
}

fn place(program: &Program<'_>, object: &Object, offset: usize) -> String {
    format!("offset {offset} of {}", describe(program, object))
}

impl WarpHost<'_, '_> {
    /// The address in this block's shared memory that a `wgmma` descriptor means.
    pub fn shared_at(&self, low_bits: u64) -> Option<u64> {
        self.device.shared.with_low_bits(low_bits)
    }

    /// Checks an access, and the write of `new` if it is one, and gives its bytes.
    #[inline(always)]
    fn reach(
        &mut self,
        lane: usize,
        access: Access,
        writes: bool,
        new: Option<View<'_>>,
    ) -> Checked<(&mut Object, Range<usize>)> {
        let (device, member) = (&mut *self.device, &mut self.members[lane]);
        let (plan, common) = (device.plan, &mut device.commons[self.place]);
        let mut address = access.address.wrapping_add(window(access.manner.space));
        let space = space_of(address);
        let region = match space {
            AddrSpace::SHARED => {
                let rank;
                (rank, address) = plan.shape.owner(self.rank, address);
                match common.shared.get_mut(rank) {
                    Some(Some(region)) => region,
                    _ => {
                        return Err(
                            Problem::OutOfBounds.fault(format!("block {rank} of the cluster is not running"))
                        );
                    }
                }
            }
            AddrSpace::LOCAL => &mut member.local,
            AddrSpace::CONSTANT => &mut device.constant,
            _ if PARAMETERS.contains(&address) => &mut device.parameters,
            _ => &mut device.global,
        };
        let is_in_space = space == access.manner.space || space.may_overlap(access.manner.space);
        let Some(object) = region.near_mut(address).filter(|_| is_in_space) else {
            return Err(refusal(&plan.program, None, access, address, writes));
        };
        // A dead alloca may be read, and gives poison.
        let is_allowed =
            address & (access.manner.align - 1) == 0 && (!writes || (object.is_writable && object.is_alive));
        let Some(span) = object.span(address, access.len).filter(|_| is_allowed) else {
            return Err(refusal(&plan.program, Some(object), access, address, writes));
        };
        if space == AddrSpace::LOCAL || !object.is_writable || writes != new.is_some() {
            return Ok((object, span));
        }

        let me = (member.order.epoch, access.site);
        if space == AddrSpace::SHARED {
            if !writes && !object.bytes.part(span.clone()).is_defined() {
                let message = || {
                    format!("{} is read before it is initialised", place(&plan.program, object, span.start))
                };
                device.notes.warn(Problem::Uninitialised, me, None, message);
            }
        } else if device.is_apart
            && (access.manner.atomic.is_some()
                || !object.footprint.add(object.bytes.data.len(), common.number, span.clone(), writes))
        {
            return Err(clusters_meet());
        }
        if device.check_races
            && (writes || !object.history.ignores(access))
            && let Some(Race { with, with_write, is_harmless }) = object.history.record(
                &mut member.order,
                &mut device.watched,
                access,
                (object.base, span.clone()),
                new.map(|new| [object.bytes.part(span.clone()), new]),
            )
        {
            let [ours, theirs] = [writes, with_write].map(|writes| if writes { "write" } else { "read" });
            let message = || {
                let by = if with.epoch().thread == with.epoch().issuer() {
                    "another thread's"
                } else {
                    "an asynchronous"
                };
                format!(
                    "this {ours} of {} races with {by} {theirs}",
                    place(&plan.program, object, span.start)
                )
            };
            if !is_harmless {
                return Err(Problem::DataRace
                    .fault_with(Some((plan.shape.number(with.epoch()), with.site)), message()));
            }
            let message = || message() + ", but the value stays the same";
            device.notes.warn(Problem::DataRace, me, Some((with.epoch(), with.site)), message);
        }
        Ok((object, span))
    }
}

impl Host for WarpHost<'_, '_> {
    #[inline(always)]
    fn read(&mut self, lane: usize, access: Access) -> Checked<View<'_>> {
        self.reach(lane, access, false, None).map(|(object, span)| object.bytes.part(span))
    }

    fn probe(&mut self, lane: usize, access: Access) -> Checked {
        self.reach(lane, access, true, None).map(drop)
    }

    #[inline]
    fn write(&mut self, lane: usize, access: Access, bytes: View<'_>) -> Checked {
        let (object, span) = self.reach(lane, access, true, Some(bytes))?;
        object.store(span, bytes);
        if !bytes.is_defined() && space_of(object.base) == AddrSpace::GLOBAL {
            let message =
                || "poison, or a value that was never initialised, is written to global memory".into();
            self.device.notes.warn(
                Problem::Uninitialised,
                (self.members[lane].order.epoch, access.site),
                None,
                message,
            );
        }
        Ok(())
    }

    fn bounds(&self, lane: usize, space: AddrSpace, address: u64) -> Option<RangeInclusive<u64>> {
        let generic = address.wrapping_add(window(space));
        let (region, own): (&Region, _) = match space_of(generic) {
            AddrSpace::SHARED => (&self.device.shared, self.device.plan.shape.owner(self.rank, generic).1),
            AddrSpace::LOCAL => (&self.members[lane].local, generic),
            AddrSpace::CONSTANT => (&self.device.constant, generic),
            _ if PARAMETERS.contains(&generic) => (&self.device.parameters, generic),
            _ => (&self.device.global, generic),
        };
        let object = region.near(own)?;
        let start = object.base.wrapping_sub(own).wrapping_add(address);
        Some(start..=start.saturating_add(object.len()))
    }

    fn allocate(&mut self, lane: usize, size: u64, align: u64, site: Site) -> Checked<u64> {
        let object = self.members[lane].local.allocate(Label::Stack(site), size, align);
        let object = object.ok_or_else(|| {
            Problem::OutOfBounds.fault("the stack overflows: a thread has 512 KiB of local memory")
        })?;
        object.fill(Cell::uninitialised(8));
        Ok(object.base)
    }

    fn push_frame(&mut self, lane: usize) {
        let Member { frames, local, .. } = &mut self.members[lane];
        frames.push(local.object_count());
    }

    fn pop_frame(&mut self, lane: usize) {
        let Member { frames, local, .. } = &mut self.members[lane];
        local.truncate(frames.pop().unwrap_or(0));
    }

    fn set_alive(&mut self, lane: usize, address: u64, alive: bool) {
        if let Some(object) = self.members[lane].local.near_mut(address) {
            object.is_alive = alive;
            object.fill(if alive { Cell::uninitialised(8) } else { Cell::POISON });
        }
    }

    #[inline]
    fn special(&self, lane: usize, which: Special) -> u64 {
        let (shape, me, lane) = (&self.device.plan.shape, self.members[lane].order.epoch, lane as u32);
        u64::from(match which {
            Special::Bounded(Register::Tid(axis)) => shape.thread_index(me.thread.into())[usize::from(axis)],
            Special::Bounded(Register::Ctaid(axis)) => shape.block_index(me.block)[usize::from(axis)],
            Special::Bounded(Register::Ntid(axis)) => shape.block[usize::from(axis)],
            Special::Bounded(Register::Nctaid(axis)) => shape.grid[usize::from(axis)],
            Special::Bounded(Register::LaneId) => lane,
            Special::Bounded(Register::WarpSize | Register::Other) => 32,
            Special::LaneMask(wanted) => {
                let parts = [(1 << lane) - 1, 1 << lane, u32::MAX.unbounded_shl(lane + 1)];
                parts.into_iter().zip(wanted).filter_map(|(part, wanted)| wanted.then_some(part)).sum()
            }
            Special::WarpId => (me.thread / 32).into(),
            Special::DynamicSharedSize => return self.device.plan.launch.shared_bytes,
            Special::ReservedShared => return self.device.reserved_shared - window(AddrSpace::SHARED),
            Special::Cluster(register, axis) => shape.cluster_register(me.block, register, axis),
            Special::Clock => return self.device.commons[self.place].steps,
            Special::Fixed(value) => return value,
        })
    }
}
