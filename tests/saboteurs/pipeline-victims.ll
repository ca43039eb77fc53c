@written = internal addrspace(1) global i32 0
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @writes(ptr noalias %p, i32 %x) noinline {
  store i32 %x, ptr %p
  store i32 %x, ptr addrspace(1) @written
  ret void
}

define void @callee.clears(ptr byval(i32) align 4 %p) alwaysinline {
  store i32 77, ptr %p
  ret void
}

define i32 @callee.subtracts(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @swaps_the_ways_of_a_phi(i1 %c) {
  %v = alloca i32
  store i32 1, ptr %v
  br i1 %c, label %set, label %done
set:
  store i32 2, ptr %v
  br label %done
done:
  %r = load i32, ptr %v
  ret i32 %r
}

define void @forgets_the_byval_copy(ptr %p) {
  call void @callee.clears(ptr byval(i32) align 4 %p)
  ret void
}

define i32 @swaps_the_arguments(i32 %a, i32 %b) {
  %r = call i32 @callee.subtracts(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @selects_the_wrong_way(i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  %r = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %r
}

define i32 @leaves_nsw_on_the_leader(i32 %x) {
  %a = add nsw i32 %x, 2147483647
  %b = add i32 %x, 2147483647
  ret i32 %b
}

define i32 @reuses_a_load_across_a_barrier(ptr %p) {
  %a = load i32, ptr %p
  %again = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr %p
  store volatile i32 %again, ptr %p
  ret i32 %b
}

define i32 @decides_a_comparison_wrongly(i32 %x) {
  %big = icmp sgt i32 %x, 1
  br i1 %big, label %then, label %else
then:
  %positive = icmp sgt i32 %x, 0
  %r = select i1 %positive, i32 1, i32 2
  ret i32 %r
else:
  ret i32 0
}

define i32 @takes_the_wrong_index(i32 noundef %x) {
  %pair = alloca i64
  store i64 7, ptr %pair
  %i = and i32 %x, 1
  %first = icmp ult i32 %i, 1
  br i1 %first, label %then, label %else
then:
  %at = getelementptr i32, ptr %pair, i32 %i
  %r = load i32, ptr %at
  ret i32 %r
else:
  ret i32 0
}

define void @subtracts_the_disjoint_bits(ptr %p, i32 %x) {
  %low = and i32 %x, 3
  %i = xor i32 %low, 4
  %wide = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 1, ptr %at
  ret void
}

define i64 @subtracts_the_dividend(i64 %x, i64 %n) {
  %q = udiv i64 %x, %n
  %r = urem i64 %x, %n
  %both = xor i64 %q, %r
  ret i64 %both
}

define i32 @loads_on_the_wrong_way(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %chosen = phi ptr [ %a, %then ], [ %b, %entry ]
  %r = load i32, ptr %chosen
  ret i32 %r
}

define i32 @trusts_the_first_iteration(i32 %n) {
entry:
  %one = sub i32 3, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, %one
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

define i32 @threads_to_the_wrong_block(i1 %c) {
entry:
  br i1 %c, label %set, label %test
set:
  br label %test
test:
  %flag = phi i1 [ true, %set ], [ false, %entry ]
  br i1 %flag, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define void @drops_a_volatile_load(ptr %p) {
  %kept = load volatile i32, ptr %p
  %unused = add i32 %kept, 1
  ret void
}

define void @drops_a_store_with_the_branch(i1 %c, ptr %p) {
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  store i32 77, ptr %p
  ret void
}

define i32 @merges_the_latches_wrongly(i32 %zero) {
entry:
  br label %loop
loop:
  %state = phi i32 [ %zero, %entry ], [ 1, %loop ], [ 2, %rest ]
  %first = icmp eq i32 %state, 0
  br i1 %first, label %loop, label %rest
rest:
  %second = icmp sgt i32 %state, 2
  br i1 %second, label %loop, label %done
done:
  ret i32 %state
}

define void @enters_with_no_test(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

define i32 @hoists_past_a_store(ptr %p, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %step = or i32 %x, 1
  %new = add i32 %old, %step
  store volatile i32 %new, ptr %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %old
}

define ptx_kernel void @guards_with_a_signed_test(ptr %out, ptr %factor) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %more = add i32 %f, 1
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %more, ptr %place
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @unrolls_once_too_few(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @infers_the_wrong_space(ptr addrspace(3) %shared, ptr addrspace(1) %global) {
  %p = addrspacecast ptr addrspace(3) %shared to ptr
  store i32 77, ptr %p
  ret void
}

define void @forgets_to_scale_the_offset(ptr %p, i64 %i) {
  %j = add i64 %i, 1
  %q = getelementptr i32, ptr %p, i64 %j
  store i8 77, ptr %q
  %r = getelementptr i32, ptr %p, i64 %i
  store i8 78, ptr %r
  ret void
}

define void @forwards_from_the_wrong_end(ptr noalias %to, ptr noalias %from) {
  %a = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 8, i1 false)
  %high = getelementptr i8, ptr %a, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %high, i64 4, i1 false)
  ret void
}

define i32 @overstates_a_vector(ptr %p) {
  %a = load i32, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %q
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @sinks_past_a_store(i1 %c, ptr %p, i32 %y) {
  %x = load i32, ptr %p
  store i32 77, ptr %p
  %square = mul i32 %y, %y
  br i1 %c, label %then, label %else
then:
  %r = add i32 %square, %x
  ret i32 %r
else:
  ret i32 0
}

define void @steps_by_the_wrong_amount(ptr %p, i32 %width, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %i, %width
  %at = add i32 %row, %x
  store volatile i32 %at, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
define i64 @takes_the_short_way_for_long_operands(i64 %x, i64 %y) {
  %r = udiv i64 %x, %y
  ret i64 %r
}
define float @multiplies_by_the_divisor(float %x) {
  %r = fdiv float %x, 4.0
  ret float %r
}
define i32 @carries_the_wrong_value(ptr %p, i1 %c) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  store i32 2, ptr %p
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @hoists_a_load_that_one_way_overwrites(ptr %p, i1 %c) {
  br i1 %c, label %then, label %else
then:
  %x = load i32, ptr %p
  ret i32 %x
else:
  %y = load i32, ptr %p
  %next = add i32 %y, 1
  store i32 %next, ptr %p
  %z = load i32, ptr %p
  ret i32 %z
}
define void @joins_the_stores_crosswise(ptr %p, i1 %c) {
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}
define i32 @loops_with_the_first_arguments(i32 %x) {
  %done = icmp ult i32 %x, 256
  br i1 %done, label %out, label %again
out:
  ret i32 %x
again:
  %rest = lshr i32 %x, 8
  %r = call i32 @loops_with_the_first_arguments(i32 %rest)
  ret i32 %r
}
define internal i32 @callee.twice(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}
define internal i32 @callee.thrice(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}
define i32 @takes_the_default_for_a_case(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 0, label %a  i32 1, label %b ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 9, %entry ], [ 4, %a ], [ 6, %b ]
  ret i32 %r
}
