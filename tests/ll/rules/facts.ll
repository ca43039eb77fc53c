; What the `replace` rule may take as known: lemmas, branches, `assume`s, promises and dead edges.

declare void @use(i32)
declare void @event()
declare void @llvm.assume(i1)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; case: branch is proved by replace
define i32 @branch(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %then, label %else
then:
  ret i32 %x
else:
  ret i32 0
}
define i32 @branch.tgt(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %then, label %else
then:
  ret i32 5
else:
  ret i32 0
}

; case: branch.wrong is unproved by replace
; It is the other edge that shows this.
define i32 @branch.wrong(i32 %x) {
entry:
  %c = icmp ne i32 %x, 5
  br i1 %c, label %then, label %else
then:
  ret i32 %x
else:
  ret i32 0
}
define i32 @branch.wrong.tgt(i32 %x) {
entry:
  %c = icmp ne i32 %x, 5
  br i1 %c, label %then, label %else
then:
  ret i32 5
else:
  ret i32 0
}

; case: branch_and_join is unproved by replace
; The block is reached by both edges.
define i32 @branch_and_join(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %then, label %else
else:
  br label %then
then:
  ret i32 %x
}
define i32 @branch_and_join.tgt(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %then, label %else
else:
  br label %then
then:
  ret i32 5
}

; case: edge is proved by replace
define i32 @edge(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %join, label %else
else:
  br label %join
join:
  %p = phi i32 [ %x, %entry ], [ 0, %else ]
  ret i32 %p
}
define i32 @edge.tgt(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %join, label %else
else:
  br label %join
join:
  %p = phi i32 [ 5, %entry ], [ 0, %else ]
  ret i32 %p
}

; case: edge.wrong is unproved by replace
; Both edges lead to the phi.
define i32 @edge.wrong(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %join, label %join
join:
  %p = phi i32 [ %x, %entry ], [ %x, %entry ]
  ret i32 %p
}
define i32 @edge.wrong.tgt(i32 %x) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %c, label %join, label %join
join:
  %p = phi i32 [ 5, %entry ], [ 5, %entry ]
  ret i32 %p
}

; case: equal_pointers is unproved by replace
; Equal addresses may be of different objects.
define void @equal_pointers(ptr %p, ptr %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  store i32 0, ptr %p ; as store
  ret void
else:
  ret void
}
define void @equal_pointers.tgt(ptr %p, ptr %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  store i32 0, ptr %q ; as store
  ret void
else:
  ret void
}

; case: assume is proved by replace
define i32 @assume(i32 %x) {
  %c = icmp eq i32 %x, 5
  call void @llvm.assume(i1 %c)
  call void @use(i32 %x) ; as use
  ret i32 0
}
define i32 @assume.tgt(i32 %x) {
  %c = icmp eq i32 %x, 5
  call void @llvm.assume(i1 %c)
  call void @use(i32 5) ; as use
  ret i32 0
}

; case: assume.wrong is unproved by replace
; The call may not return, so the `assume` says nothing before it.
define i32 @assume.wrong(i32 %x) {
  %c = icmp eq i32 %x, 5
  call void @use(i32 %x) ; as use
  call void @llvm.assume(i1 %c)
  ret i32 0
}
define i32 @assume.wrong.tgt(i32 %x) {
  %c = icmp eq i32 %x, 5
  call void @use(i32 5) ; as use
  call void @llvm.assume(i1 %c)
  ret i32 0
}

; case: assume_elsewhere is unproved by replace
; Only one way passes the `assume`.
define i32 @assume_elsewhere(i32 %x, i1 %d) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %d, label %then, label %join
then:
  call void @llvm.assume(i1 %c)
  br label %join
join:
  ret i32 %x
}
define i32 @assume_elsewhere.tgt(i32 %x, i1 %d) {
entry:
  %c = icmp eq i32 %x, 5
  br i1 %d, label %then, label %join
then:
  call void @llvm.assume(i1 %c)
  br label %join
join:
  ret i32 5
}

; case: assume_and_division is proved by replace
define void @assume_and_division(i32 %x) {
  %c = icmp ne i32 %x, 0
  call void @llvm.assume(i1 %c)
  ret void
}
define void @assume_and_division.tgt(i32 %x) {
  %q = udiv i32 1, %x
  %c = icmp ne i32 %x, 0
  call void @llvm.assume(i1 %c)
  ret void
}

