; run: against-ptx
; Poison does not flow through assembly: the maximum is at least 1.
; check: the same value is returned

define i32 @f(i32 %x) {
  %s = add nuw i32 %x, 1
  %v = call i32 asm "max.u32 $0, $1, 1;", "=r,r"(i32 %s)
  ret i32 %v
}
