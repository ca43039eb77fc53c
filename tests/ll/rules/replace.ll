; The `replace` rule on values: poison, `undef`, flags, masks, pointers and phis.

declare void @event()
declare void @llvm.assume(i1)
declare i32 @llvm.ctpop.i32(i32)

; case: cancel is proved by replace: %b becomes %x
define i32 @cancel(i32 %x) {
  %a = add i32 %x, 1
  %b = sub i32 %a, 1
  ret i32 %b
}
define i32 @cancel.tgt(i32 %x) {
  %a = add i32 %x, 1
  ret i32 %x
}

; case: cancel.wrong is unproved by replace: %b becomes %x
; It is one too many.
define i32 @cancel.wrong(i32 %x) {
  %a = add i32 %x, 2
  %b = sub i32 %a, 1
  ret i32 %b
}
define i32 @cancel.wrong.tgt(i32 %x) {
  %a = add i32 %x, 2
  ret i32 %x
}

; case: flag is proved by replace
define i32 @flag(i32 %x) {
  %a = add nsw i32 %x, 1
  ret i32 %a
}
define i32 @flag.tgt(i32 %x) {
  %a = add i32 %x, 1
  ret i32 %a
}

; case: flag.wrong is unproved by replace
; The sum may overflow.
define i32 @flag.wrong(i32 %x) {
  %a = add i32 %x, 1
  ret i32 %a
}
define i32 @flag.wrong.tgt(i32 %x) {
  %a = add nsw i32 %x, 1
  ret i32 %a
}

; case: select_to_and is proved by replace
define i1 @select_to_and(i1 %c, i1 noundef %d) {
  %a = select i1 %c, i1 %d, i1 false
  ret i1 %a
}
define i1 @select_to_and.tgt(i1 %c, i1 noundef %d) {
  %a = and i1 %c, %d
  ret i1 %a
}

; case: select_to_and.wrong is unproved by replace
; The `select` hides poison in %d.
define i1 @select_to_and.wrong(i1 %c, i1 %d) {
  %a = select i1 %c, i1 %d, i1 false
  ret i1 %a
}
define i1 @select_to_and.wrong.tgt(i1 %c, i1 %d) {
  %a = and i1 %c, %d
  ret i1 %a
}

; case: undef_twice is proved by replace
define i32 @undef_twice(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 7
  %a = shl i32 %u, 1
  ret i32 %a
}
define i32 @undef_twice.tgt(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 7
  %a = add i32 %u, %u
  ret i32 %a
}

; case: undef_twice.wrong is unproved by replace
; The sum of two picks may be odd.
define i32 @undef_twice.wrong(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 undef
  %a = shl i32 %u, 1
  ret i32 %a
}
define i32 @undef_twice.wrong.tgt(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 undef
  %a = add i32 %u, %u
  ret i32 %a
}

; case: undef_twice_in_turn is proved by turns
define i32 @undef_twice_in_turn(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 7
  %a = shl i32 %u, 1
  ret i32 %a
}
define i32 @undef_twice_in_turn.tgt(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 7
  %a = add i32 %u, %u
  ret i32 %a
}

; case: undef_twice_in_turn.wrong is unproved by turns
; The sum of two picks may be odd.
define i32 @undef_twice_in_turn.wrong(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 undef
  %a = shl i32 %u, 1
  ret i32 %a
}
define i32 @undef_twice_in_turn.wrong.tgt(i1 %c, i32 %x) {
  %u = select i1 %c, i32 %x, i32 undef
  %a = add i32 %u, %u
  ret i32 %a
}

; case: tied_lanes is proved by replace
define <2 x i8> @tied_lanes(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 true
  %v = select i1 %u, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %a = add <2 x i8> zeroinitializer, %v
  ret <2 x i8> %a
}
define <2 x i8> @tied_lanes.tgt(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 true
  %v = select i1 %u, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %a = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %a
}

; case: tied_lanes.wrong is unproved by replace
; The lanes of %v are equal in one use, but not across two.
define <2 x i8> @tied_lanes.wrong(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 undef
  %v = select i1 %u, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %a = add <2 x i8> zeroinitializer, %v
  ret <2 x i8> %a
}
define <2 x i8> @tied_lanes.wrong.tgt(i1 %c, i1 %d) {
  %u = select i1 %c, i1 %d, i1 undef
  %v = select i1 %u, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %a = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %a
}

