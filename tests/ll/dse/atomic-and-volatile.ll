; run: opt --passes=dse
; These accesses are never removed, and each publishes the bytes that it touches.
; rewrites: none

define void @volatile_first(ptr %p) {
  store volatile i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

define void @atomic_first(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  store i32 2, ptr %p
  ret void
}

define void @volatile_private() {
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 true)
  ret void
}

define void @relaxed_may_be_the_same(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %old = atomicrmw add ptr %q, i32 1 monotonic
  store i32 2, ptr %p
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
