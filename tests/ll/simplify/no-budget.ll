; run: opt --passes=simplify --simplify-max-iterations=0 --debug-only=simplify
; A budget that is spent leaves the code as it is.
; rewrites: none
; prints: 3 values, 3 nodes, out of budget

define i32 @f(i32 %x) {
  %r = add i32 %x, 0
  ret i32 %r
}
