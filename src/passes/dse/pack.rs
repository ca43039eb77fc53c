//! Builds the one store that a merge makes.
//!
//! Values go into the lanes of a vector and never into one integer, where the poison of one would spread to all.

use veriptx_ir::{Access, CastOp, Function, Op, Type, Value};

use super::bytes;
use super::merge::Merge;
use crate::passes::builder::Builder;

impl Merge {
    fn size(&self) -> u64 {
        self.constant.len() as u64
    }

    /// The type of a lane, and its size. `None` if pointers would have to share a vector with something else.
    pub fn element(&self, function: &Function) -> Option<(Type, u64)> {
        let values = || self.members.iter().filter_map(|it| Some((function.type_of(it.value?), &it.bytes)));
        let Some((first, first_bytes)) = values().next() else {
            let size = if self.size() > 8 { 4 } else { self.size() };
            return Some((Type::Int(8 * size as u32), size));
        };
        let lane_size =
            |(ty, bytes): (&Type, &std::ops::Range<u64>)| (bytes.end - bytes.start) / ty.lane_count();
        let size = 1 << values().fold(0, |all, it| all | lane_size(it) | it.1.start).trailing_zeros();
        let is_uniform =
            size == lane_size((first, first_bytes)) && values().all(|it| it.0.scalar() == first.scalar());
        match values().any(|(ty, _)| ty.holds_pointer()) {
            true => {
                (is_uniform && values().count() as u64 * size == self.size()).then(|| (first.clone(), size))
            }
            false if is_uniform => Some((first.scalar().clone(), size)),
            false => Some((Type::Int(8 * size as u32), size)),
        }
    }

    /// The pointer that the new store starts from, and how far before it the window starts.
    pub fn anchor(&self) -> Option<(Value, u64)> {
        self.members.iter().map(|member| (member.pointer, member.bytes.start)).min_by_key(|anchor| anchor.1)
    }

    /// The builder stands at the last member.
    pub fn build(&self, builder: &mut Builder<'_>) {
        let Some(((element, lane_size), (pointer, lead))) = self.element(builder.function).zip(self.anchor())
        else {
            return;
        };
        let ty = lanes_of(&element, self.size() / lane_size);
        let varying = self.members.iter().filter_map(|it| Some((it.value?, it.bytes.clone())));
        let mut value =
            match varying.clone().map(|(_, bytes)| bytes.end - bytes.start).sum::<u64>() == self.size() {
                true => builder.poison(ty),
                false => builder.function.constant(bytes::to_constant(&ty, &self.constant)),
            };
        for (part, bytes) in varying {
            let lanes = (bytes.start / lane_size) as u32..(bytes.end / lane_size) as u32;
            let part = builder.cast(CastOp::Bitcast, part, lanes_of(&element, lanes.len() as u64));
            value = insert_lanes(builder, value, part, lanes);
        }
        let pointer = builder.offset(pointer, -(lead as i64));
        builder.redefine(Op::Store { value, pointer, access: Access::plain(self.size()) });
    }
}

fn lanes_of(element: &Type, count: u64) -> Type {
    if count == 1 { element.clone() } else { Type::vector(count, element.clone()) }
}

/// `vector`, with `part` in place of some of its lanes.
fn insert_lanes(builder: &mut Builder<'_>, vector: Value, part: Value, lanes: std::ops::Range<u32>) -> Value {
    let ty = builder.function.type_of(vector).clone();
    if lanes.len() == 1 {
        let index = builder.int(32, lanes.start.into());
        return builder.insert(Op::InsertElement { vector, element: part, index }, ty).into();
    }
    let (count, unused) = (ty.lane_count() as u32, builder.poison(builder.function.type_of(part).clone()));
    let mask = (0..count).map(|lane| lanes.contains(&lane).then(|| lane - lanes.start)).collect();
    let spread = builder.insert(Op::Shuffle { lhs: part, rhs: unused, mask }, ty.clone()).into();
    if vector == builder.poison(ty.clone()) {
        return spread;
    }
    let mask = (0..count).map(|lane| Some(if lanes.contains(&lane) { count + lane } else { lane })).collect();
    builder.insert(Op::Shuffle { lhs: vector, rhs: spread, mask }, ty).into()
}