; case: undef_to_poison is proved by replace
define i32 @undef_to_poison() {
  ret i32 poison
}
define i32 @undef_to_poison.tgt() {
  ret i32 undef
}

; case: undef_to_poison.wrong is unproved by replace
; Poison is less defined than `undef`.
define i32 @undef_to_poison.wrong() {
  ret i32 undef
}
define i32 @undef_to_poison.wrong.tgt() {
  ret i32 poison
}

; case: unfreeze is proved by replace: %f becomes 0
define i32 @unfreeze() {
  %f = freeze i32 undef
  %a = xor i32 %f, %f
  ret i32 %a
}
define i32 @unfreeze.tgt() {
  %a = xor i32 0, 0
  ret i32 %a
}

; case: unfreeze.wrong is unproved by replace: %f becomes undef
; Each use of `undef` may differ.
define i32 @unfreeze.wrong() {
  %f = freeze i32 undef
  %a = xor i32 %f, %f
  ret i32 %a
}
define i32 @unfreeze.wrong.tgt() {
  %a = xor i32 undef, undef
  ret i32 %a
}

; case: freeze_constant is proved by replace: %f becomes 0
define i32 @freeze_constant() {
  %f = freeze i32 poison
  ret i32 %f
}
define i32 @freeze_constant.tgt() {
  ret i32 0
}

; case: freeze_constant.wrong is unproved by replace: %f becomes 0
; Only poison may be frozen to any value.
define i32 @freeze_constant.wrong() {
  %f = freeze i32 4
  ret i32 %f
}
define i32 @freeze_constant.wrong.tgt() {
  ret i32 0
}

; case: drop_freeze is unproved by replace: %f becomes %x
; %x may be poison.
define i32 @drop_freeze(i32 %x) {
  %f = freeze i32 %x
  ret i32 %f
}
define i32 @drop_freeze.tgt(i32 %x) {
  ret i32 %x
}

; case: one_freeze_for_two is unproved by replace
; Two choices may differ.
define i32 @one_freeze_for_two(i32 %x) {
  %f = freeze i32 %x
  %g = freeze i32 %x
  %a = sub i32 %f, %f
  ret i32 %a
}
define i32 @one_freeze_for_two.tgt(i32 %x) {
  %f = freeze i32 %x
  %g = freeze i32 %x
  %a = sub i32 %f, %g
  ret i32 %a
}

; case: float_cse is proved by replace: %b becomes %a
define float @float_cse(float %x) {
  %a = fadd float %x, 1.0
  %b = fadd float %x, 1.0
  ret float %b
}
define float @float_cse.tgt(float %x) {
  %a = fadd float %x, 1.0
  ret float %a
}

; case: float_cse.wrong is unproved by replace: %b becomes %a
; The earlier sum is poison for a NaN.
define float @float_cse.wrong(float %x) {
  %a = fadd nnan float %x, 1.0
  %b = fadd float %x, 1.0
  ret float %b
}
define float @float_cse.wrong.tgt(float %x) {
  %a = fadd nnan float %x, 1.0
  ret float %a
}

; case: nan_payloads is unproved by replace
; Two sums may give different NaNs.
define i32 @nan_payloads(float %x) {
  %a = fadd float %x, 1.0
  %b = fadd float %x, 1.0
  %i = bitcast float %a to i32
  %j = bitcast float %b to i32
  %d = xor i32 %i, %i
  ret i32 %d
}
define i32 @nan_payloads.tgt(float %x) {
  %a = fadd float %x, 1.0
  %b = fadd float %x, 1.0
  %i = bitcast float %a to i32
  %j = bitcast float %b to i32
  %d = xor i32 %i, %j
  ret i32 %d
}

; case: fold_float is proved by replace: %a becomes 3.0
define float @fold_float() {
  %a = fadd float 1.0, 2.0
  ret float %a
}
define float @fold_float.tgt() {
  ret float 3.0
}

; case: fold_float.wrong is unproved by replace: %a becomes 4.0
; The sum is 3.
define float @fold_float.wrong() {
  %a = fadd float 1.0, 2.0
  ret float %a
}
define float @fold_float.wrong.tgt() {
  ret float 4.0
}

