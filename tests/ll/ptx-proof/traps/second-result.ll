; run: against-ptx
; `tcgen05.ld.red` writes its second operand too, so that no longer holds the address.
; check: the same value is returned

define i32 @f(i32 %at) {
  %most = call i32 asm sideeffect "{ .reg .b32 a, b, m; mov.b32 m, $1; tcgen05.ld.red.sync.aligned.32x32b.x2.max.u32 {a, b}, m, [$1]; mov.b32 $0, m; }", "=r,r"(i32 %at)
  ret i32 %most
}