; case: assume_and_division.wrong is unproved by replace
; The call may not return.
define void @assume_and_division.wrong(i32 %x) {
  call void @event()
  %c = icmp ne i32 %x, 0
  call void @llvm.assume(i1 %c)
  ret void
}
define void @assume_and_division.wrong.tgt(i32 %x) {
  %q = udiv i32 1, %x
  call void @event()
  %c = icmp ne i32 %x, 0
  call void @llvm.assume(i1 %c)
  ret void
}

; case: even_counter is proved by replace: %i has 0 in 1; %j has 0 in 1; %b becomes 0
define i32 @even_counter(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  br i1 %c, label %loop, label %exit
exit:
  %b = and i32 %i, 1
  ret i32 %b
}
define i32 @even_counter.tgt(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}

; case: even_counter.wrong is unproved by replace: %i has 0 in 1; %j has 0 in 1; %b becomes 0
; An odd step breaks the lemma.
define i32 @even_counter.wrong(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 3
  br i1 %c, label %loop, label %exit
exit:
  %b = and i32 %i, 1
  ret i32 %b
}
define i32 @even_counter.wrong.tgt(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 3
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}

; case: bounded_counter is proved by replace: %i is from 0 to 9; %b becomes true
define i1 @bounded_counter() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp slt i32 %j, 10
  br i1 %c, label %loop, label %exit
exit:
  %b = icmp slt i32 %i, 10
  ret i1 %b
}
define i1 @bounded_counter.tgt() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp slt i32 %j, 10
  br i1 %c, label %loop, label %exit
exit:
  ret i1 true
}

; case: bounded_counter.wrong is unproved by replace: %i is from 0 to 9; %b becomes true
; The counter reaches 10.
define i1 @bounded_counter.wrong() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp sle i32 %j, 10
  br i1 %c, label %loop, label %exit
exit:
  %b = icmp slt i32 %i, 10
  ret i1 %b
}
define i1 @bounded_counter.wrong.tgt() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp sle i32 %j, 10
  br i1 %c, label %loop, label %exit
exit:
  ret i1 true
}

; case: empty_range is unproved by replace: %a is from 1 to 0
; A lemma that no value fits proves nothing.
define i32 @empty_range(ptr %p) {
  %a = load i32, ptr %p
  ret i32 %a
}
define i32 @empty_range.tgt(ptr %p) {
  %a = load i32, ptr %p
  ret i32 0
}

; case: own_fact is proved by replace: %a has 0 in 0xffffffff; %a becomes 0
define i32 @own_fact(i32 %x) {
  %a = and i32 %x, 0
  ret i32 %a
}
define i32 @own_fact.tgt(i32 %x) {
  ret i32 0
}

; case: own_fact.wrong is unproved by replace: %a has 0 in 0xffffffff; %a becomes 0
; The lemma cannot prove itself.
define i32 @own_fact.wrong(i32 %x) {
  %a = and i32 %x, 1
  ret i32 %a
}
define i32 @own_fact.wrong.tgt(i32 %x) {
  ret i32 0
}

; case: fact_through_freeze is proved by replace: %a has 0 in 1; %f has 0 in 1; %b becomes 0
define i32 @fact_through_freeze(i32 %x) {
  %a = shl i32 %x, 1
  %f = freeze i32 %a
  %b = and i32 %a, 1
  ret i32 %b
}
define i32 @fact_through_freeze.tgt(i32 %x) {
  %a = shl i32 %x, 1
  %f = freeze i32 %a
  ret i32 0
}

; case: fact_through_freeze.wrong is unproved by replace: %a has 0 in 1; %f has 0 in 1; %b becomes 0
; Frozen poison has any bits.
define i32 @fact_through_freeze.wrong(i32 %x) {
  %a = shl i32 %x, 1
  %f = freeze i32 %a
  %b = and i32 %f, 1
  ret i32 %b
}
define i32 @fact_through_freeze.wrong.tgt(i32 %x) {
  %a = shl i32 %x, 1
  %f = freeze i32 %a
  ret i32 0
}

; case: fact_of_undef is proved by replace: %p has 0 in 1
define i32 @fact_of_undef(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ 4, %entry ], [ 2, %then ]
  %b = and i32 %p, -2
  ret i32 %b
}
define i32 @fact_of_undef.tgt(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ 4, %entry ], [ 2, %then ]
  %b = and i32 %p, -1
  ret i32 %b
}

