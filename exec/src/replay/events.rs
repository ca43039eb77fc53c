//! Records events, and lets the other threads act at them.

use veriptx_ir::{AddrSpace, Atomicity, Op};

use super::machine::{Machine, abandon};
use super::memory::Content;
use super::{Ending, Event, EventKind, Object, Place};
use crate::finding::Checked;

impl<'a> Machine<'a> {
    /// An event that does nothing yet.
    pub fn event(&self, place: Place<'a>, kind: EventKind, name: String) -> Event<'a> {
        let (address, atomicity, failure, acquires, releases, may_not_return) = Default::default();
        let (operands, reply, publishes, changed, instance) = Default::default();
        let time = self.memory.time;
        Event {
            place,
            kind,
            name,
            address,
            atomicity,
            failure,
            acquires,
            releases,
            may_not_return,
            operands,
            reply,
            publishes,
            changed,
            instance,
            time,
        }
    }

    /// The script knows an event by its name and its count, which other events do not disturb.
    pub fn next_key(&mut self, name: &str) -> u64 {
        let count = self.occurrences.entry(name.into()).or_default();
        *count += 1;
        self.script.draw((name, *count))
    }

    /// The objects that other threads can reach.
    pub fn shared_objects(&self) -> Vec<u64> {
        let objects = self.script.objects.values().filter(|object| object.space() != AddrSpace::LOCAL);
        objects.map(Object::slot).collect()
    }

    /// Records `event`, at which others may write the objects in `changeable`.
    pub fn perform(&mut self, mut event: Event<'a>, key: u64, changeable: &[u64]) {
        for &slot in changeable
            .iter()
            .filter(|&slot| self.script.others_write && self.script.draw((key, slot)).is_multiple_of(2))
        {
            let object = self.memory.object(slot).filter(|it| !it.is_constant && !it.is_stable);
            event.changed.extend(object.filter(|_| self.memory.is_alive(slot)).map(|it| it.extent.clone()));
        }
        event.changed.iter().for_each(|bytes| self.memory.cover(bytes.clone(), Content::Scripted(key)));
        if event.may_not_return && self.script.stops_at == Some(self.events.len()) {
            self.ending = Some(Ending::Stopped);
        }
        self.memory.steps += 4 + (event.publishes.len() + changeable.len()) as u64 / 4;
        self.memory.interval += 1;
        self.events.push(event);
    }

    /// Records an event that orders this thread's accesses against those of others.
    pub fn synchronise(&mut self, mut event: Event<'a>, key: u64) {
        let shared = self.shared_objects();
        event.publishes.extend(shared.iter().filter(|_| event.releases));
        let changeable = if event.acquires { &shared[..] } else { &[] };
        self.perform(event, key, changeable);
    }

    pub fn fence(&mut self, place: Place<'a>, atomicity: Atomicity) {
        let event = Event {
            atomicity: Some(atomicity),
            acquires: atomicity.ordering.acquires(),
            releases: atomicity.ordering.releases(),
            ..self.event(place, EventKind::Fence, "fence".into())
        };
        let key = self.next_key(&event.name);
        self.synchronise(event, key);
    }

    /// The event of an atomic or volatile access. The interpreter makes the access itself, afterwards.
    pub fn access(&mut self, place: Place<'a>) -> Checked {
        let (data, op) = (place.data(), &place.data().op);
        let Some((&pointer, access)) = op.access() else { return abandon() };
        let address = self.address(pointer).filter(|&it| access.volatile || !Object::is_on_stack(it));
        let Some(address) = address else { return Ok(()) };
        let values: Vec<_> = op.operands().into_iter().copied().filter(|&it| it != pointer).collect();
        let ty = values.first().map_or(&data.ty, |&value| place.function.type_of(value));
        let len = self.replayer.module.layout.store_size(ty);
        let name = match op {
            Op::AtomicRmw { op, .. } => format!("atomicrmw {} of {len} bytes", op.keyword()),
            _ => format!("{} of {len} bytes", op.opcode()),
        };
        let failure = if let Op::CmpXchg { failure, .. } = *op { Some(failure) } else { None };
        let orderings = || access.atomic.map(|it| it.ordering).into_iter().chain(failure);
        let kind = if access.volatile { EventKind::Volatile } else { EventKind::Atomic };
        let key = self.next_key(&name);
        let mut event = Event {
            address: Some(address).filter(|&it| !Object::is_on_stack(it)),
            atomicity: access.atomic,
            failure,
            acquires: orderings().any(|it| it.acquires()) && !matches!(op, Op::Store { .. }),
            releases: orderings().any(|it| it.releases()) && !matches!(op, Op::Load { .. }),
            // LLVM does not count on what comes after one.
            may_not_return: access.volatile && matches!(op, Op::Store { .. }),
            operands: values.iter().flat_map(|&value| self.get(value)).collect(),
            ..self.event(place, kind, name)
        };
        let object = self.script.objects.get(&Object::slot_of(address));
        if object.is_some_and(|it| !it.is_constant && !it.is_stable && it.space() != AddrSpace::LOCAL)
            && self.script.others_write
            && !matches!(op, Op::Store { .. })
        {
            event.changed.push(address..address.saturating_add(len));
        }
        self.synchronise(event, key);
        Ok(())
    }
}
