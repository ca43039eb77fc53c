; run: opt --passes= --emit=ptx
; The bits above a narrow integer are arbitrary. They are cleared or filled for what depends on them,
; unless a load has done so already.
; check: ld.u8 %r0, [%rd0];
; check-not: and.b32
; check: shr.u32 %r1, %r0, 1;
; check: add.s32 %r2, %r1, 200;
; check: and.b32 %r3, %r2, 255;
; check: setp.lt.u32 %p0, %r3, 100;
; check: bfe.s32 %r4, %r2, 0, 5;
; check: shr.s32
define i1 @f(ptr %p) {
  %byte = load i8, ptr %p
  %half = lshr i8 %byte, 1
  %sum = add i8 %half, 200
  %is.small = icmp ult i8 %sum, 100
  %short = trunc i8 %sum to i5
  %shifted = ashr i5 %short, 2
  store i5 %shifted, ptr %p
  ret i1 %is.small
}
