; run: opt --passes= --emit=ptx
; An accumulator goes from one asm to the next with no copy, which would make ptxas serialise `wgmma`.
; It is copied where the asm reads its first value after overwriting it.
; check: add.u32 %r0, %r0, 1;
; check-not: mov
; check: add.u32 %r0, %r0, 2;
; check: mov.b32 %r3, %r0;
; check: mov.b32 %r3, 7; add.u32 %r3, %r3, %r0;
define i32 @f(i32 %x) {
  %a = call i32 asm sideeffect "add.u32 $0, $0, 1;", "=r,0"(i32 %x)
  %b = call i32 asm sideeffect "add.u32 $0, $0, 2;", "=r,0"(i32 %a)
  %c = call i32 asm sideeffect "mov.b32 $0, 7; add.u32 $0, $0, $2;", "=r,0,r"(i32 %b, i32 %b)
  ret i32 %c
}