; case: new_noundef is proved by replace
define i32 @new_noundef(i32 %x) {
  ret i32 0
}
define i32 @new_noundef.tgt(i32 %x) {
  %a = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 0
}

; case: new_noundef.wrong is unproved by replace
; It is undefined if %x is poison.
define i32 @new_noundef.wrong(i32 %x) {
  ret i32 0
}
define i32 @new_noundef.wrong.tgt(i32 %x) {
  %a = call noundef i32 @llvm.ctpop.i32(i32 %x)
  ret i32 0
}

; case: load_metadata is proved by replace
define i32 @load_metadata(ptr %p) {
  %a = load i32, ptr %p, !range !1
  ret i32 %a
}
define i32 @load_metadata.tgt(ptr %p) {
  %a = load i32, ptr %p
  ret i32 %a
}

; case: load_metadata.wrong is unproved by replace
; The value may be outside the range.
define i32 @load_metadata.wrong(ptr %p) {
  %a = load i32, ptr %p
  ret i32 %a
}
define i32 @load_metadata.wrong.tgt(ptr %p) {
  %a = load i32, ptr %p, !range !1
  ret i32 %a
}

; case: dead_load is proved by replace
define void @dead_load(ptr %p) {
  %a = load i32, ptr %p
  ret void
}
define void @dead_load.tgt(ptr %p) {
  ret void
}

; case: dead_load.wrong is unproved by replace
; A volatile load is an event.
define void @dead_load.wrong(ptr %p) {
  %a = load volatile i32, ptr %p
  ret void
}
define void @dead_load.wrong.tgt(ptr %p) {
  ret void
}

