; run: opt --passes= --emit=ptx
; A tied input shares the register of its output, `n` is written as a number, and a vector is packed.
; check: .version 7.0
; check: mad.lo.s32 %r0, %r0, -3, %r0; // $ 1
; check: mov.b32 %r3, 1073757184;
; check: neg.f16x2 %r2, %r3;
define <2 x half> @f(i32 %x) {
  %y = call i32 asm "mad.lo.s32 $0, ${1:r}, $2, $0; // $$ ${:uid}", "=r,0,n"(i32 %x, i32 -3)
  %z = call <2 x half> asm "neg.f16x2 $0, $1;", "=r,r"(<2 x half> <half 1.0, half 2.0>)
  ret <2 x half> %z
}
