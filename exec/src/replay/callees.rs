//! Plays the callees that have no body, within what their attributes allow on LLVM's own reading of them.

use veriptx_ir::analysis::{ModuleEffects, Region};
use veriptx_ir::intrinsics::{Kind, Register};
use veriptx_ir::{
    Atomicity, Attribute, Attributes, Call, Callee, Function, MemoryAttribute, ModRef, Module, Ordering,
    Scope, Type,
};

use super::freedom::is_open;
use super::machine::{Machine, abandon};
use super::{Cell, Ending, Event, EventKind, Object, Place, Use};
use crate::finding::Checked;

/// How many bytes behind a pointer a callee that only reads looks at.
const BYTES_SEEN: u64 = 32;
const MAX_BYVAL_BYTES: u64 = 1024;

/// Whether the interpreter runs the call, and need not leave it to the script.
pub(super) fn is_interpreted(module: &Module, call: &Call) -> bool {
    match &call.callee {
        Callee::Direct(_, Some(row)) => match row.kind {
            Kind::Register(register) => register != Register::Other,
            Kind::Memcpy | Kind::Memmove => true,
            Kind::Integer(_) | Kind::Expect | Kind::Assume | Kind::LifetimeStart | Kind::LifetimeEnd => true,
            Kind::Pure | Kind::Annotation => !["objectsize", "is.constant", "invariant", "nvvm.is_", "stack"]
                .iter()
                .any(|it| row.name.contains(it)),
            _ => false,
        },
        Callee::Direct(name, None) => module.functions.get(name).is_some_and(|callee| {
            callee.has_body()
                && (&callee.signature, &callee.convention) == (&call.signature, &call.convention)
        }),
        _ => false,
    }
}

/// Whether compilers may know more of a function than its attributes say.
fn is_well_known(callee: &Function) -> bool {
    const PREFIXES: &str = "llvm. __ _Zn _Zd ?? mem str stp wcs wmem objc_ posix_ vec_";
    const NAMES: &str = "malloc calloc realloc reallocf valloc aligned_alloc free bcmp bcopy bzero abs labs llabs ffs \
        fls exit abort printf sprintf snprintf fprintf vprintf puts putchar fputs fputc fwrite atoi atol isdigit \
        isascii toascii";
    const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf exp exp10 exp2 expm1 \
        fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp log log10 log1p log2 logb modf nearbyint pow \
        remainder rint round roundeven sin sincos sinh sqrt tan tanh trunc";
    let name = callee.name.as_str();
    let stem = name.strip_suffix(['f', 'l']);
    PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
        || NAMES.split(' ').any(|known| known == name)
        || MATH.split(' ').any(|known| known == name || Some(known) == stem)
}

/// Whether an intrinsic reads a clock or a counter, or waits.
fn is_about_time(name: &str) -> bool {
    ["clock", "timer", "counter", "sreg.pm", "nanosleep"].iter().any(|word| name.contains(word))
}

fn is_named(attribute: &Attribute, wanted: &[&str]) -> bool {
    matches!(attribute, Attribute::Flag(name) | Attribute::Other(name, _) if wanted.contains(&name.as_str()))
}

/// A pointer argument, and what the callee may do with it.
struct Pointer {
    address: u64,
    access: ModRef,
    may_capture: bool,
}

impl<'a> Machine<'a> {
    pub fn call(&mut self, place: Place<'a>, call: &'a Call) -> Checked {
        let module = self.replayer.module;
        let declaration = call.callee.name().and_then(|name| module.functions.get(name));
        match (&call.callee, declaration) {
            (Callee::Direct(name, Some(row)), _) => {
                self.operation(place, call, veriptx_syntax::ptx::primitive(name).unwrap_or(row.name))
            }
            (Callee::Asm(asm), _) if !asm.text.trim().is_empty() => self.operation(place, call, &asm.text),
            (_, Some(callee))
                if !callee.has_body()
                    && callee.verbatim.is_none()
                    && (&callee.signature, &callee.convention) == (&call.signature, &call.convention)
                    && !is_well_known(callee) =>
            {
                self.unknown_call(place, call, callee)
            }
            _ => abandon(),
        }
    }