; case: dead_store is unproved by replace
; The caller sees the store.
define void @dead_store(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define void @dead_store.tgt(ptr %p) {
  ret void
}

; case: new_division is proved by replace
define void @new_division(i32 %x, i32 noundef %y) {
  %d = or i32 %y, 1
  ret void
}
define void @new_division.tgt(i32 %x, i32 noundef %y) {
  %d = or i32 %y, 1
  %q = udiv i32 %x, %d
  ret void
}

; case: new_division.wrong is unproved by replace
; The divisor may be zero.
define void @new_division.wrong(i32 %x, i32 noundef %y) {
  %d = or i32 %y, 0
  ret void
}
define void @new_division.wrong.tgt(i32 %x, i32 noundef %y) {
  %d = or i32 %y, 0
  %q = udiv i32 %x, %d
  ret void
}

; case: poison_divisor is unproved by replace
; The divisor may be poison.
define void @poison_divisor(i32 %x, i32 %y) {
  %d = or i32 %y, 1
  ret void
}
define void @poison_divisor.tgt(i32 %x, i32 %y) {
  %d = or i32 %y, 1
  %q = udiv i32 %x, %d
  ret void
}

; case: division_before_event is proved by replace: %q becomes %n
define i32 @division_before_event(i32 %x, i32 %y) {
  call void @event()
  %q = udiv i32 %x, %y
  ret i32 %q
}
define i32 @division_before_event.tgt(i32 %x, i32 %y) {
  call void @event()
  %n = udiv i32 %x, %y
  ret i32 %n
}

; case: division_before_event.wrong is unproved by replace: %q becomes %n
; The call may never return.
define i32 @division_before_event.wrong(i32 %x, i32 %y) {
  call void @event()
  %q = udiv i32 %x, %y
  ret i32 %q
}
define i32 @division_before_event.wrong.tgt(i32 %x, i32 %y) {
  %n = udiv i32 %x, %y
  call void @event()
  ret i32 %n
}

; case: signed_division is proved by replace: %n stands for %q
define void @signed_division(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  ret void
}
define void @signed_division.tgt(i32 %x, i32 %y) {
  %n = udiv i32 %x, %y
  ret void
}

; case: signed_division.wrong is unproved by replace: %n stands for %q
; The least number over -1 overflows.
define void @signed_division.wrong(i32 %x, i32 %y) {
  %q = udiv i32 %x, %y
  ret void
}
define void @signed_division.wrong.tgt(i32 %x, i32 %y) {
  %n = sdiv i32 %x, %y
  ret void
}

; case: mask is proved by replace: %a becomes %x; %a agrees in 0xff
define i32 @mask(i32 %x) {
  %a = or i32 %x, 256
  %b = and i32 %a, 255
  ret i32 %b
}
define i32 @mask.tgt(i32 %x) {
  %b = and i32 %x, 255
  ret i32 %b
}

; case: mask.wrong is unproved by replace: %a becomes %x; %a agrees in 0xff
; Bit 8 is used.
define i32 @mask.wrong(i32 %x) {
  %a = or i32 %x, 256
  %b = and i32 %a, 511
  ret i32 %b
}
define i32 @mask.wrong.tgt(i32 %x) {
  %b = and i32 %x, 511
  ret i32 %b
}

; case: mask_and_flag is proved by replace: %a becomes %x; %a agrees in 0xff
define i8 @mask_and_flag(i32 %x) {
  %a = and i32 %x, 255
  %b = trunc i32 %a to i8
  ret i8 %b
}
define i8 @mask_and_flag.tgt(i32 %x) {
  %b = trunc i32 %x to i8
  ret i8 %b
}

; case: mask_and_flag.wrong is unproved by replace: %a becomes %x; %a agrees in 0xff
; The flag looks at the bits outside the mask.
define i8 @mask_and_flag.wrong(i32 %x) {
  %a = and i32 %x, 255
  %b = trunc nuw i32 %a to i8
  ret i8 %b
}
define i8 @mask_and_flag.wrong.tgt(i32 %x) {
  %b = trunc nuw i32 %x to i8
  ret i8 %b
}

; case: mask_stored is unproved by replace: %a becomes %x; %a agrees in 0xff
; All bits are stored.
define void @mask_stored(i32 %x, ptr %p) {
  %a = and i32 %x, 255
  store i32 %a, ptr %p ; as store
  ret void
}
define void @mask_stored.tgt(i32 %x, ptr %p) {
  store i32 %x, ptr %p ; as store
  ret void
}

; case: circular is unproved by replace: %a becomes %b; %b becomes %a
; Each claim rests on the other.
define i32 @circular(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %x, 2
  ret i32 %b
}
define i32 @circular.tgt(i32 %x) {
  ret i32 %x
}

; case: own_lemma is proved by replace: %a becomes %n; %n stands for %a
define i32 @own_lemma(i32 %x) {
  %a = add i32 %x, 1
  ret i32 %a
}
define i32 @own_lemma.tgt(i32 %x) {
  %n = sub i32 %x, -1
  ret i32 %n
}

; case: own_lemma.wrong is unproved by replace: %a becomes %n; %n stands for %a
; The lemma is the goal itself.
define i32 @own_lemma.wrong(i32 %x) {
  %a = add i32 %x, 1
  ret i32 %a
}
define i32 @own_lemma.wrong.tgt(i32 %x) {
  %n = sub i32 %x, 1
  ret i32 %n
}

; case: provenance is proved by replace
define void @provenance(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %j, %i
  %r = getelementptr i8, ptr %p, i64 %d
  %s = getelementptr i8, ptr %q, i64 0
  store i8 0, ptr %s ; as store
  ret void
}
define void @provenance.tgt(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %j, %i
  %r = getelementptr i8, ptr %p, i64 %d
  %s = getelementptr i8, ptr %q, i64 0
  store i8 0, ptr %q ; as store
  ret void
}

; case: provenance.wrong is unproved by replace
; The address is that of %q, but the object is that of %p.
define void @provenance.wrong(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %j, %i
  %r = getelementptr i8, ptr %p, i64 %d
  %s = getelementptr i8, ptr %q, i64 0
  store i8 0, ptr %r ; as store
  ret void
}
define void @provenance.wrong.tgt(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %j, %i
  %r = getelementptr i8, ptr %p, i64 %d
  %s = getelementptr i8, ptr %q, i64 0
  store i8 0, ptr %q ; as store
  ret void
}

; case: round_trip is unproved by replace
; A pointer from a number may reach another object.
define void @round_trip(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 0, ptr %q ; as store
  ret void
}
define void @round_trip.tgt(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 0, ptr %p ; as store
  ret void
}

; case: space is proved by replace
define i32 @space(ptr addrspace(3) %p) {
  %g = addrspacecast ptr addrspace(3) %p to ptr
  %a = load i32, ptr %g
  ret i32 %a
}
define i32 @space.tgt(ptr addrspace(3) %p) {
  %g = addrspacecast ptr addrspace(3) %p to ptr
  %a = load i32, ptr addrspace(3) %p
  ret i32 %a
}

; case: space.wrong is unproved by replace
; The object is in shared memory.
define i32 @space.wrong(ptr addrspace(3) %p) {
  %g = addrspacecast ptr addrspace(3) %p to ptr
  %a = load i32, ptr %g
  ret i32 %a
}
define i32 @space.wrong.tgt(ptr addrspace(3) %p) {
  %g = addrspacecast ptr addrspace(3) %p to ptr
  %n = addrspacecast ptr %g to ptr addrspace(1)
  %a = load i32, ptr addrspace(1) %n
  ret i32 %a
}

; case: space_by_arithmetic is unproved by replace
; The address fits, but %p may not point to global memory.
define i32 @space_by_arithmetic(ptr %p) {
  %a = load i32, ptr %p
  ret i32 %a
}
define i32 @space_by_arithmetic.tgt(ptr %p) {
  %cast = addrspacecast ptr %p to ptr addrspace(1)
  %back = addrspacecast ptr addrspace(1) %cast to ptr
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %back to i64
  %d = sub i64 %i, %j
  %n = getelementptr i8, ptr addrspace(1) %cast, i64 %d
  %a = load i32, ptr addrspace(1) %n
  ret i32 %a
}

; case: space_round_a_loop is proved by replace: %m stands for %q; %k stands for %r
define void @space_round_a_loop(ptr addrspace(3) %p, i1 %c) {
entry:
  %g = addrspacecast ptr addrspace(3) %p to ptr
  br label %loop
loop:
  %q = phi ptr [ %g, %entry ], [ %r, %loop ]
  store i32 0, ptr %q ; as store
  %r = getelementptr i8, ptr %q, i64 4
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @space_round_a_loop.tgt(ptr addrspace(3) %p, i1 %c) {
entry:
  br label %loop
loop:
  %m = phi ptr addrspace(3) [ %p, %entry ], [ %k, %loop ]
  store i32 0, ptr addrspace(3) %m ; as store
  %k = getelementptr i8, ptr addrspace(3) %m, i64 4
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: space_round_a_loop.wrong is unproved by replace: %m stands for %q; %k stands for %r
; The new pointer takes another step.
define void @space_round_a_loop.wrong(ptr addrspace(3) %p, i1 %c) {
entry:
  %g = addrspacecast ptr addrspace(3) %p to ptr
  br label %loop
loop:
  %q = phi ptr [ %g, %entry ], [ %r, %loop ]
  store i32 0, ptr %q ; as store
  %r = getelementptr i8, ptr %q, i64 4
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @space_round_a_loop.wrong.tgt(ptr addrspace(3) %p, i1 %c) {
entry:
  br label %loop
loop:
  %m = phi ptr addrspace(3) [ %p, %entry ], [ %k, %loop ]
  store i32 0, ptr addrspace(3) %m ; as store
  %k = getelementptr i8, ptr addrspace(3) %m, i64 8
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: member is proved by replace: %e becomes %x
define i32 @member(i32 %x, i32 %y) {
  %a = insertvalue { i32, i32 } poison, i32 %x, 0
  %b = insertvalue { i32, i32 } %a, i32 %y, 1
  %e = extractvalue { i32, i32 } %b, 0
  ret i32 %e
}
define i32 @member.tgt(i32 %x, i32 %y) {
  %a = insertvalue { i32, i32 } poison, i32 %x, 0
  %b = insertvalue { i32, i32 } %a, i32 %y, 1
  ret i32 %x
}

; case: member.wrong is unproved by replace: %e becomes %x
; That is the other member.
define i32 @member.wrong(i32 %x, i32 %y) {
  %a = insertvalue { i32, i32 } poison, i32 %x, 0
  %b = insertvalue { i32, i32 } %a, i32 %y, 1
  %e = extractvalue { i32, i32 } %b, 1
  ret i32 %e
}
define i32 @member.wrong.tgt(i32 %x, i32 %y) {
  %a = insertvalue { i32, i32 } poison, i32 %x, 0
  %b = insertvalue { i32, i32 } %a, i32 %y, 1
  ret i32 %x
}

; case: lane_poison is proved by replace: %n becomes %e
define i32 @lane_poison(<2 x i32> %v) {
  %w = bitcast <2 x i32> %v to i64
  %n = trunc i64 %w to i32
  ret i32 %n
}
define i32 @lane_poison.tgt(<2 x i32> %v) {
  %e = extractelement <2 x i32> %v, i32 0
  ret i32 %e
}

; case: lane_poison.wrong is unproved by replace: %e becomes %n
; The other lane may be poison.
define i32 @lane_poison.wrong(<2 x i32> %v) {
  %e = extractelement <2 x i32> %v, i32 0
  ret i32 %e
}
define i32 @lane_poison.wrong.tgt(<2 x i32> %v) {
  %w = bitcast <2 x i32> %v to i64
  %n = trunc i64 %w to i32
  ret i32 %n
}

; case: constant_phi is proved by turns: %i becomes %x
define i32 @constant_phi(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %j, %loop ]
  %j = add i32 %i, 0
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %j
}
define i32 @constant_phi.tgt(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %j = add i32 %x, 0
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %j
}

; case: constant_phi.wrong is unproved by turns: %i becomes %x
; The phi changes round the loop.
define i32 @constant_phi.wrong(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %j
}
define i32 @constant_phi.wrong.tgt(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %j = add i32 %x, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %j
}

; case: stale_phi is proved by replace: %old becomes %i
define i32 @stale_phi(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %old = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %old
}
define i32 @stale_phi.tgt(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %i
}

; case: stale_phi.wrong is unproved by replace: %old becomes %i
; %old has the value of the iteration before.
define i32 @stale_phi.wrong(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %old = phi i32 [ 0, %entry ], [ %i, %loop ]
  %j = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %old
}
define i32 @stale_phi.wrong.tgt(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %i
}

; case: phi_of_undef is proved by replace: %p becomes 0
define i32 @phi_of_undef(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ undef, %entry ], [ 0, %then ]
  ret i32 %p
}
define i32 @phi_of_undef.tgt(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  ret i32 0
}

; case: phi_of_undef.wrong is unproved by replace: %p becomes %x
; %x may be poison, and `undef` is not.
define i32 @phi_of_undef.wrong(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ undef, %entry ], [ %x, %then ]
  ret i32 %p
}
define i32 @phi_of_undef.wrong.tgt(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  ret i32 %x
}

; case: part_of_load is proved by replace: %b becomes %n; %n is in %a at 4
define i32 @part_of_load(ptr %p) {
  %a = load i64, ptr %p, align 8
  %s = lshr i64 %a, 32
  %b = trunc i64 %s to i32
  ret i32 %b
}
define i32 @part_of_load.tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %n = load i32, ptr %q, align 4
  ret i32 %n
}

; case: part_of_load.wrong is unproved by replace: %b becomes %n; %n is in %a at 8
; Those are bytes that the source does not read.
define i32 @part_of_load.wrong(ptr %p) {
  %a = load i64, ptr %p, align 8
  %s = lshr i64 %a, 32
  %b = trunc i64 %s to i32
  ret i32 %b
}
define i32 @part_of_load.wrong.tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %n = load i32, ptr %q, align 4
  ret i32 %n
}

