; run: opt --passes= --emit=ptx
; The names that asm declares capture none of ours, in a range or as a label.
; check: $L_asm0: add.u32 %r1, %r0, %r_asm0;
define i32 @f(i32 %x) {
  %y = call i32 asm "{ .reg .b32 %r<4>; .reg .pred %p0; mov.b32 %r0, 5; setp.eq.u32 %p0, $1, 0; @%p0 bra $$L0; mov.u32 %r0, %clock; $$L0: add.u32 $0, $1, %r0; }", "=r,r"(i32 %x)
  ret i32 %y
}