    /// An intrinsic or assembly that is an event.
    fn operation(&mut self, place: Place<'a>, call: &'a Call, text: &str) -> Checked {
        let effects = self.replayer.effects.of(self.replayer.module, place.function, place.inst);
        let scopes = [
            ("nvvm.membar.cta", Scope::Block),
            ("nvvm.membar.gl", Scope::Device),
            ("nvvm.membar.sys", Scope::System),
        ];
        if let Some(&(_, scope)) = scopes.iter().find(|it| it.0 == text) {
            self.fence(place, Atomicity { ordering: Ordering::SeqCst, scope });
            return Ok(());
        }
        let (row, is_void) = (place.data().op.intrinsic(), place.data().ty == Type::Void);
        let stem = text.trim_start_matches("nvvm.");
        let kind = match row {
            _ if !effects.is_event || place.data().ty.holds_pointer() => return abandon(),
            None => EventKind::Assembly,
            // The table makes events of these to be safe. LLVM merges and drops them, and is right to.
            Some(Kind::Volatile) if !is_about_time(text) => return abandon(),
            Some(Kind::Synchronise) if !is_void && !text.contains("bar") && !text.contains("atomic") => {
                return abandon();
            }
            Some(Kind::Collective) if text.contains("mma") => EventKind::MergeableCall,
            Some(Kind::CollectiveLoad) => EventKind::MergeableCall,
            Some(Kind::Collective) => EventKind::Collective,
            Some(Kind::BlockBarrier | Kind::Synchronise) if is_void && stem.starts_with("bar") => {
                EventKind::Barrier
            }
            Some(Kind::Synchronise) if is_void && stem.starts_with("fence") => EventKind::Barrier,
            Some(Kind::Volatile | Kind::Exit | Kind::BlockBarrier | Kind::Synchronise) => EventKind::Call,
            Some(Kind::CollectiveStore) => EventKind::Call,
            _ => return abandon(),
        };
        let name = call.callee.name().map_or(format!("asm {:?}", text.trim()), |name| format!("@{name}"));
        let key = self.next_key(&name);
        let within = |region| {
            let mut slots = self.shared_objects();
            slots.retain(|slot| match region {
                Region::Nothing | Region::Operands => false,
                Region::Space(space) => self.script.objects[slot].space() == space,
                _ => true,
            });
            slots
        };
        let (publishes, changeable) = (within(effects.publishes), within(effects.changes));
        let event = Event {
            acquires: effects.changes == Region::Everything,
            releases: effects.publishes == Region::Everything,
            may_not_return: !effects.will_return,
            operands: call.args.iter().flat_map(|&arg| self.get(arg)).collect(),
            reply: self.answer(place, key, &[]),
            publishes,
            instance: (effects.convergent && row != Some(Kind::Exit) && !stem.starts_with("cp."))
                .then(|| self.instance()),
            ..self.event(place, kind, name)
        };
        self.perform(event, key, &changeable);
        if row == Some(Kind::Exit) {
            self.ending = Some(Ending::Stopped);
        }
        Ok(())
    }

    fn unknown_call(&mut self, place: Place<'a>, call: &'a Call, callee: &'a Function) -> Checked {
        let lists = [&call.attributes, &callee.attributes];
        let all = lists.iter().flat_map(|list| list.params.iter().chain([&list.function]));
        let unplayable =
            ["allockind", "allocsize", "initializes", "dead_on_return", "returns_twice", "returned"];
        if all.flat_map(Attributes::iter).any(|it| is_named(it, &unplayable))
            || lists.iter().any(|list| list.result.has("noalias"))
            || ["tbaa", "alias.scope", "noalias"].iter().any(|kind| place.data().metadata.get(kind).is_some())
        {
            return abandon();
        }
        let has = |flag| lists.iter().any(|list| list.function.has(flag));
        let allowed = |location: fn(&MemoryAttribute) -> ModRef| {
            let bounds = lists.iter().filter_map(|list| list.function.memory());
            bounds.map(|memory| location(&memory)).fold(ModRef::ReadWrite, ModRef::intersect)
        };
        let (arguments, other, hidden) =
            (allowed(|it| it.arguments), allowed(|it| it.other), allowed(|it| it.inaccessible));
        let (operands, pointers) = self.pass_arguments(call, arguments)?;

        // Threads that meet in a convergent callee have the same `noalias` arguments.
        let is_convergent = has("convergent");
        let reach = |does: fn(ModRef) -> bool| {
            let objects = self.script.objects.values().filter(|it| is_convergent || !it.is_exclusive);
            let escaped = objects.map(Object::slot).chain(self.memory.escaped.iter().copied());
            let passed = pointers.iter().filter(|it| does(it.access)).map(|it| Object::slot_of(it.address));
            let mut slots: Vec<_> = escaped.filter(|_| does(other)).chain(passed).collect();
            slots.sort_unstable();
            slots.dedup();
            slots
        };
        let (publishes, mut changeable) = (reach(ModRef::reads), reach(ModRef::writes));
        // The caller's own attribute binds its callees too.
        if let Some(bound) = self.replayer.bodies[&self.replayer.root].function.attributes.function.memory() {
            changeable.retain(|_| bound.arguments.writes() && bound.other.writes());
        }
        let name = format!("@{}", callee.name);
        // Calling one that only writes twice is the same as calling it once.
        let keeps_state = (other.writes() || hidden.writes()) && (other.reads() || hidden.reads());
        let is_essential = is_convergent || has("noreturn") || keeps_state;
        if is_essential || [arguments, other, hidden].iter().any(|access| access.writes()) {
            let key = self.next_key(&name);
            let synchronises = !has("nosync") && (other != ModRef::None || is_convergent);
            let kind = if is_essential { EventKind::Call } else { EventKind::MergeableCall };
            let event = Event {
                acquires: synchronises,
                releases: synchronises,
                may_not_return: is_essential && !(has("willreturn") && has("nounwind")),
                operands,
                reply: self.answer(place, key, &pointers),
                publishes,
                instance: is_convergent.then(|| self.instance()),
                ..self.event(place, kind, name)
            };
            self.perform(event, key, &changeable);
            pointers
                .iter()
                .filter(|it| it.may_capture && other.writes())
                .for_each(|it| self.memory.escape(it.address));
        } else {
            let seen = self.bytes_seen(&pointers, &publishes, other.reads());
            let inputs = operands.into_iter().chain(seen);
            // The place of an alloca is a free choice.
            let inputs: Vec<_> = inputs.filter(|cell| !Object::is_on_stack(cell.bits)).collect();
            let key = self.script.draw((name, inputs.iter().map(|cell| cell.bits).collect::<Vec<_>>()));
            self.answer(place, key, &pointers);
            if inputs.iter().any(|&cell| cell.is_poison() || is_open(cell)) {
                self.update(place.inst.into(), |_, _| Cell::POISON);
            }
        }
        if has("noreturn") {
            self.ending = Some(Ending::Stopped);
        }
        // An answer that breaks the declaration is not one that this callee could give.
        let mut reply = self.get(place.inst.into());
        match self.keep_promises(&place.data().ty, &[&callee.attributes.result], &mut reply) {
            Ok(true) => Ok(()),
            _ => abandon(),
        }
    }

