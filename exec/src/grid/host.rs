//! Memory and special registers, as one thread of the grid sees them. Every access is checked here.

use std::ops::{Range, RangeInclusive};

use veriptx_ir::AddrSpace;
use veriptx_ir::intrinsics::Register;

use super::memory::{Label, Object, Region};
use super::races::Race;
use super::{Device, Private};
use crate::address::{name_of, space_of, window};
use crate::cell::Cell;
use crate::finding::{Checked, Fault, Problem, Site};
use crate::program::{Program, Special};
use crate::thread::{Access, Host, View};

pub(super) struct ThreadHost<'a, 'p> {
    pub device: &'a mut Device<'p>,
    pub shared: &'a mut Region,
    pub private: &'a mut Private,
}

fn describe(program: &Program<'_>, object: &Object) -> String {
    match &object.label {
        Label::Named(name) => name.clone(),
        Label::Stack(site) => program.value_name(*site),
        Label::Heap => "a block from `malloc`".into(),
    }
}

/// Why `access` cannot be made, given the object that it is nearest to.
#[cold]
fn refusal(program: &Program<'_>, object: Option<&Object>, access: Access, writes: bool) -> Box<Fault> {
    let (space, address) = (access.manner.space, access.address.wrapping_add(window(access.manner.space)));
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

impl ThreadHost<'_, '_> {
    fn region(&self, address: u64) -> &Region {
        match space_of(address) {
            AddrSpace::SHARED => self.shared,
            AddrSpace::LOCAL => &self.private.local,
            AddrSpace::CONSTANT => &self.device.constant,
            _ => &self.device.global,
        }
    }

    /// Checks an access, and the write of `new` if it is one, and gives its bytes.
    #[inline]
    fn reach(
        &mut self,
        access: Access,
        writes: bool,
        new: Option<View<'_>>,
    ) -> Checked<(&mut Object, Range<usize>)> {
        let Self { device, shared, private } = self;
        let address = access.address.wrapping_add(window(access.manner.space));
        let space = space_of(address);
        let region = match space {
            AddrSpace::SHARED => &mut **shared,
            AddrSpace::LOCAL => &mut private.local,
            AddrSpace::CONSTANT => &mut device.constant,
            _ => &mut device.global,
        };
        let Some(object) = region.near_mut(address).filter(|_| space.may_overlap(access.manner.space)) else {
            return Err(refusal(device.program, None, access, writes));
        };
        // A dead alloca may be read, and gives poison.
        let is_allowed =
            address & (access.manner.align - 1) == 0 && (!writes || (object.is_writable && object.is_alive));
        let Some(span) = object.span(address, access.len).filter(|_| is_allowed) else {
            return Err(refusal(device.program, Some(object), access, writes));
        };
        let (old, me) = (object.view(span.clone()), private.order.epoch);
        let place =
            |object: &Object| format!("offset {} of {}", span.start, describe(device.program, object));
        if space == AddrSpace::SHARED && !writes && old.undef.iter().any(|&mask| mask != 0) {
            let message = || format!("{} is read before it is initialised", place(object));
            device.warnings.add(Problem::Uninitialised, me, access.site, None, message);
        }
        if device.check_races && space != AddrSpace::LOCAL && object.is_writable && writes == new.is_some() {
            let bytes = &object.bytes;
            let mask = |masks: &[u8], at: usize| masks.get(at).copied().unwrap_or(0);
            let differs = |new: View<'_>, at: usize| {
                (new.data[at], mask(new.undef, at))
                    != (bytes.data[span.start + at], mask(&bytes.undef, span.start + at))
            };
            let changes = |at| new.is_some_and(|new| differs(new, at));
            if let Some(Race { with, with_write, is_harmless }) = object.history.record(
                &mut private.order,
                &mut device.watched,
                access,
                (object.base, span.clone()),
                writes.then_some(&changes),
            ) {
                let [ours, theirs] = [writes, with_write].map(|writes| if writes { "write" } else { "read" });
                let message =
                    || format!("this {ours} of {} races with another thread's {theirs}", place(object));
                let other = Some((with.epoch(), with.site));
                if !is_harmless {
                    return Err(Box::new(Fault {
                        problem: Problem::DataRace,
                        message: message(),
                        other: other.map(|(epoch, site)| (device.shape.number(epoch), site)),
                    }));
                }
                device.warnings.add(Problem::DataRace, me, access.site, other, || {
                    message() + ", but the value stays the same"
                });
            }
        }
        Ok((object, span))
    }
}

