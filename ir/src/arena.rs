//! A vector whose copies share all that they have not changed.
//!
//! Every pass works on a copy of its function, and most change little of it. The arena also holds all that was ever erased.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::EntityRef;

const CHUNK: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Arena<K, V> {
    /// All but the last are full.
    chunks: Vec<Arc<Vec<V>>>,
    len: usize,
    key: PhantomData<K>,
}

impl<K: EntityRef, V: Clone> Arena<K, V> {
    pub fn new() -> Self {
        Self { chunks: Vec::new(), len: 0, key: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_valid(&self, key: K) -> bool {
        key.index() < self.len
    }

    /// Whether `other` has `key` in the same memory.
    pub fn shares(&self, other: &Self, key: K) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.chunks.get(key.index() / CHUNK));
        ours.zip(theirs).is_some_and(|(ours, theirs)| Arc::ptr_eq(ours, theirs))
    }

    pub fn push(&mut self, value: V) -> K {
        if self.len.is_multiple_of(CHUNK) {
            self.chunks.push(Arc::default());
        }
        Arc::make_mut(&mut self.chunks[self.len / CHUNK]).push(value);
        self.len += 1;
        K::new(self.len - 1)
    }
}

impl<K: EntityRef, V> Index<K> for Arena<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.chunks[key.index() / CHUNK][key.index() % CHUNK]
    }
}

impl<K: EntityRef, V: Clone> IndexMut<K> for Arena<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut Arc::make_mut(&mut self.chunks[key.index() / CHUNK])[key.index() % CHUNK]
    }
}