    /// What the callee gets. A `byval` argument is its bytes.
    fn pass_arguments(&mut self, call: &Call, allowed: ModRef) -> Checked<(Vec<Cell>, Vec<Pointer>)> {
        let (module, mut operands, mut pointers) = (self.replayer.module, Vec::new(), Vec::new());
        for (index, &arg) in call.args.iter().enumerate() {
            let sets = || ModuleEffects::param_attributes(module, call, index);
            let has = |name| sets().flat_map(Attributes::iter).any(|it| is_named(it, &[name]));
            let address = self.address(arg);
            if let Some(len) = sets().find_map(|it| it.typed("byval")).map(|ty| module.layout.store_size(ty))
            {
                let Some(address) = address.filter(|_| len <= MAX_BYVAL_BYTES) else { return abandon() };
                let manner = crate::program::Manner::plain(veriptx_ir::AddrSpace::GENERIC, 1);
                let access = crate::interpreter::Access { address, len, manner, site: self.thread.site() };
                let bytes = self.memory.touch(access, Use::Read)?;
                operands.extend(bytes.map(|address| self.memory.byte(address, self.memory.time)));
                continue;
            }
            operands.extend(self.argument(call, index)?.0);
            let own =
                ModRef::new(!has("readnone") && !has("writeonly"), !has("readnone") && !has("readonly"));
            let (access, may_capture) = (allowed.intersect(own), !has("captures"));
            pointers.extend(address.map(|address| Pointer { address, access, may_capture }));
        }
        Ok((operands, pointers))
    }

    /// What the result of a callee that only reads depends on: the bytes at its arguments, and if it may read
    /// everything, how the script's variables begin.
    fn bytes_seen(&self, pointers: &[Pointer], readable: &[u64], reads_all: bool) -> Vec<Cell> {
        let passed = pointers.iter().filter(|it| it.access.reads()).map(|it| it.address);
        let others = readable.iter().filter_map(|slot| self.script.objects.get(slot).filter(|_| reads_all));
        let window = |start: u64| {
            let extent = self.memory.object(start).map_or(0..0, |object| object.extent.clone());
            start.max(extent.start)..start.saturating_add(BYTES_SEEN).min(extent.end)
        };
        let addresses = passed.chain(others.take(8).map(|object| object.base)).flat_map(window);
        addresses.map(|address| self.memory.byte(address, self.memory.time)).collect()
    }

    /// Sets the result. A pointer is one of the arguments, or else the start of an object that anyone may name.
    fn answer(&mut self, place: Place<'a>, key: u64, pointers: &[Pointer]) -> Vec<Cell> {
        let (script, mut count) = (self.script, 0);
        self.update(place.inst.into(), |_, _| {
            count += 1;
            Some(script.word((key, count))).filter(|word| word.is_defined()).unwrap_or_default()
        });
        if place.data().ty == Type::PTR {
            let passed = pointers.iter().filter(|it| it.may_capture).map(|it| it.address);
            let public = script.objects.values().filter(|it| !it.is_exclusive).map(|it| it.base);
            let choices: Vec<_> = passed.chain(public.take(2)).chain([0]).collect();
            self.set(place.inst.into(), &[Cell::defined(choices[script.draw(key) as usize % choices.len()])]);
        }
        self.get(place.inst.into())
    }
}
