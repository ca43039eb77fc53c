//! Undefined behaviour of the source that shows only in a whole replay: a race with the script, or a broken promise
//! about which memory it touches. Each test may also throw out an input that is in order.

use veriptx_exec::replay::{Event, Object, Touch, Use, reachable};
use veriptx_ir::analysis::underlying_object;
use veriptx_ir::{CastOp, Function, InstData, Metadata, ModRef, Op, Value};

use super::difference::Comparison;
use super::run::sample;

/// The accesses of one byte that are compared with each other.
const MAX_PAIRS: usize = 1 << 20;

fn attached<'a>(touch: &Touch<'a>, kind: &str) -> Option<&'a Metadata> {
    touch.place.data().metadata.get(kind)
}

/// Whether a pointer may come from anything but an argument, an alloca or a variable.
fn has_unknown_pointers(function: &Function) -> bool {
    let is_unknown = |data: &InstData| {
        let is_made =
            matches!(data.op, Op::Cast { op: CastOp::IntToPtr, .. } | Op::Call(_) | Op::VaArg { .. });
        data.ty.holds_pointer() && (is_made || data.op.access().is_some())
    };
    function.insts().any(|inst| is_unknown(&function[inst]))
}

impl<'a> Comparison<'a> {
    pub fn is_excused(&self) -> bool {
        let source = &self.source;
        let is_quiet = source.function().attributes.function.has("nosync");
        let mut orderings = source.events.iter().enumerate().filter(|(_, event)| event.only_synchronises());
        let mut accesses = source.touches().iter().filter(|touch| touch.usage != Use::Promise);
        let is_traceable =
            !reachable(source.subject.module, source.function()).into_iter().any(has_unknown_pointers);
        orderings.any(|(at, event)| self.races(at, event) || (is_quiet && (event.acquires || event.releases)))
            || accesses.any(|touch| self.breaks_attributes(touch, is_traceable))
            || self.breaks_metadata()
    }

    /// Whether another thread could not have made the event's changes without racing with the source.
    fn races(&self, position: usize, event: &Event<'a>) -> bool {
        let source = &self.source;
        let is_access = |it: &&Touch<'_>| it.is_plain && it.usage != Use::Promise;
        let own = event.changed.iter().filter(|bytes| Some(bytes.start) == event.address).take(1);
        if own.flat_map(sample).take(16).any(|address| source.touches_of(address).any(|it| is_access(&it))) {
            return true;
        }
        if event.changed.is_empty() {
            return false;
        }
        let first = source.events[..position].iter().rposition(|it| it.releases).map_or(0, |it| it + 1);
        let since = |interval| source.touches().partition_point(|it| it.interval < interval);
        let recent = source.touches()[since(first)..since(position + 1)].iter().filter(is_access);
        let changed = recent.filter(|it| event.changed.iter().any(|bytes| bytes.contains(&it.bytes.start)));
        changed.flat_map(|it| sample(&it.bytes)).any(|address| {
            // A write that comes after a barrier is in order, if the source stays away until the next one.
            let comes_after =
                event.releases && !source.touches_of(address).any(|it| it.interval == position + 1);
            let mut later = source.touches_of(address).chain(self.target.touches_of(address));
            !comes_after && later.any(|it| it.usage == Use::Read && it.interval > position)
        })
    }

    /// `memory(...)` on the function, or `readonly` and its kin on a parameter.
    fn breaks_attributes(&self, touch: &Touch<'a>, is_traceable: bool) -> bool {
        let (function, op) = (self.source.function(), &touch.place.data().op);
        let variable = self.source.object(touch.bytes.start).filter(|it| it.is_variable);
        if Object::is_on_stack(touch.bytes.start) || variable.is_some_and(|it| it.is_constant && is_traceable)
        {
            return false;
        }
        let writes = touch.usage == Use::Write;
        let pointer = match (op.access(), op.as_call()) {
            (Some((pointer, _)), _) => Some(pointer),
            (_, Some(call)) if op.intrinsic().is_some() => call.args.get(usize::from(!writes)),
            _ => None,
        };
        let pointer = pointer.filter(|_| touch.place.function.name == function.name);
        let root = pointer.map(|&pointer| underlying_object(function, pointer));
        let forbids = |access: ModRef| if writes { !access.writes() } else { !access.reads() };
        let binds_param = |index: usize| {
            let has = |flag| function.attributes.param(index).has(flag);
            has("readnone") || has(if writes { "readonly" } else { "writeonly" })
        };
        let memory = function.attributes.function.memory();
        let [through_arguments, otherwise] = [memory.map(|it| it.arguments), memory.map(|it| it.other)]
            .map(|access| access.is_some_and(forbids));
        match root {
            Some(Value::Param(index)) => through_arguments || binds_param(index as usize),
            Some(Value::Const(_)) => otherwise,
            _ => {
                let mut pointers = super::inputs::pointers(self.source.subject, &self.script.arguments);
                through_arguments
                    || (otherwise && (variable.is_some() || !is_traceable))
                    || pointers.any(|(index, it)| {
                        binds_param(index) && Object::slot_of(it) == Object::slot_of(touch.bytes.start)
                    })
            }
        }
    }

    /// The metadata that says which accesses do not overlap, or that memory does not change.
    fn breaks_metadata(&self) -> bool {
        let (source, mut budget) = (&self.source, MAX_PAIRS);
        let tag = |touch| attached(touch, "tbaa").and_then(|tag| source.subject.module.node(tag));
        for touch in source.touches().iter().filter(|it| !it.place.data().metadata.0.is_empty()) {
            // A last operand of 1 marks constant memory, in either form of a tag.
            let is_constant = tag(touch).is_some_and(|tag| {
                tag.operands().last().and_then(Metadata::as_int).is_some_and(|it| it.is_one())
            });
            let is_invariant = is_constant
                || ["invariant.load", "invariant.group"].iter().any(|kind| attached(touch, kind).is_some());
            let mut changes = source.events.iter().flat_map(|event| &event.changed);
            if is_invariant
                && changes.any(|bytes| bytes.start < touch.bytes.end && touch.bytes.start < bytes.end)
            {
                return true;
            }
            for other in sample(&touch.bytes).flat_map(|address| source.touches_of(address)) {
                let conflicts = (is_invariant && other.usage == Use::Write)
                    || (attached(touch, "tbaa")
                        .zip(attached(other, "tbaa"))
                        .is_some_and(|(ours, theirs)| ours != theirs))
                    || (attached(touch, "alias.scope").is_some()
                        && attached(other, "noalias").is_some()
                        && other.time != touch.time);
                budget -= 1;
                if budget == 0 || (conflicts && [touch, other].iter().any(|it| it.usage == Use::Write)) {
                    return true;
                }
            }
        }
        false
    }
}
