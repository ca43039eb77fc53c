//! Loads, stores, atomic operations and the intrinsics that move runs of bytes.

use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Access, AtomicOp, Atomicity, Call, CastOp, Inst, IntPredicate, Op, Ordering, Type, Value};

use super::Selector;
use super::call::stated_align;
use crate::ptx::code::{Class, Operand, Sign};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::{Address, Atomic, Float, Lanes, Manner, Space, Transfer};

fn manner(access: &Access) -> Manner {
    Manner { volatile: !access.is_plain(), ..Manner::aligned(access.align) }
}

impl Selector<'_> {
    /// A write to read-only memory is undefined if it runs, but must assemble.
    pub(super) fn writable_address(&mut self, pointer: Value) -> Result<Address> {
        let address = self.address(pointer)?;
        Ok(self.code.address_among(&address, &[Space::Global, Space::Shared, Space::Cluster, Space::Local]))
    }

    fn is_unchanging(&self, pointer: Value) -> bool {
        self.origins.of(pointer).is_some_and(|origin| origin.unchanging)
    }

    /// `None` if a plain access will do, as it does in memory that no other thread writes.
    fn atomic(&mut self, address: &Address, value: Value, access: &Access) -> Result<Option<Atomic>> {
        let atomicity = access.atomic.filter(|_| address.space.is_shared_by_threads());
        // The fence of `seq_cst` orders the thread's other accesses, wherever this one goes.
        if let Some(whole) = access.atomic.filter(|it| atomicity.is_none() && it.ordering == Ordering::SeqCst)
        {
            self.code.fence(whole);
        }
        atomicity
            .map(|atomicity| Atomic::new(address.clone(), self.shape_of(value), access, atomicity))
            .transpose()
    }

    pub(super) fn load(&mut self, inst: Inst, pointer: Value, access: &Access) -> Result<Lanes> {
        let (function, address) = (self.function, self.address(pointer)?);
        if let Some(atomic) = self.atomic(&address, inst.into(), access)? {
            return Ok(atomic.load(&mut self.code));
        }
        let is_sign_extension = |&user: &Inst| matches!(function[user].op, Op::Cast { op: CastOp::SExt, .. });
        let manner = Manner {
            unchanging: self.is_unchanging(pointer)
                || function[inst].metadata.get("invariant.load").is_some(),
            extension: if self.users.of(inst.into()).iter().any(is_sign_extension) {
                Sign::Signed
            } else {
                Sign::Unsigned
            },
            align: self.alignments.of(inst, pointer, access.align),
            ..manner(access)
        };
        Ok(self.code.load(self.layout, &function[inst].ty, &address, manner))
    }

    pub(super) fn uniform_load(&mut self, ty: &Type, pointer: Value, access: &Access) -> Result<Lanes> {
        let address = self.address(pointer)?;
        Ok(self.code.load(self.layout, ty, &address, Manner { uniform: true, ..manner(access) }))
    }

    pub(super) fn store(&mut self, inst: Inst, value: Value, pointer: Value, access: &Access) -> Result<()> {
        let (address, stored) = (self.writable_address(pointer)?, self.typed(value)?);
        let manner = Manner { align: self.alignments.of(inst, pointer, access.align), ..manner(access) };
        match self.atomic(&address, value, access)? {
            Some(atomic) => atomic.store(&mut self.code, &stored.lanes),
            None => self.code.store(self.layout, stored.ty, &address, manner, &stored.lanes),
        }
        Ok(())
    }

    pub(super) fn update(
        &mut self,
        op: AtomicOp,
        pointer: Value,
        value: Value,
        access: &Access,
    ) -> Result<Lanes> {
        let (address, operand) = (self.writable_address(pointer)?, self.typed(value)?);
        let float = Float::of(operand.ty);
        if let Some(atomic) = self.atomic(&address, value, access)? {
            return atomic.update(&mut self.code, op, float, &operand.lanes);
        }
        let old = self.code.load(self.layout, operand.ty, &address, manner(access));
        let new = self.code.atomic_result(op, self.shape_of(value), float, &old, &operand.lanes)?;
        self.code.store(self.layout, operand.ty, &address, manner(access), &new);
        Ok(old)
    }

    /// The old value, and whether it was the expected one.
    pub(super) fn compare_exchange(
        &mut self,
        pointer: Value,
        [expected, new]: [Value; 2],
        access: &Access,
        failure: Ordering,
    ) -> Result<Lanes> {
        let mut access = *access;
        if let Some(Atomicity { ordering, .. }) = &mut access.atomic {
            // One instruction serves for success and for failure.
            *ordering = match (*ordering, failure) {
                (_, Ordering::SeqCst) => Ordering::SeqCst,
                (Ordering::Relaxed, Ordering::Acquire) => Ordering::Acquire,
                (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
                (success, _) => success,
            };
        }
        let (address, ty) = (self.writable_address(pointer)?, self.function.type_of(new));
        let atomic = self.atomic(&address, new, &access)?;
        let (expected, new) = (self.scalar(expected)?, self.scalar(new)?);
        let old = match &atomic {
            Some(atomic) => atomic.compare_exchange(&mut self.code, &[expected], &[new])?,
            None => self.code.load(self.layout, ty, &address, manner(&access)),
        };
        let succeeded = self.code.compare(IntPredicate::Eq, self.shape(ty).width, old[0], expected);
        if atomic.is_none() {
            let kept = self.code.select(succeeded, new, old[0]);
            self.code.store(self.layout, ty, &address, manner(&access), &[kept]);
        }
        Ok([old[0], succeeded].into_iter().collect())
    }

    /// `memset`, `memcpy` or `memmove`.
    pub(super) fn transfer(&mut self, inst: Inst, kind: Kind, call: &Call) -> Result<()> {
        let &[target, source, size, volatile] = &call.args[..] else {
            return unsupported("a copy with these arguments");
        };
        let known = [0, 1].map(|index| self.alignments.of(inst, call.args[index], stated_align(call, index)));
        let align = |index: usize, address: &Address| known[index].max(address.align());
        let target = self.writable_address(target)?;
        let manner = Manner {
            volatile: self.scalar(volatile)? != Operand::FALSE,
            ..Manner::aligned(align(0, &target))
        };
        let transfer = if kind == Kind::Memset {
            let byte = self.scalar(source)?;
            Transfer::fill(&mut self.code, target, byte, manner)
        } else {
            let (unchanging, source) = (self.is_unchanging(source), self.address(source)?);
            let align = manner.align.min(align(1, &source));
            Transfer::copy(target, source, Manner { align, unchanging, ..manner })
        };
        let (width, size) = (self.shape_of(size).width, self.scalar(size)?);
        let size = self.code.cast_int(Sign::Unsigned, width, Class::B64.bits(), size);
        match (kind, size.known()) {
            (Kind::Memmove, Some(size)) => transfer.unrolled(&mut self.code, size),
            (Kind::Memmove, None) => return unsupported("this `memmove`"),
            _ => transfer.run(&mut self.code, size),
        }
        Ok(())
    }
}
