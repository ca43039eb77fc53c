; Instructions that are hoisted or sunk.

declare void @use(i32)
declare void @event()
declare i32 @llvm.ctpop.i32(i32)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.activemask()

; case: division is proved by replace
define i32 @division(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = udiv i32 %x, 3
  ret i32 %a
else:
  ret i32 0
}
define i32 @division.tgt(i32 %x, i32 %y, i1 %c) {
entry:
  %a = udiv i32 %x, 3
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: division.wrong is unproved by replace
; The divisor may be zero.
define i32 @division.wrong(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = udiv i32 %x, %y
  ret i32 %a
else:
  ret i32 0
}
define i32 @division.wrong.tgt(i32 %x, i32 %y, i1 %c) {
entry:
  %a = udiv i32 %x, %y
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: signed_division is proved by replace
define i32 @signed_division(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = sdiv i32 %x, -2
  ret i32 %a
else:
  ret i32 0
}
define i32 @signed_division.tgt(i32 %x, i1 %c) {
entry:
  %a = sdiv i32 %x, -2
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: signed_division.wrong is unproved by replace
; The least number over -1 overflows.
define i32 @signed_division.wrong(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = sdiv i32 %x, -1
  ret i32 %a
else:
  ret i32 0
}
define i32 @signed_division.wrong.tgt(i32 %x, i1 %c) {
entry:
  %a = sdiv i32 %x, -1
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: noundef is proved by replace
define i32 @noundef(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %a
else:
  ret i32 0
}
define i32 @noundef.tgt(i32 %x, i1 %c) {
entry:
  %a = call i32 @llvm.ctpop.i32(i32 %x)
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: noundef.wrong is unproved by replace
; It is undefined for poison.
define i32 @noundef.wrong(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = call i32 @llvm.ctpop.i32(i32 noundef %x)
  ret i32 %a
else:
  ret i32 0
}
define i32 @noundef.wrong.tgt(i32 %x, i1 %c) {
entry:
  %a = call i32 @llvm.ctpop.i32(i32 noundef %x)
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: division_over_event is proved by replace
define i32 @division_over_event(i32 %x, i32 %y, i1 %c) {
entry:
  br label %then
then:
  %a = udiv i32 %x, %y
  ret i32 %a
else:
  ret i32 0
}
define i32 @division_over_event.tgt(i32 %x, i32 %y, i1 %c) {
entry:
  %a = udiv i32 %x, %y
  br label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: division_over_event.wrong is unproved by replace
; The call may never return.
define i32 @division_over_event.wrong(i32 %x, i32 %y, i1 %c) {
entry:
  call void @event()
  br label %then
then:
  %a = udiv i32 %x, %y
  ret i32 %a
else:
  ret i32 0
}
define i32 @division_over_event.wrong.tgt(i32 %x, i32 %y, i1 %c) {
entry:
  %a = udiv i32 %x, %y
  call void @event()
  br label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: guarded_load is proved by replace
define i32 @guarded_load(ptr %p, i1 %c) {
entry:
  br label %then
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @guarded_load.tgt(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: guarded_load.wrong is unproved by replace
; The pointer may be valid only under the branch.
define i32 @guarded_load.wrong(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @guarded_load.wrong.tgt(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: load_over_store is proved by replace
define i32 @load_over_store(ptr noalias %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %q
  br label %then
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_over_store.tgt(ptr noalias %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  store i32 1, ptr %q
  br label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: load_over_store.wrong is unproved by replace
; The pointers may be equal.
define i32 @load_over_store.wrong(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %q
  br label %then
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_over_store.wrong.tgt(ptr %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  store i32 1, ptr %q
  br label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: load_over_event is proved by replace
define i32 @load_over_event(ptr addrspace(4) %p, i1 %c) {
entry:
  br label %then
then:
  %a = load i32, ptr addrspace(4) %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_over_event.tgt(ptr addrspace(4) %p, i1 %c) {
entry:
  %a = load i32, ptr addrspace(4) %p
  br label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: load_over_event.wrong is unproved by replace
; The call may never return.
define i32 @load_over_event.wrong(ptr addrspace(4) %p, i1 %c) {
entry:
  call void @event()
  br label %then
then:
  %a = load i32, ptr addrspace(4) %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_over_event.wrong.tgt(ptr addrspace(4) %p, i1 %c) {
entry:
  %a = load i32, ptr addrspace(4) %p
  call void @event()
  br label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: load_over_loop is proved by replace
define i32 @load_over_loop(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %then, label %then
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_over_loop.tgt(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  br i1 %c, label %then, label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: load_over_loop.wrong is unproved by replace
; The loop may never end.
define i32 @load_over_loop.wrong(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %then
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_over_loop.wrong.tgt(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  br i1 %c, label %loop, label %then
then:
  ret i32 %a
else:
  ret i32 0
}

; case: convergent is proved by replace
define i32 @convergent(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %a
else:
  ret i32 0
}
define i32 @convergent.tgt(i32 %x, i1 %c) {
entry:
  %a = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: convergent.wrong is unproved by replace
; Other threads are active there.
define i32 @convergent.wrong(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = call i32 @llvm.nvvm.activemask()
  ret i32 %a
else:
  ret i32 0
}
define i32 @convergent.wrong.tgt(i32 %x, i1 %c) {
entry:
  %a = call i32 @llvm.nvvm.activemask()
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}

; case: load_under_store is proved by replace
define i32 @load_under_store(ptr noalias %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  store i32 1, ptr %q
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_under_store.tgt(ptr noalias %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %q
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}

; case: load_under_store.wrong is unproved by replace
; The pointers may be equal.
define i32 @load_under_store.wrong(ptr %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  store i32 1, ptr %q
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_under_store.wrong.tgt(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %q
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}

; case: load_after_life is proved by replace
define i32 @load_after_life(i32 %x, i1 %c) {
entry:
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  store i32 %x, ptr %p
  %a = load i32, ptr %p
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_after_life.tgt(i32 %x, i1 %c) {
entry:
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  store i32 %x, ptr %p
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}

; case: load_after_life.wrong is unproved by replace
; The object is dead by then.
define i32 @load_after_life.wrong(i32 %x, i1 %c) {
entry:
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  store i32 %x, ptr %p
  %a = load i32, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}
define i32 @load_after_life.wrong.tgt(i32 %x, i1 %c) {
entry:
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  store i32 %x, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  ret i32 %a
else:
  ret i32 0
}

; case: freeze_and_loop is proved by replace
define void @freeze_and_loop(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %a = freeze i32 %x
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @freeze_and_loop.tgt(i32 %x, i1 %c) {
entry:
  %a = freeze i32 %x
  br label %loop
loop:
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: freeze_and_loop.wrong is unproved by replace
; Each iteration would choose anew.
define void @freeze_and_loop.wrong(i32 %x, i1 %c) {
entry:
  %a = freeze i32 %x
  br label %loop
loop:
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @freeze_and_loop.wrong.tgt(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %a = freeze i32 %x
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: load_out_of_loop is proved by replace
define void @load_out_of_loop(ptr noalias %p, ptr %q, i1 %c) {
entry:
  br label %loop
loop:
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  store i32 %b, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @load_out_of_loop.tgt(ptr noalias %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %b = add i32 %a, 1
  store i32 %b, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: load_out_of_loop.wrong is unproved by replace
; The store may change what the next iteration loads.
define void @load_out_of_loop.wrong(ptr %p, ptr %q, i1 %c) {
entry:
  br label %loop
loop:
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  store i32 %b, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @load_out_of_loop.wrong.tgt(ptr %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %b = add i32 %a, 1
  store i32 %b, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: guarded_operand is unproved by replace: %d becomes %y
; The divisor is 1 only under the branch.
define i32 @guarded_operand(i32 %x, i32 %y) {
entry:
  %c = icmp eq i32 %y, 1
  br i1 %c, label %then, label %else
then:
  %d = or i32 %y, 1
  %a = udiv i32 %x, %d
  ret i32 %a
else:
  ret i32 0
}
define i32 @guarded_operand.tgt(i32 %x, i32 %y) {
entry:
  %a = udiv i32 %x, %y
  %c = icmp eq i32 %y, 1
  br i1 %c, label %then, label %else
then:
  ret i32 %a
else:
  ret i32 0
}
