; Loads that are reused: what may come between, and what the earlier access gives.

declare void @take(ptr)
declare void @event()
declare void @peek(ptr readonly captures(none))
declare void @poke(ptr captures(none))
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
@dynamic1 = external addrspace(3) global [0 x i32]
@dynamic2 = external addrspace(3) global [0 x i32]
@static = internal addrspace(3) global i32 undef

; case: noalias is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @noalias(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 0, ptr %q
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @noalias.tgt(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 0, ptr %q
  ret i32 %a
}

; case: noalias.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The pointers may be equal.
define i32 @noalias.wrong(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 0, ptr %q
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @noalias.wrong.tgt(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 0, ptr %q
  ret i32 %a
}

; case: offset is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @offset(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q, align 1
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @offset.tgt(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q, align 1
  ret i32 %a
}

; case: offset.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The store has a byte of the load.
define i32 @offset.wrong(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i32 0, ptr %q, align 1
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @offset.wrong.tgt(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i32 0, ptr %q, align 1
  ret i32 %a
}

; case: offset_below is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @offset_below(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -4
  store i32 0, ptr %q, align 4
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @offset_below.tgt(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -4
  store i32 0, ptr %q, align 4
  ret i32 %a
}

; case: offset_below.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The store reaches into the load.
define i32 @offset_below.wrong(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -4
  store i64 0, ptr %q, align 4
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @offset_below.wrong.tgt(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -4
  store i64 0, ptr %q, align 4
  ret i32 %a
}

; case: spaces is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @spaces(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  %a = load i32, ptr addrspace(3) %p
  store i32 0, ptr addrspace(1) %q
  %b = load i32, ptr addrspace(3) %p
  ret i32 %b
}
define i32 @spaces.tgt(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  %a = load i32, ptr addrspace(3) %p
  store i32 0, ptr addrspace(1) %q
  ret i32 %a
}

; case: spaces.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; Cluster memory overlaps shared memory.
define i32 @spaces.wrong(ptr addrspace(3) %p, ptr addrspace(7) %q) {
  %a = load i32, ptr addrspace(3) %p
  store i32 0, ptr addrspace(7) %q
  %b = load i32, ptr addrspace(3) %p
  ret i32 %b
}
define i32 @spaces.wrong.tgt(ptr addrspace(3) %p, ptr addrspace(7) %q) {
  %a = load i32, ptr addrspace(3) %p
  store i32 0, ptr addrspace(7) %q
  ret i32 %a
}

; case: kernel_argument is proved by turns: %b reuses %a at 0; %b becomes %a
define ptx_kernel void @kernel_argument(ptr %p, ptr addrspace(3) %q, ptr %r) {
  %a = load i32, ptr %p
  store i32 0, ptr addrspace(3) %q
  %b = load i32, ptr %p
  store i32 %b, ptr %r ; as result
  ret void
}
define ptx_kernel void @kernel_argument.tgt(ptr %p, ptr addrspace(3) %q, ptr %r) {
  %a = load i32, ptr %p
  store i32 0, ptr addrspace(3) %q
  store i32 %a, ptr %r ; as result
  ret void
}

; case: kernel_argument.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; Outside a kernel, a generic argument may point to shared memory.
define void @kernel_argument.wrong(ptr %p, ptr addrspace(3) %q, ptr %r) {
  %a = load i32, ptr %p
  store i32 0, ptr addrspace(3) %q
  %b = load i32, ptr %p
  store i32 %b, ptr %r ; as result
  ret void
}
define void @kernel_argument.wrong.tgt(ptr %p, ptr addrspace(3) %q, ptr %r) {
  %a = load i32, ptr %p
  store i32 0, ptr addrspace(3) %q
  store i32 %a, ptr %r ; as result
  ret void
}

; case: dynamic_shared is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @dynamic_shared() {
  %a = load i32, ptr addrspace(3) @dynamic1
  store i32 0, ptr addrspace(3) @static
  %b = load i32, ptr addrspace(3) @dynamic1
  ret i32 %b
}
define i32 @dynamic_shared.tgt() {
  %a = load i32, ptr addrspace(3) @dynamic1
  store i32 0, ptr addrspace(3) @static
  ret i32 %a
}

; case: dynamic_shared.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; Unsized shared arrays overlap.
define i32 @dynamic_shared.wrong() {
  %a = load i32, ptr addrspace(3) @dynamic1
  store i32 0, ptr addrspace(3) @dynamic2
  %b = load i32, ptr addrspace(3) @dynamic1
  ret i32 %b
}
define i32 @dynamic_shared.wrong.tgt() {
  %a = load i32, ptr addrspace(3) @dynamic1
  store i32 0, ptr addrspace(3) @dynamic2
  ret i32 %a
}

; case: barrier is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @barrier(ptr noalias %p) {
  %a = load i32, ptr %p
  call void @event() nosync willreturn
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @barrier.tgt(ptr noalias %p) {
  %a = load i32, ptr %p
  call void @event() nosync willreturn
  ret i32 %a
}

; case: barrier.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; Other threads have the same argument.
define i32 @barrier.wrong(ptr noalias %p) {
  %a = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @barrier.wrong.tgt(ptr noalias %p) {
  %a = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 %a
}

; case: constant is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @constant(ptr addrspace(4) %p) {
  %a = load i32, ptr addrspace(4) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr addrspace(4) %p
  ret i32 %b
}
define i32 @constant.tgt(ptr addrspace(4) %p) {
  %a = load i32, ptr addrspace(4) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 %a
}

; case: constant.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; Another thread may write global memory.
define i32 @constant.wrong(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr addrspace(1) %p
  ret i32 %b
}
define i32 @constant.wrong.tgt(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 %a
}

; case: readonly_outside_kernel is unproved by turns: %b reuses %a at 0; %b becomes %a
; Only in a kernel does that hold for all threads.
define i32 @readonly_outside_kernel(ptr noalias readonly %p) {
  %a = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @readonly_outside_kernel.tgt(ptr noalias readonly %p) {
  %a = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 %a
}

; case: acquire is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @acquire(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  %f = load atomic i32, ptr %q monotonic, align 4
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @acquire.tgt(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  %f = load atomic i32, ptr %q monotonic, align 4
  ret i32 %a
}

; case: acquire.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; An acquire shows the writes of other threads.
define i32 @acquire.wrong(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  %f = load atomic i32, ptr %q acquire, align 4
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @acquire.wrong.tgt(ptr noalias %p, ptr %q) {
  %a = load i32, ptr %p
  %f = load atomic i32, ptr %q acquire, align 4
  ret i32 %a
}

; case: escape is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @escape() {
  %p = alloca i32
  call void @poke(ptr %p)
  %a = load i32, ptr %p
  call void @event()
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @escape.tgt() {
  %p = alloca i32
  call void @poke(ptr %p)
  %a = load i32, ptr %p
  call void @event()
  ret i32 %a
}

; case: escape.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The callee may have kept the address.
define i32 @escape.wrong() {
  %p = alloca i32
  call void @take(ptr %p)
  %a = load i32, ptr %p
  call void @event()
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @escape.wrong.tgt() {
  %p = alloca i32
  call void @take(ptr %p)
  %a = load i32, ptr %p
  call void @event()
  ret i32 %a
}

; case: callee_writes is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @callee_writes() {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  call void @peek(ptr %p)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @callee_writes.tgt() {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  call void @peek(ptr %p)
  ret i32 %a
}

; case: callee_writes.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The callee writes through its argument.
define i32 @callee_writes.wrong() {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  call void @poke(ptr %p)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @callee_writes.wrong.tgt() {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  call void @poke(ptr %p)
  ret i32 %a
}

; case: mixed_pointer is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @mixed_pointer(ptr %q, i1 %c) {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  %r = select i1 %c, ptr %q, ptr null
  store i32 0, ptr %r
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @mixed_pointer.tgt(ptr %q, i1 %c) {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  %r = select i1 %c, ptr %q, ptr null
  store i32 0, ptr %r
  ret i32 %a
}

; case: mixed_pointer.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The `select` may give the alloca.
define i32 @mixed_pointer.wrong(ptr %q, i1 %c) {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  %r = select i1 %c, ptr %q, ptr %p
  store i32 0, ptr %r
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @mixed_pointer.wrong.tgt(ptr %q, i1 %c) {
  %p = alloca i32
  store i32 1, ptr %p
  %a = load i32, ptr %p
  %r = select i1 %c, ptr %q, ptr %p
  store i32 0, ptr %r
  ret i32 %a
}

; case: fill is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @fill(ptr %p, i64 %n) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -8
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @fill.tgt(ptr %p, i64 %n) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -8
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
  ret i32 %a
}

; case: fill.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The length is not known.
define i32 @fill.wrong(ptr %p, i64 %n) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -8
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @fill.wrong.tgt(ptr %p, i64 %n) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 -8
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  ret i32 %a
}

; case: side_block is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @side_block(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  ret i32 0
join:
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @side_block.tgt(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  ret i32 0
join:
  ret i32 %a
}

; case: side_block.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; One way passes the store.
define i32 @side_block.wrong(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  br label %join
join:
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @side_block.wrong.tgt(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  br label %join
join:
  ret i32 %a
}

; case: later_in_loop is proved by turns: %b reuses %a at 0; %b becomes %a
define void @later_in_loop(ptr noalias %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %b = load i32, ptr %p
  %n = add i32 %b, 1
  br label %latch
latch:
  store i32 %n, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @later_in_loop.tgt(ptr noalias %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %n = add i32 %a, 1
  br label %latch
latch:
  store i32 %n, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: later_in_loop.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The store comes before the next iteration's load.
define void @later_in_loop.wrong(ptr %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %b = load i32, ptr %p
  %n = add i32 %b, 1
  br label %latch
latch:
  store i32 %n, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @later_in_loop.wrong.tgt(ptr %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %n = add i32 %a, 1
  br label %latch
latch:
  store i32 %n, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: irreducible is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @irreducible(ptr noalias %p, ptr %q, i1 %c, i1 %d) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %left, label %right
left:
  %b = load i32, ptr %p
  br i1 %d, label %right, label %exit
right:
  store i32 0, ptr %q
  br label %left
exit:
  ret i32 %b
}
define i32 @irreducible.tgt(ptr noalias %p, ptr %q, i1 %c, i1 %d) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %right, label %exit
right:
  store i32 0, ptr %q
  br label %left
exit:
  ret i32 %a
}

; case: irreducible.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The other entry of the cycle stores.
define i32 @irreducible.wrong(ptr %p, ptr %q, i1 %c, i1 %d) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %left, label %right
left:
  %b = load i32, ptr %p
  br i1 %d, label %right, label %exit
right:
  store i32 0, ptr %q
  br label %left
exit:
  ret i32 %b
}
define i32 @irreducible.wrong.tgt(ptr %p, ptr %q, i1 %c, i1 %d) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %right, label %exit
right:
  store i32 0, ptr %q
  br label %left
exit:
  ret i32 %a
}

; case: other_address is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @other_address(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 0
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @other_address.tgt(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 0
  ret i32 %a
}

; case: other_address.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; It reads other bytes.
define i32 @other_address.wrong(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @other_address.wrong.tgt(ptr %p) {
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  ret i32 %a
}

; case: volatile is unproved by turns: %b reuses %a at 0; %b becomes %a
; A volatile load is an event.
define i32 @volatile(ptr %p) {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %p
  ret i32 %b
}
define i32 @volatile.tgt(ptr %p) {
  %a = load i32, ptr %p
  ret i32 %a
}

; case: promise is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @promise(ptr %p) {
  %a = load i32, ptr %p, !range !1
  %b = load i32, ptr %p, !range !1
  ret i32 %b
}
define i32 @promise.tgt(ptr %p) {
  %a = load i32, ptr %p, !range !1
  ret i32 %a
}

; case: promise.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The earlier load is poison outside its range.
define i32 @promise.wrong(ptr %p) {
  %a = load i32, ptr %p, !range !1
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @promise.wrong.tgt(ptr %p) {
  %a = load i32, ptr %p, !range !1
  ret i32 %a
}

; case: part_of_store is proved by turns: %b reuses store at 4; %b becomes %n
define i32 @part_of_store(ptr %p, i64 %x) {
  store i64 %x, ptr %p ; as store
  %q = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @part_of_store.tgt(ptr %p, i64 %x) {
  store i64 %x, ptr %p ; as store
  %q = getelementptr i8, ptr %p, i64 4
  %s = lshr i64 %x, 32
  %n = trunc i64 %s to i32
  ret i32 %n
}

; case: part_of_store.wrong is unproved by turns: %b reuses store at 4; %b becomes %n
; That is the low half.
define i32 @part_of_store.wrong(ptr %p, i64 %x) {
  store i64 %x, ptr %p ; as store
  %q = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @part_of_store.wrong.tgt(ptr %p, i64 %x) {
  store i64 %x, ptr %p ; as store
  %q = getelementptr i8, ptr %p, i64 4
  %s = lshr i64 %x, 0
  %n = trunc i64 %s to i32
  ret i32 %n
}

; case: part_of_load is proved by turns: %b reuses %a at 0; %b becomes %n
define i32 @part_of_load(ptr %p) {
  %a = load i64, ptr %p, !noundef !0
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @part_of_load.tgt(ptr %p) {
  %a = load i64, ptr %p, !noundef !0
  %n = trunc i64 %a to i32
  ret i32 %n
}

; case: part_of_load.wrong is unproved by turns: %b reuses %a at 0; %b becomes %n
; Poison in the high half makes the whole earlier load poison.
define i32 @part_of_load.wrong(ptr %p) {
  %a = load i64, ptr %p
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @part_of_load.wrong.tgt(ptr %p) {
  %a = load i64, ptr %p
  %n = trunc i64 %a to i32
  ret i32 %n
}

; case: other_type is proved by turns: %b reuses %a at 0; %b becomes %n
define float @other_type(ptr %p) {
  %a = load i32, ptr %p
  %b = load float, ptr %p
  ret float %b
}
define float @other_type.tgt(ptr %p) {
  %a = load i32, ptr %p
  %n = bitcast i32 %a to float
  ret float %n
}

; case: other_type.wrong is unproved by turns: %b reuses %a at 0; %b becomes %n
; The earlier load is poison outside its range.
define float @other_type.wrong(ptr %p) {
  %a = load i32, ptr %p, !range !1
  %b = load float, ptr %p
  ret float %b
}
define float @other_type.wrong.tgt(ptr %p) {
  %a = load i32, ptr %p, !range !1
  %n = bitcast i32 %a to float
  ret float %n
}

; case: beyond_store is unproved by turns: %b reuses store at 0; %b becomes %n
; Two of the bytes were not stored.
define i32 @beyond_store(ptr %p, i16 %x) {
  store i16 %x, ptr %p ; as store
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @beyond_store.tgt(ptr %p, i16 %x) {
  store i16 %x, ptr %p ; as store
  %n = zext i16 %x to i32
  ret i32 %n
}

; case: far_offset is unproved by turns: %b reuses store at 18446744073709551612; %b becomes %x
; Those are the bytes before the store.
define i32 @far_offset(ptr %p, i32 %x) {
  store i32 %x, ptr %p ; as store
  %q = getelementptr i8, ptr %p, i64 -4
  %b = load i32, ptr %q
  ret i32 %b
}
define i32 @far_offset.tgt(ptr %p, i32 %x) {
  store i32 %x, ptr %p ; as store
  %q = getelementptr i8, ptr %p, i64 -4
  ret i32 %x
}

; case: later_access is proved by turns: %b reuses store at 0; %b becomes %x
define i32 @later_access(ptr %p, i32 %x) {
  store i32 %x, ptr %p ; as store
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @later_access.tgt(ptr %p, i32 %x) {
  store i32 %x, ptr %p ; as store
  ret i32 %x
}

; case: later_access.wrong is unproved by turns: %b reuses store at 0; %b becomes %x
; The store comes after the load.
define i32 @later_access.wrong(ptr %p, i32 %x) {
  %b = load i32, ptr %p
  store i32 %x, ptr %p ; as store
  ret i32 %b
}
define i32 @later_access.wrong.tgt(ptr %p, i32 %x) {
  store i32 %x, ptr %p ; as store
  ret i32 %x
}

!0 = !{}
!1 = !{i32 0, i32 10}

; case: volatile_source is unproved by turns: %b becomes %a; %b reuses %a at 0
; What a volatile copy reads may change, although the copy does not write it.
define i32 @volatile_source(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  %a = load i32, ptr addrspace(1) %p
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %q, ptr addrspace(1) readonly %p, i64 4, i1 true)
  %b = load i32, ptr addrspace(1) %p
  ret i32 %b
}

define i32 @volatile_source.tgt(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  %a = load i32, ptr addrspace(1) %p
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %q, ptr addrspace(1) readonly %p, i64 4, i1 true)
  ret i32 %a
}

declare void @llvm.memcpy.p3.p1.i64(ptr addrspace(3), ptr addrspace(1), i64, i1)

; case: own_value is proved by turns: %b reuses %a at 0; %b becomes %a
define i32 @own_value(ptr %p, ptr %q) {
  %a = load i32, ptr %p, align 4
  store i32 %a, ptr %q, align 4
  %b = load i32, ptr %p, align 4
  ret i32 %b
}
define i32 @own_value.tgt(ptr %p, ptr %q) {
  %a = load i32, ptr %p, align 4
  store i32 %a, ptr %q, align 4
  ret i32 %a
}

; case: own_value.wrong is unproved by turns: %b reuses %a at 0; %b becomes %a
; The store may cover half of it.
define i32 @own_value.wrong(ptr %p, ptr %q) {
  %a = load i32, ptr %p, align 4
  store i32 %a, ptr %q, align 2
  %b = load i32, ptr %p, align 4
  ret i32 %b
}
define i32 @own_value.wrong.tgt(ptr %p, ptr %q) {
  %a = load i32, ptr %p, align 4
  store i32 %a, ptr %q, align 2
  ret i32 %a
}
