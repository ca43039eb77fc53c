; run: against-ptx
; Success must be reported for the value that was compared.
; check: the `atomic cmpxchg` has the operands

define i32 @f(ptr %p) {
  %o = cmpxchg ptr %p, i32 undef, i32 7 monotonic monotonic
  %s = extractvalue {i32,i1} %o, 1
  %w = zext i1 %s to i32
  ret i32 %w
}