; case: fact_of_undef.wrong is unproved by replace: %p has 0 in 1
; An `undef` that stays may be odd.
define i32 @fact_of_undef.wrong(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ undef, %entry ], [ 2, %then ]
  %b = and i32 %p, -2
  ret i32 %b
}
define i32 @fact_of_undef.wrong.tgt(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ undef, %entry ], [ 2, %then ]
  %b = and i32 %p, -1
  ret i32 %b
}

; case: range is proved by replace: %b becomes true
define i1 @range(ptr %p) {
  %a = load i32, ptr %p, !range !0
  %b = icmp ult i32 %a, 10
  ret i1 %b
}
define i1 @range.tgt(ptr %p) {
  %a = load i32, ptr %p, !range !0
  ret i1 true
}

; case: range.wrong is unproved by replace: %b becomes true
; The value may be 9.
define i1 @range.wrong(ptr %p) {
  %a = load i32, ptr %p, !range !0
  %b = icmp ult i32 %a, 9
  ret i1 %b
}
define i1 @range.wrong.tgt(ptr %p) {
  %a = load i32, ptr %p, !range !0
  ret i1 true
}

; case: range_and_division is proved by replace
define void @range_and_division(i32 noundef range(i32 1, 10) %x) {
  ret void
}
define void @range_and_division.tgt(i32 noundef range(i32 1, 10) %x) {
  %q = udiv i32 1, %x
  ret void
}

; case: range_and_division.wrong is unproved by replace
; A value outside the range is poison, and no divisor.
define void @range_and_division.wrong(i32 range(i32 1, 10) %x) {
  ret void
}
define void @range_and_division.wrong.tgt(i32 range(i32 1, 10) %x) {
  %q = udiv i32 1, %x
  ret void
}

; case: register is proved by replace: %b becomes true
define i1 @register() {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b = icmp ult i32 %t, 1024
  ret i1 %b
}
define i1 @register.tgt() {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i1 true
}

; case: register.wrong is unproved by replace: %b becomes true
; A block may have 1024 threads.
define i1 @register.wrong() {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b = icmp ult i32 %t, 1023
  ret i1 %b
}
define i1 @register.wrong.tgt() {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i1 true
}

; case: dead_edge is proved by replace: %i has 0 in 0xffffffff; %i becomes 0; %d becomes false
define i32 @dead_edge(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  %d = icmp ne i32 %i, 0
  br i1 %d, label %loop, label %exit
exit:
  ret i32 %i
}
define i32 @dead_edge.tgt(i1 %c) {
entry:
  br label %loop
loop:
  br i1 false, label %loop, label %exit
exit:
  ret i32 0
}

; case: dead_edge.wrong is unproved by replace: %i has 0 in 0xffffffff; %i becomes 0; %d becomes false
; The loop does run again.
define i32 @dead_edge.wrong(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  %d = icmp eq i32 %i, 0
  br i1 %d, label %loop, label %exit
exit:
  ret i32 %i
}
define i32 @dead_edge.wrong.tgt(i1 %c) {
entry:
  br label %loop
loop:
  br i1 false, label %loop, label %exit
exit:
  ret i32 0
}

; case: irreducible is proved by replace: %a has 0 in 1; %b has 0 in 1; %r becomes 0
define i32 @irreducible(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %b, %right ]
  br i1 %d, label %right, label %exit
right:
  %b = phi i32 [ 2, %entry ], [ %a, %left ]
  br label %left
exit:
  %r = and i32 %a, 1
  ret i32 %r
}
define i32 @irreducible.tgt(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %b, %right ]
  br i1 %d, label %right, label %exit
right:
  %b = phi i32 [ 2, %entry ], [ %a, %left ]
  br label %left
exit:
  ret i32 0
}

; case: irreducible.wrong is unproved by replace: %a has 0 in 1; %b has 0 in 1; %r becomes 0
; The second entry brings an odd number.
define i32 @irreducible.wrong(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %b, %right ]
  br i1 %d, label %right, label %exit
right:
  %b = phi i32 [ 1, %entry ], [ %a, %left ]
  br label %left