; case: part_aligned is proved by replace: %n is in %a at 4
define void @part_aligned(ptr %p) {
  %a = load i64, ptr %p, align 8
  ret void
}
define void @part_aligned.tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %n = load i32, ptr %q, align 4
  ret void
}

; case: part_aligned.wrong is unproved by replace: %n is in %a at 4
; The second half is not aligned so.
define void @part_aligned.wrong(ptr %p) {
  %a = load i64, ptr %p, align 8
  ret void
}
define void @part_aligned.wrong.tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %n = load i32, ptr %q, align 8
  ret void
}

; case: part_after_store is proved by replace: %b becomes %n; %n is in %a at 0
define i32 @part_after_store(ptr %p, ptr %q) {
  %a = load i64, ptr %p, align 8
  store i32 0, ptr %q
  %b = trunc i64 %a to i32
  ret i32 %b
}
define i32 @part_after_store.tgt(ptr %p, ptr %q) {
  %n = load i32, ptr %p, align 4
  store i32 0, ptr %q
  ret i32 %n
}

; case: part_after_store.wrong is unproved by replace: %b becomes %n; %n is in %a at 0
; The store may change the bytes.
define i32 @part_after_store.wrong(ptr %p, ptr %q) {
  %a = load i64, ptr %p, align 8
  store i32 0, ptr %q
  %b = trunc i64 %a to i32
  ret i32 %b
}
define i32 @part_after_store.wrong.tgt(ptr %p, ptr %q) {
  store i32 0, ptr %q
  %n = load i32, ptr %p, align 4
  ret i32 %n
}

