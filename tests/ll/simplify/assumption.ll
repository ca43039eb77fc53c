; run: opt --passes=simplify
; An assumption decides other comparisons, and is not folded by what it says itself.
; rewrites: constant
; check: %small = icmp ult i32 %x, 256
; check: ret i1 true

declare void @llvm.assume(i1)

define i1 @f(i32 %x) {
  %small = icmp ult i32 %x, 256
  call void @llvm.assume(i1 %small)
  %r = icmp ult i32 %x, 1000
  ret i1 %r
}