impl Host for ThreadHost<'_, '_> {
    #[inline]
    fn read(&mut self, access: Access) -> Checked<View<'_>> {
        self.reach(access, false, None).map(|(object, span)| object.view(span))
    }

    fn probe(&mut self, access: Access) -> Checked {
        self.reach(access, true, None).map(drop)
    }

    #[inline]
    fn write(&mut self, access: Access, bytes: View<'_>) -> Checked {
        let (object, span) = self.reach(access, true, Some(bytes))?;
        object.store(span, bytes);
        if space_of(object.base) == AddrSpace::GLOBAL && bytes.undef.iter().any(|&mask| mask != 0) {
            let message =
                || "poison, or a value that was never initialised, is written to global memory".into();
            self.device.warnings.add(
                Problem::Uninitialised,
                self.private.order.epoch,
                access.site,
                None,
                message,
            );
        }
        Ok(())
    }

    #[inline]
    fn bounds(&self, space: AddrSpace, address: u64) -> Option<RangeInclusive<u64>> {
        let generic = address.wrapping_add(window(space));
        let object = self.region(generic).near(generic)?;
        let start = object.base.wrapping_sub(window(space));
        Some(start..=start.saturating_add(object.len()))
    }

    fn allocate(&mut self, size: u64, align: u64, site: Site) -> Checked<u64> {
        let object = self.private.local.allocate(Label::Stack(site), size, align);
        let object = object.ok_or_else(|| {
            Problem::OutOfBounds.fault("the stack overflows: a thread has 512 KiB of local memory")
        })?;
        object.fill(Cell::uninitialised(8));
        Ok(object.base)
    }

    fn stack_depth(&self) -> usize {
        self.private.local.object_count()
    }

    fn unwind_stack(&mut self, depth: usize) {
        self.private.local.truncate(depth);
    }

    fn set_alive(&mut self, address: u64, alive: bool) {
        if let Some(object) = self.private.local.near_mut(address) {
            object.is_alive = alive;
            object.fill(if alive { Cell::uninitialised(8) } else { Cell::POISON });
        }
    }

    fn special(&self, which: Special) -> u64 {
        let (shape, me) = (&self.device.shape, self.private.order.epoch);
        let (id, lane) = (|| shape.id(shape.number(me)), u32::from(me.thread % 32));
        u64::from(match which {
            Special::Bounded(Register::Tid(axis)) => id().thread[usize::from(axis)],
            Special::Bounded(Register::Ctaid(axis)) => id().block[usize::from(axis)],
            Special::Bounded(Register::Ntid(axis)) => shape.block[usize::from(axis)],
            Special::Bounded(Register::Nctaid(axis)) => shape.grid[usize::from(axis)],
            Special::Bounded(Register::LaneId) => lane,
            Special::Bounded(Register::WarpSize | Register::Other) => 32,
            Special::LaneMask(wanted) => {
                let parts = [(1 << lane) - 1, 1 << lane, u32::MAX.unbounded_shl(lane + 1)];
                parts.into_iter().zip(wanted).filter_map(|(part, wanted)| wanted.then_some(part)).sum()
            }
            Special::WarpId => (me.thread / 32).into(),
            Special::DynamicSharedSize => return self.device.shared_bytes,
            Special::ReservedShared => return self.device.reserved_shared - window(AddrSpace::SHARED),
            Special::Clock => return self.device.steps,
            Special::Fixed(value) => return value,
        })
    }
}