; case: signalling_nan is unproved by replace: %a becomes 0x7FF0000000000001
; Arithmetic on numbers gives no signalling NaN.
define double @signalling_nan() {
  %a = fdiv double 0.0, 0.0
  ret double %a
}
define double @signalling_nan.tgt() {
  ret double 0x7FF0000000000001
}

; case: claim_of_no_value is proved by replace: %gone becomes %kept
define void @claim_of_no_value(i1 %c) {
  call void @event() ; as %kept
  call void @llvm.assume(i1 %c) ; as %gone
  ret void
}
define void @claim_of_no_value.tgt(i1 %c) {
  call void @event() ; as %kept
  ret void
}

!0 = !{}
!1 = !{i32 0, i32 10}

; The second operand of each `%i` is a use of its own, so the target may return 3.
; case: undef_on_both_sides is unproved by replace: %b stands for %i
define i8 @undef_on_both_sides() {
entry:
  %u = select i1 undef, i8 1, i8 2
  %i = or i8 0, %u
  ret i8 %i
}

define i8 @undef_on_both_sides.tgt() {
entry:
  %u = select i1 undef, i8 1, i8 2
  %b = or i8 0, %u
  %i = or i8 %b, %u
  ret i8 %i
}

; With `nsz` the result may be either zero, so the plain one is not it.
; case: open_select is unproved by replace: %b stands for %s
define i32 @open_select(i1 %c, float %x, float %y) {
entry:
  %s = select nsz i1 %c, float %x, float %y
  %i = bitcast float %s to i32
  %r = xor i32 %i, %i
  ret i32 %r
}

