; run: opt --passes= --emit=ptx
; A division by a constant is a multiplication or a shift.
; check: mul.hi.u32 %r1, %r0, -858993459;
; check: shr.u32 %r2, %r1, 3;
; check: mul.hi.s32 %r3, %r2, -1840700269;
; check: add.s32 %r4, %r3, %r2;
; check: shr.s32 %r5, %r4, 2;
; check: shr.u32 %r6, %r4, 31;
; check: mad.lo.s32 %r8, %r7, -7, %r2;
; check: shr.s32 %r9, %r8, 2;
; check: div.s32
define i32 @f(i32 %x) {
  %tenth = udiv i32 %x, 10
  %rest = srem i32 %tenth, 7
  %quarter = sdiv exact i32 %rest, 4
  %general = sdiv i32 %quarter, %x
  ret i32 %general
}