exit:
  %r = and i32 %a, 1
  ret i32 %r
}
define i32 @irreducible.wrong.tgt(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %b, %right ]
  br i1 %d, label %right, label %exit
right:
  %b = phi i32 [ 1, %entry ], [ %a, %left ]
  br label %left
exit:
  ret i32 0
}

; case: earlier_iteration is unproved by replace
; The branch was about the value of the iteration before.
define void @earlier_iteration(ptr %p) {
entry:
  br label %loop
loop:
  %old = phi i32 [ 5, %entry ], [ %a, %loop ]
  %a = load volatile i32, ptr %p
  call void @use(i32 %a) ; as use
  %c = icmp eq i32 %a, 5
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @earlier_iteration.tgt(ptr %p) {
entry:
  br label %loop
loop:
  %old = phi i32 [ 5, %entry ], [ %a, %loop ]
  %a = load volatile i32, ptr %p
  call void @use(i32 5) ; as use
  %c = icmp eq i32 %a, 5
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

!0 = !{i32 0, i32 10}

; case: other_base is proved by replace
define void @other_base(ptr %p, ptr %q) {
  %i = ptrtoint ptr %q to i64
  %j = inttoptr i64 %i to ptr
  %k = ptrtoint ptr %p to i64
  %l = inttoptr i64 %k to ptr
  %c = icmp eq i64 %i, %k
  br i1 %c, label %same, label %end
same:
  store i8 0, ptr %j ; as write
  br label %end
end:
  ret void
}
define void @other_base.tgt(ptr %p, ptr %q) {
  %i = ptrtoint ptr %q to i64
  %j = inttoptr i64 %i to ptr
  %k = ptrtoint ptr %p to i64
  %l = inttoptr i64 %k to ptr
  %c = icmp eq i64 %i, %k
  br i1 %c, label %same, label %end
same:
  store i8 0, ptr %l ; as write
  br label %end
end:
  ret void
}

; case: other_base.wrong is unproved by replace
; The address is the same, but nothing may be written through %p.
define void @other_base.wrong(ptr readonly %p, ptr %q) {
  %i = ptrtoint ptr %q to i64
  %j = inttoptr i64 %i to ptr
  %k = ptrtoint ptr %p to i64
  %l = inttoptr i64 %k to ptr
  %c = icmp eq i64 %i, %k
  br i1 %c, label %same, label %end
same:
  store i8 0, ptr %j ; as write
  br label %end
end:
  ret void
}
define void @other_base.wrong.tgt(ptr readonly %p, ptr %q) {
  %i = ptrtoint ptr %q to i64
  %j = inttoptr i64 %i to ptr
  %k = ptrtoint ptr %p to i64
  %l = inttoptr i64 %k to ptr
  %c = icmp eq i64 %i, %k
  br i1 %c, label %same, label %end
same:
  store i8 0, ptr %l ; as write
  br label %end
end:
  ret void
}

; case: case is proved by replace: %a becomes 2; %b becomes false
define i32 @case(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 2, label %other ]
one:
  %a = add i32 %x, 1
  ret i32 %a
other:
  %b = icmp eq i32 %x, 1
  %c = zext i1 %b to i32
  ret i32 %c
}
define i32 @case.tgt(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 2, label %other ]
one:
  ret i32 2
other:
  %c = zext i1 false to i32
  ret i32 %c
}

; case: case.wrong is unproved by replace: %a becomes 2
; Two cases lead there.
define i32 @case.wrong(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 2, label %one ]
one:
  %a = add i32 %x, 1
  ret i32 %a
other:
  %b = icmp eq i32 %x, 1
  %c = zext i1 %b to i32
  ret i32 %c
}
define i32 @case.wrong.tgt(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 2, label %one ]
one:
  ret i32 2
other:
  %b = icmp eq i32 %x, 1
  %c = zext i1 %b to i32
  ret i32 %c
}

; case: default.wrong is unproved by replace: %b becomes false
; A case leads there too.
define i32 @default.wrong(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 2, label %other ]
one:
  %a = add i32 %x, 1
  ret i32 %a
other:
  %b = icmp eq i32 %x, 2
  %c = zext i1 %b to i32
  ret i32 %c
}
define i32 @default.wrong.tgt(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 2, label %other ]
one:
  %a = add i32 %x, 1
  ret i32 %a
other:
  %c = zext i1 false to i32
  ret i32 %c
}
