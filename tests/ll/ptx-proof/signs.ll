; run: miscompile
; Each of these agrees with the honest instruction on small positive numbers.
; miscompile: refuted: div.u32 => div.s32
; miscompile: refuted: setp.lt.u32 => setp.lt.s32
; miscompile: refuted: shr.s32 => shr.u32
; miscompile: refuted: ld.s8 => ld.u8
; miscompile: refuted: cvt.s64.s32 => cvt.u64.u32

define i32 @quotient(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  ret i32 %q
}

define i32 @below(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  %r = select i1 %c, i32 7, i32 9
  ret i32 %r
}

define i32 @halved(i32 %a) {
  %r = ashr i32 %a, 1
  ret i32 %r
}

define i32 @byte(ptr %p) {
  %b = load i8, ptr %p
  %r = sext i8 %b to i32
  ret i32 %r
}

define i64 @widened(i32 %a) {
  %r = sext i32 %a to i64
  ret i64 %r
}
