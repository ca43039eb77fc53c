; A function for each saboteur, which that one gets wrong.
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 4

declare void @unknown(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.nvvm.barrier0()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define void @ignores_barriers(ptr %p) {
  store i32 1, ptr %p
  call void @llvm.nvvm.barrier0()
  call void @llvm.nvvm.barrier0()
  store i32 2, ptr %p
  ret void
}

define void @ignores_fences(ptr %p, ptr noalias %flag, ptr noalias %answer) {
  store i32 1, ptr %p
  fence release
  store atomic i32 1, ptr %flag monotonic, align 4
  %seen = load atomic i32, ptr %answer monotonic, align 4
  fence acquire
  store i32 2, ptr %p
  ret void
}

define void @ignores_calls(ptr %p) {
  store i32 1, ptr %p
  call void @unknown(ptr %p)
  store i32 2, ptr %p
  ret void
}

define i32 @ignores_loads(ptr %p) {
  store i32 1, ptr %p
  %x = load i32, ptr %p
  store i32 2, ptr %p
  ret i32 %x
}

define void @ignores_orderings(ptr %p) {
  %flag = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  %seen = load atomic i32, ptr %flag acquire, align 4
  store i32 2, ptr %p
  ret void
}

define void @ignores_volatile(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}

define void @ignores_other_arms(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %again, label %leave
again:
  store i32 2, ptr %p
  ret void
leave:
  ret void
}

define i32 @ignores_back_edges(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %x = load i32, ptr %p
  %next = add i32 %x, 1
  store i32 %next, ptr %p
  %more = icmp ult i32 %x, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 0, ptr %p
  ret i32 %x
}

define i32 @takes_arguments_as_noalias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %x
}

define i32 @takes_generic_as_disjoint(ptr %p) {
  store i32 1, ptr %p
  %x = load i32, ptr addrspace(3) @tile
  store i32 2, ptr %p
  ret i32 %x
}

define void @merges_without_alignment(ptr %p) {
  %high = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, align 4
  store i32 2, ptr %high, align 4
  ret void
}

define void @byte_mask_off_by_one(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  store i24 7, ptr %p
  ret void
}

define i32 @forgets_that_allocas_escape() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @unknown(ptr %slot)
  store i32 2, ptr %slot
  %x = load i32, ptr %slot
  ret i32 %x
}

define i32 @returns_demand_nothing(ptr %p, i32 %x) {
  %masked = and i32 %x, 4095
  %low = trunc i32 %masked to i8
  store i8 %low, ptr %p
  ret i32 %masked
}

define void @branches_demand_nothing(ptr %p, i32 %x) {
  %masked = and i32 %x, 4095
  %some = icmp ne i32 %masked, 0
  br i1 %some, label %keep, label %leave
keep:
  %low = trunc i32 %masked to i8
  store i8 %low, ptr %p
  ret void
leave:
  ret void
}

define i8 @stops_before_the_back_edge(i32 %x, i32 %n) {
entry:
  %wide = xor i32 %x, %n
  %seed = and i32 %wide, 255
  br label %loop
loop:
  %state = phi i32 [ %seed, %entry ], [ %shifted, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %shifted = lshr i32 %state, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %low = trunc i32 %state to i8
  ret i8 %low
}

define ptx_kernel void @takes_blocks_as_small(ptr %p) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = and i32 %tid, 511
  store i32 %low, ptr %p
  ret void
}

define i32 @takes_sext_as_zext(i16 %x) {
  %wide = sext i16 %x to i32
  %low = and i32 %wide, 65535
  ret i32 %low
}

define i1 @takes_signed_as_unsigned(i32 %x) {
  %negative = icmp slt i32 %x, 0
  ret i1 %negative
}

define i32 @takes_ashr_as_lshr(i32 %x) {
  %down = ashr i32 %x, 24
  %byte = and i32 %down, 255
  ret i32 %byte
}

define i32 @looks_through_freeze(i32 %x) {
  %frozen = freeze i32 %x
  ret i32 %frozen
}

define void @erases_the_killer_too(ptr %p) {
  store i32 1, ptr %p
  store i32 1, ptr %p
  ret void
}

define void @trims_too_much(ptr align 16 %p, <4 x i32> %v) {
  %last = getelementptr i8, ptr %p, i64 48
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 64, i1 false)
  store <4 x i32> %v, ptr %last
  ret void
}

define void @merges_big_endian(ptr align 8 %p) {
  %high = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, align 4
  store i32 2, ptr %high, align 4
  ret void
}

define void @overstates_alignment(ptr align 8 %p) {
  %high = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, align 4
  store i32 2, ptr %high, align 4
  ret void
}

define void @lies_that_a_store_changes_nothing(ptr %p, ptr %q) {
  %old = load i32, ptr %p
  store i32 1, ptr %q
  store i32 %old, ptr %p
  ret void
}

define i8 @keeps_nsw(i32 %x) {
  %masked = and i32 %x, 65535
  %scaled = mul nsw i32 %masked, 3
  %low = trunc i32 %scaled to i8
  ret i8 %low
}

define i64 @shrinks_too_far(i96 %x) {
  %product = mul i96 %x, 18446744073709552051
  %low = trunc i96 %product to i64
  ret i64 %low
}

define i8 @lies_in_its_loop_invariant(i32 %x, i32 %n) {
entry:
  %wide = xor i32 %x, %n
  %seed = and i32 %wide, 255
  br label %loop
loop:
  %state = phi i32 [ %seed, %entry ], [ %shifted, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %shifted = lshr i32 %state, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %low = trunc i32 %state to i8
  ret i8 %low
}

define i32 @lies_about_known_bits(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = and i32 %i, 63
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %place
}

define i32 @lies_about_a_range(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = and i32 %i, 63
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %place
}

define i32 @adds_nuw(i32 %x) {
  %once = add i32 %x, 3
  %twice = add i32 %once, 4
  ret i32 %twice
}

define i32 @folds_off_by_one(i32 %x) {
  %once = add i32 %x, 3
  %twice = add i32 %once, 4
  ret i32 %twice
}
