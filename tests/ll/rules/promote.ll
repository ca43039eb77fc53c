; The `promote` rule: registers in place of an alloca.

declare void @use(i32)
declare void @take(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)

; case: last_store is proved by turns: %s dissolves at 0 4; %a reads %y; %a becomes %y
define i32 @last_store(i32 %x, i32 %y) {
  %s = alloca i32
  store i32 %x, ptr %s
  store i32 %y, ptr %s
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @last_store.tgt(i32 %x, i32 %y) {
  ret i32 %y
}

; case: last_store.wrong is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; A later store has replaced it.
define i32 @last_store.wrong(i32 %x, i32 %y) {
  %s = alloca i32
  store i32 %x, ptr %s
  store i32 %y, ptr %s
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @last_store.wrong.tgt(i32 %x, i32 %y) {
  ret i32 %x
}

; case: unwritten is proved by turns: %s dissolves at 0 4; %a reads 0; %a becomes 0
define i32 @unwritten(i32 %x) {
  %s = alloca i32
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @unwritten.tgt(i32 %x) {
  ret i32 0
}

; case: unwritten.wrong is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; Bytes that were never written are not poison.
define i32 @unwritten.wrong(i32 %x) {
  %s = alloca i32
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @unwritten.wrong.tgt(i32 %x) {
  ret i32 %x
}

; case: join is proved by turns: %s dissolves at 0 4; %a reads %r; %a becomes %r
define i32 @join(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 1, ptr %s
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %s
  br label %join
join:
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @join.tgt(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ %x, %then ]
  ret i32 %r
}

; case: join.wrong is unproved by turns: %s dissolves at 0 4; %a reads %r; %a becomes %r
; The entries are swapped.
define i32 @join.wrong(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 1, ptr %s
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %s
  br label %join
join:
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @join.wrong.tgt(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ 1, %then ]
  ret i32 %r
}

; case: loop is proved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
define void @loop(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br label %loop
loop:
  %a = load i32, ptr %s
  call void @use(i32 %a) ; as use
  br label %latch
latch:
  store i32 %a, ptr %s
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @loop.tgt(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  call void @use(i32 %x) ; as use
  br label %latch
latch:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: loop.wrong is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; The latch stores another value.
define void @loop.wrong(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br label %loop
loop:
  %a = load i32, ptr %s
  call void @use(i32 %a) ; as use
  br label %latch
latch:
  store i32 0, ptr %s
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @loop.wrong.tgt(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  call void @use(i32 %x) ; as use
  br label %latch
latch:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: stale is proved by turns: %s dissolves at 0 4; %a reads %r; %a becomes %r
define void @stale(ptr %p, i1 %c) {
entry:
  %s = alloca i32
  br label %loop
loop:
  %v = load volatile i32, ptr %p
  %a = load i32, ptr %s
  call void @use(i32 %a) ; as use
  store i32 %v, ptr %s
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @stale.tgt(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %r = phi i32 [ 0, %entry ], [ %v, %loop ]
  %v = load volatile i32, ptr %p
  call void @use(i32 %r) ; as use
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: stale.wrong is unproved by turns: %s dissolves at 0 4; %a reads %v; %a becomes %v
; The alloca has the value of the iteration before.
define void @stale.wrong(ptr %p, i1 %c) {
entry:
  %s = alloca i32
  br label %loop
loop:
  %v = load volatile i32, ptr %p
  %a = load i32, ptr %s
  call void @use(i32 %a) ; as use
  store i32 %v, ptr %s
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @stale.wrong.tgt(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %r = phi i32 [ 0, %entry ], [ %v, %loop ]
  %v = load volatile i32, ptr %p
  call void @use(i32 %v) ; as use
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: irreducible is proved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
define i32 @irreducible(i32 %x, i1 %c, i1 %d) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s ; as first
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %s
  br i1 %d, label %right, label %exit
right:
  store i32 %x, ptr %s
  br label %left
exit:
  ret i32 %a
}
define i32 @irreducible.tgt(i32 %x, i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %right, label %exit
right:
  br label %left
exit:
  ret i32 %x
}

; case: irreducible.wrong is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; The other entry of the cycle stores another value.
define i32 @irreducible.wrong(i32 %x, i1 %c, i1 %d) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s ; as first
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %s
  br i1 %d, label %right, label %exit
right:
  store i32 0, ptr %s
  br label %left
exit:
  ret i32 %a
}
define i32 @irreducible.wrong.tgt(i32 %x, i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %right, label %exit
right:
  br label %left
exit:
  ret i32 %x
}

; case: escape is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; The callee may write it.
define i32 @escape(i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s
  call void @take(ptr %s)
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @escape.tgt(i32 %x) {
  %s = alloca i32
  call void @take(ptr %s)
  ret i32 %x
}

; case: pointer_in_phi is proved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x; %q becomes %p
define i32 @pointer_in_phi(i32 %x, ptr %p, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br label %loop
loop:
  %q = phi ptr [ %p, %entry ], [ %p, %loop ]
  store i32 0, ptr %q ; as store
  br i1 %c, label %loop, label %exit
exit:
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @pointer_in_phi.tgt(i32 %x, ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  store i32 0, ptr %p ; as store
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %x
}

; case: pointer_in_phi.wrong is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x; %q becomes %p
; The second iteration stores to the alloca.
define i32 @pointer_in_phi.wrong(i32 %x, ptr %p, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br label %loop
loop:
  %q = phi ptr [ %p, %entry ], [ %s, %loop ]
  store i32 0, ptr %q ; as store
  br i1 %c, label %loop, label %exit
exit:
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @pointer_in_phi.wrong.tgt(i32 %x, ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  store i32 0, ptr %p ; as store
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %x
}

; case: volatile is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; A volatile load is an event.
define i32 @volatile(i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s
  %a = load volatile i32, ptr %s
  ret i32 %a
}
define i32 @volatile.tgt(i32 %x) {
  ret i32 %x
}

; case: half is proved by turns: %s dissolves at 0 4 8; %a reads %n; %a becomes %n
define i32 @half(i64 %x) {
  %s = alloca i64
  store i64 %x, ptr %s
  %q = getelementptr i8, ptr %s, i64 4
  %a = load i32, ptr %q
  ret i32 %a
}
define i32 @half.tgt(i64 %x) {
  %h = lshr i64 %x, 32
  %n = trunc i64 %h to i32
  ret i32 %n
}

; case: half.wrong is unproved by turns: %s dissolves at 0 4 8; %a reads %n; %a becomes %n
; That is the low half.
define i32 @half.wrong(i64 %x) {
  %s = alloca i64
  store i64 %x, ptr %s
  %q = getelementptr i8, ptr %s, i64 4
  %a = load i32, ptr %q
  ret i32 %a
}
define i32 @half.wrong.tgt(i64 %x) {
  %h = lshr i64 %x, 0
  %n = trunc i64 %h to i32
  ret i32 %n
}

; case: overwritten_part is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; A byte of it was stored later.
define i32 @overwritten_part(i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s
  store i8 0, ptr %s
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @overwritten_part.tgt(i32 %x) {
  ret i32 %x
}

; case: fill is proved by turns: %s dissolves at 0 4; %a reads 16843009; %a becomes 16843009
define i32 @fill() {
  %s = alloca i32
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 4, i1 false)
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @fill.tgt() {
  ret i32 16843009
}

; case: fill.wrong is unproved by turns: %s dissolves at 0 4; %a reads 1; %a becomes 1
; Each byte is filled.
define i32 @fill.wrong() {
  %s = alloca i32
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 4, i1 false)
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @fill.wrong.tgt() {
  ret i32 1
}

; case: new_life is proved by turns: %s dissolves at 0 4; %a reads 0; %a becomes 0
define i32 @new_life(i32 %x) {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(ptr %s)
  store i32 %x, ptr %s
  call void @llvm.lifetime.start.p0(ptr %s)
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @new_life.tgt(i32 %x) {
  ret i32 0
}

; case: new_life.wrong is unproved by turns: %s dissolves at 0 4; %a reads %x; %a becomes %x
; A new life forgets %x, which may be poison.
define i32 @new_life.wrong(i32 %x) {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(ptr %s)
  store i32 %x, ptr %s
  call void @llvm.lifetime.start.p0(ptr %s)
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @new_life.wrong.tgt(i32 %x) {
  ret i32 %x
}

; case: provenance is proved by turns: %s dissolves at 0 8; %a reads %p; %a becomes %p
define ptr @provenance(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %a = load ptr, ptr %s
  ret ptr %a
}
define ptr @provenance.tgt(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %n = inttoptr i64 %i to ptr
  ret ptr %p
}

; case: provenance.wrong is unproved by turns: %s dissolves at 0 8; %a reads %i; %a becomes %n
; A number has no provenance.
define ptr @provenance.wrong(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %a = load ptr, ptr %s
  ret ptr %a
}
define ptr @provenance.wrong.tgt(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %n = inttoptr i64 %i to ptr
  ret ptr %n
}

; case: odd_width is proved by turns: %s dissolves at 0 1; %a reads %x; %a becomes %x
define i8 @odd_width(i8 %x) {
  %s = alloca i8
  store i8 %x, ptr %s
  %a = load i8, ptr %s
  ret i8 %a
}
define i8 @odd_width.tgt(i8 %x) {
  %t = trunc i8 %x to i1
  %n = zext i1 %t to i8
  ret i8 %x
}

; case: odd_width.wrong is unproved by turns: %s dissolves at 0 1; %a reads %t; %a becomes %n
; The register has lost seven bits.
define i8 @odd_width.wrong(i8 %x) {
  %s = alloca i8
  store i8 %x, ptr %s
  %a = load i8, ptr %s
  ret i8 %a
}
define i8 @odd_width.wrong.tgt(i8 %x) {
  %t = trunc i8 %x to i1
  %n = zext i1 %t to i8
  ret i8 %n
}

; case: copy_in is proved by turns: %s dissolves at 0 4; %a reads %n; %a becomes %n
define i32 @copy_in(ptr %p, ptr %q) {
  %s = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr align 4 %p, i64 4, i1 false)
  store i32 0, ptr %q
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @copy_in.tgt(ptr %p, ptr %q) {
  %n = load i32, ptr %p, align 4
  store i32 0, ptr %q
  ret i32 %n
}

; case: copy_in.wrong is unproved by turns: %s dissolves at 0 4; %a reads %n; %a becomes %n
; The store may change the bytes after the copy.
define i32 @copy_in.wrong(ptr %p, ptr %q) {
  %s = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr align 4 %p, i64 4, i1 false)
  store i32 0, ptr %q
  %a = load i32, ptr %s
  ret i32 %a
}
define i32 @copy_in.wrong.tgt(ptr %p, ptr %q) {
  store i32 0, ptr %q
  %n = load i32, ptr %p, align 4
  ret i32 %n
}

; case: copy_out is proved by turns: %s dissolves at 0 4; copy reads %x
define void @copy_out(i32 %x, ptr %p) {
  %s = alloca i32
  store i32 %x, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr %s, i64 4, i1 false) ; as copy
  ret void
}
define void @copy_out.tgt(i32 %x, ptr %p) {
  store i32 %x, ptr %p, align 4
  ret void
}

; case: copy_out.wrong is unproved by turns: %s dissolves at 0 4; copy reads %x
; The copy does not promise that alignment.
define void @copy_out.wrong(i32 %x, ptr %p) {
  %s = alloca i32
  store i32 %x, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %p, ptr %s, i64 4, i1 false) ; as copy
  ret void
}
define void @copy_out.wrong.tgt(i32 %x, ptr %p) {
  store i32 %x, ptr %p, align 4
  ret void
}

; case: copy_through is unproved by turns: %s dissolves at 0 8; copy reads %n
; One poison byte would spread to all, and a pointer would lose its provenance.
define void @copy_through(ptr %p, ptr %q) {
  %s = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr align 8 %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %q, ptr %s, i64 8, i1 false) ; as copy
  ret void
}
define void @copy_through.tgt(ptr %p, ptr %q) {
  %n = load i64, ptr %p, align 8
  store i64 %n, ptr %q, align 8
  ret void
}

; case: overlapping_move is proved by turns: %s dissolves at 0 4 8 12; %a reads %y; %a becomes %y
define i32 @overlapping_move(i32 %x, i32 %y) {
  %s = alloca [3 x i32]
  %second = getelementptr i8, ptr %s, i64 4
  %third = getelementptr i8, ptr %s, i64 8
  store i32 %x, ptr %s
  store i32 %y, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %s, i64 8, i1 false)
  %a = load i32, ptr %third
  ret i32 %a
}
define i32 @overlapping_move.tgt(i32 %x, i32 %y) {
  ret i32 %y
}

; case: overlapping_move.wrong is unproved by turns: %s dissolves at 0 4 8 12; %a reads %x; %a becomes %x
; A move reads all its bytes before it writes any.
define i32 @overlapping_move.wrong(i32 %x, i32 %y) {
  %s = alloca [3 x i32]
  %second = getelementptr i8, ptr %s, i64 4
  %third = getelementptr i8, ptr %s, i64 8
  store i32 %x, ptr %s
  store i32 %y, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %s, i64 8, i1 false)
  %a = load i32, ptr %third
  ret i32 %a
}
define i32 @overlapping_move.wrong.tgt(i32 %x, i32 %y) {
  ret i32 %x
}

; case: split_undef is proved by turns: %s dissolves at 0 1 2; %a reads %low %high; %a becomes %n
define i16 @split_undef(i1 %c, i1 %d) {
  %s = alloca i16
  %u = select i1 %c, i1 %d, i1 true
  %v = sext i1 %u to i16
  store i16 %v, ptr %s
  %a = load i16, ptr %s
  ret i16 %a
}
define i16 @split_undef.tgt(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 true
  %v = sext i1 %u to i16
  %low = trunc i16 %v to i8
  %h = lshr i16 %v, 8
  %high = trunc i16 %h to i8
  %l2 = zext i8 %low to i16
  %h2 = zext i8 %high to i16
  %h3 = shl i16 %h2, 8
  %n = or i16 %h3, %l2
  ret i16 %n
}

; case: split_undef.wrong is unproved by turns: %s dissolves at 0 1 2; %a reads %low %high; %a becomes %n
; The halves of %v are equal in one use, but not across two.
define i16 @split_undef.wrong(i1 %c, i1 %d) {
  %s = alloca i16
  %u = select i1 %c, i1 %d, i1 undef
  %v = sext i1 %u to i16
  store i16 %v, ptr %s
  %a = load i16, ptr %s
  ret i16 %a
}
define i16 @split_undef.wrong.tgt(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 undef
  %v = sext i1 %u to i16
  %low = trunc i16 %v to i8
  %h = lshr i16 %v, 8
  %high = trunc i16 %h to i8
  %l2 = zext i8 %low to i16
  %h2 = zext i8 %high to i16
  %h3 = shl i16 %h2, 8
  %n = or i16 %h3, %l2
  ret i16 %n
}

; case: split_undef_by_mask is unproved by turns: %s dissolves at 0 1 2; %v becomes 0; %v agrees in 0; %a reads %low %high; %a becomes %n
; The claim about %v is about no bit, so %v may still be `undef`.
define i16 @split_undef_by_mask() {
  %s = alloca i16
  %v = sext i1 undef to i16
  store i16 %v, ptr %s
  %a = load i16, ptr %s
  ret i16 %a
}
define i16 @split_undef_by_mask.tgt() {
  %low = sext i1 undef to i8
  %high = sext i1 undef to i8
  %l2 = zext i8 %low to i16
  %h2 = zext i8 %high to i16
  %h3 = shl i16 %h2, 8
  %n = or i16 %h3, %l2
  ret i16 %n
}

; case: tied_members is proved by turns: %s dissolves at 0 1 2; %a reads %low %high; %a becomes %n
define i16 @tied_members(i1 %c, i1 %d) {
  %s = alloca i16
  %u = select i1 %c, i1 %d, i1 true
  %v = select i1 %u, { i8, i8 } zeroinitializer, { i8, i8 } { i8 1, i8 1 }
  store { i8, i8 } %v, ptr %s
  %a = load i16, ptr %s
  ret i16 %a
}
define i16 @tied_members.tgt(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 true
  %low = select i1 %u, i8 0, i8 1
  %high = select i1 %u, i8 0, i8 1
  %l2 = zext i8 %low to i16
  %h2 = zext i8 %high to i16
  %h3 = shl i16 %h2, 8
  %n = or i16 %h3, %l2
  ret i16 %n
}

; case: tied_members.wrong is unproved by turns: %s dissolves at 0 1 2; %a reads %low %high; %a becomes %n
; One pick chooses both members.
define i16 @tied_members.wrong(i1 %c, i1 %d) {
  %s = alloca i16
  %u = select i1 %c, i1 %d, i1 undef
  %v = select i1 %u, { i8, i8 } zeroinitializer, { i8, i8 } { i8 1, i8 1 }
  store { i8, i8 } %v, ptr %s
  %a = load i16, ptr %s
  ret i16 %a
}
define i16 @tied_members.wrong.tgt(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 undef
  %low = select i1 %u, i8 0, i8 1
  %high = select i1 %u, i8 0, i8 1
  %l2 = zext i8 %low to i16
  %h2 = zext i8 %high to i16
  %h3 = shl i16 %h2, 8
  %n = or i16 %h3, %l2
  ret i16 %n
}

; case: tied_overflow is proved by turns: %s dissolves at 0 1 2; %a reads %low %high; %a becomes %n
define void @tied_overflow(i1 %c, i8 %x, ptr %p) {
  %s = alloca { i8, i1 }
  %u = select i1 %c, i8 %x, i8 7
  %v = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %u, i8 1)
  store { i8, i1 } %v, ptr %s
  %a = load { i8, i1 }, ptr %s
  store { i8, i1 } %a, ptr %p ; as store
  ret void
}
define void @tied_overflow.tgt(i1 %c, i8 %x, ptr %p) {
  %u = select i1 %c, i8 %x, i8 7
  %v = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %u, i8 1)
  %low = extractvalue { i8, i1 } %v, 0
  %high = extractvalue { i8, i1 } %v, 1
  %m = insertvalue { i8, i1 } poison, i8 %low, 0
  %n = insertvalue { i8, i1 } %m, i1 %high, 1
  store { i8, i1 } %n, ptr %p ; as store
  ret void
}

; case: tied_overflow.wrong is unproved by turns: %s dissolves at 0 1 2; %a reads %low %high; %a becomes %n
; One pick gives both the sum and whether it overflows.
define void @tied_overflow.wrong(i1 %c, i8 %x, ptr %p) {
  %s = alloca { i8, i1 }
  %u = select i1 %c, i8 %x, i8 undef
  %v = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %u, i8 1)
  store { i8, i1 } %v, ptr %s
  %a = load { i8, i1 }, ptr %s
  store { i8, i1 } %a, ptr %p ; as store
  ret void
}
define void @tied_overflow.wrong.tgt(i1 %c, i8 %x, ptr %p) {
  %u = select i1 %c, i8 %x, i8 undef
  %v = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %u, i8 1)
  %low = extractvalue { i8, i1 } %v, 0
  %high = extractvalue { i8, i1 } %v, 1
  %m = insertvalue { i8, i1 } poison, i8 %low, 0
  %n = insertvalue { i8, i1 } %m, i1 %high, 1
  store { i8, i1 } %n, ptr %p ; as store
  ret void
}
