; run: opt -O0 --emit=ptx --solver-budget=1
; Comparing the pointers as global addresses takes z3 to prove, and here it may not work. So they are made generic.
; warning: `@same` has plain PTX
; check: same(
; check: cvta.global.u64
; check: setp.eq.u64
; The other function stays tuned.
; check: other(
; check: mad.lo.s32

define ptx_kernel void @same(ptr %a, ptr %b, i64 %i, ptr %out) {
  %at = getelementptr i32, ptr %a, i64 %i
  %is.same = icmp eq ptr %at, %b
  store i1 %is.same, ptr %out
  ret void
}

define i32 @other(i32 %a, i32 %b, i32 %c) {
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  ret i32 %sum
}
