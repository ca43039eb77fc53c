; run: opt -O1
; The optimization levels end with this pass.
; rewrites: not-slt

define i1 @f(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %r = xor i1 %less, true
  ret i1 %r
}
