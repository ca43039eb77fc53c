; run: opt --passes=dse
; In each, something could tell the folded store from the two.
; rewrites: none

define i32 @read_between(ptr %p) {
  store i32 0, ptr %p
  %x = load i32, ptr %p
  store i8 1, ptr %p
  ret i32 %x
}

define void @written_between(ptr %p, ptr %q) {
  store i32 0, ptr %p
  store i8 5, ptr %q
  store i8 1, ptr %p
  ret void
}

define void @one_path(ptr %p, i1 %c) {
entry:
  store i32 0, ptr %p
  br i1 %c, label %then, label %exit
then:
  store i8 1, ptr %p
  br label %exit
exit:
  ret void
}

define void @barrier(ptr addrspace(3) %p) {
  store i32 0, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier0()
  store i8 1, ptr addrspace(3) %p
  ret void
}

define void @atomic(ptr addrspace(1) %p, ptr addrspace(3) %count) {
  store i32 0, ptr addrspace(1) %p
  %old = atomicrmw add ptr addrspace(3) %count, i32 1 monotonic
  store i8 1, ptr addrspace(1) %p
  ret void
}

define void @volatile(ptr %p) {
  store volatile i32 0, ptr %p
  store i8 1, ptr %p
  ret void
}

define void @sticks_out(ptr %p) {
  %at3 = getelementptr i8, ptr %p, i64 3
  store i32 0, ptr %p
  store i16 257, ptr %at3, align 1
  ret void
}

declare void @llvm.nvvm.barrier0()