define i32 @open_select.tgt(i1 %c, float %x, float %y) {
entry:
  %s = select nsz i1 %c, float %x, float %y
  %b = select i1 %c, float %x, float %y
  %i = bitcast float %s to i32
  %j = bitcast float %b to i32
  %r = xor i32 %i, %j
  ret i32 %r
}

; case: open_phi is unproved by replace: %b stands for %s
define i32 @open_phi(float %x) {
entry:
  br label %next
next:
  %s = phi nsz float [ %x, %entry ]
  %i = bitcast float %s to i32
  %r = xor i32 %i, %i
  ret i32 %r
}

define i32 @open_phi.tgt(float %x) {
entry:
  br label %next
next:
  %s = phi nsz float [ %x, %entry ]
  %b = phi float [ %x, %entry ]
  %i = bitcast float %s to i32
  %j = bitcast float %b to i32
  %r = xor i32 %i, %j
  ret i32 %r
}

; case: open_by_metadata is unproved by replace: %b stands for %s
define i32 @open_by_metadata(i1 %c, float %x, float %y) {
  %s = select i1 %c, float %x, float %y, !fpmath !{float 4.0}
  %i = bitcast float %s to i32
  %r = xor i32 %i, %i
  ret i32 %r
}

define i32 @open_by_metadata.tgt(i1 %c, float %x, float %y) {
  %s = select i1 %c, float %x, float %y, !fpmath !{float 4.0}
  %b = select i1 %c, float %x, float %y
  %i = bitcast float %s to i32
  %j = bitcast float %b to i32
  %r = xor i32 %i, %j
  ret i32 %r
}

declare i32 @llvm.expect.i32(i32, i32)

; case: expect is proved by replace: %e becomes %x
define i32 @expect(i32 %x, i32 %guess) {
  %e = call i32 @llvm.expect.i32(i32 %x, i32 %guess)
  ret i32 %e
}
define i32 @expect.tgt(i32 %x, i32 %guess) {
  ret i32 %x
}

; case: expect.wrong is unproved by replace: %e becomes 7
; case: expect.wrong is unproved by turns: %e becomes 7
; The guess has no bearing on the result, even if it is poison.
define i32 @expect.wrong(i32 %x) {
  %e = call i32 @llvm.expect.i32(i32 %x, i32 poison)
  ret i32 %e
}
define i32 @expect.wrong.tgt(i32 %x) {
  ret i32 7
}
