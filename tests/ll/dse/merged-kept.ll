; run: opt --passes=dse
; rewrites: none

define void @under_aligned(ptr %p, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %p, align 4
  store i32 %x, ptr %second, align 4
  ret void
}

define void @straddles(ptr align 8 %p, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  %third = getelementptr i32, ptr %p, i64 2
  store i32 %x, ptr %second
  store i32 %x, ptr %third
  ret void
}

; Another thread may own the bytes between.
define void @gap(ptr align 16 %p, i32 %x) {
  %third = getelementptr i32, ptr %p, i64 2
  store i32 %x, ptr %p
  store i32 %x, ptr %third
  ret void
}

define void @gap_filled_before_a_fence(ptr align 16 %p, i32 %x) {
  %third = getelementptr i32, ptr %p, i64 2
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  fence seq_cst
  store i32 %x, ptr %p
  store i32 %x, ptr %third
  ret void
}

define i32 @read_between(ptr align 8 %p, ptr %q, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %p
  %seen = load i32, ptr %q
  store i32 %x, ptr %second
  ret i32 %seen
}

define void @written_between(ptr align 8 %p, ptr %q, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %p
  store i32 0, ptr %q
  store i32 %x, ptr %second
  ret void
}

define void @barrier(ptr addrspace(3) align 8 %p, i32 %x) {
  %second = getelementptr i32, ptr addrspace(3) %p, i64 1
  store i32 %x, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier0()
  store i32 %x, ptr addrspace(3) %second
  ret void
}

define void @relaxed_atomic(ptr addrspace(1) align 8 %p, ptr addrspace(3) %count, i32 %x) {
  %second = getelementptr i32, ptr addrspace(1) %p, i64 1
  store i32 %x, ptr addrspace(1) %p
  %old = atomicrmw add ptr addrspace(3) %count, i32 1 monotonic
  store i32 %x, ptr addrspace(1) %second
  ret void
}

define void @volatile_and_atomic(ptr align 8 %p, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  store volatile i32 %x, ptr %p
  store atomic i32 %x, ptr %second monotonic, align 4
  ret void
}

define void @two_blocks(ptr align 8 %p, i32 %x, i1 %c) {
entry:
  %second = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %p
  br i1 %c, label %then, label %exit
then:
  store i32 %x, ptr %second
  br label %exit
exit:
  ret void
}

; The aligned load comes after a call that may never return.
define void @aligned_too_late(ptr %p, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %p
  store i32 %x, ptr %second
  call void @unknown()
  %all = load volatile i64, ptr %p, align 8
  ret void
}

define void @pointer_and_integer(ptr align 16 %p, ptr %a, i64 %x) {
  %second = getelementptr ptr, ptr %p, i64 1
  store ptr %a, ptr %p
  store i64 %x, ptr %second
  ret void
}

declare void @llvm.nvvm.barrier0()
declare void @unknown()
