; run: opt --passes= --emit=ptx
; An atomic on the stack is a plain access, but `seq_cst` keeps its fence.
; check: fence.sc.sys;
; check-not: atom
; check: fence.sc.sys;
; check-not: atom
define i32 @f(i32 %x) {
  %slot = alloca i32
  store atomic i32 1, ptr %slot seq_cst, align 4
  %pair = cmpxchg ptr %slot, i32 %x, i32 2 seq_cst monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}
