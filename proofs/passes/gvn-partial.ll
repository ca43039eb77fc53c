; passes: gvn
; rewrites: partial-load redundant-load constant redundant identity

declare i1 @llvm.nvvm.isspacep.shared(ptr)

; The last iteration has stored what this one loads, so only the first needs a load.
; check: @prefix_sums
; check: entry:
; check: load
; check: loop:
; check: phi i32
; check-not: load i32, ptr %before
; check: exit:
define void @prefix_sums(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = getelementptr i32, ptr %p, i64 %i
  %sum = load i32, ptr %before
  %next = add i64 %i, 1
  %here = getelementptr i32, ptr %p, i64 %next
  %own = load i32, ptr %here
  %total = add i32 %sum, %own
  store i32 %total, ptr %here
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Wherever the store goes, `%p` keeps its value.
; check: ret i32 %a
define i32 @copied(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 %a, ptr %q
  %b = load i32, ptr %p
  ret i32 %b
}

; check: store i1 false
; check: fsub float %a, %a
define ptx_kernel void @plain(ptr %p, float %x, float %y) {
  %is = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  store i1 %is, ptr %p
  %a = fmul float %x, %y
  %b = fmul float %y, %x
  %r = fsub float %a, %b
  store float %r, ptr %p
  ret void
}
