; run: opt --passes= --emit=ptx
; An access must be aligned to its whole size, so one that is less aligned is split.
; check: ld.u16 %r0, [%rd0];
; check: ld.u16 %r1, [%rd0+2];
; check: st.b32 [%rd0],
; check: ld.v4.b32
; check: st.v2.b32 [%rd0],
; check: st.v2.b32 [%rd0+8],
; check: st.b16 [%rd0], 513;
; check: st.b8 [%rd0+2], 3;
; check-not: [%rd0+3]
define void @f(ptr %p) {
  %word = load i32, ptr %p, align 2
  store i32 %word, ptr %p, align 4
  %vector = load <4 x float>, ptr %p, align 16
  store <4 x float> %vector, ptr %p, align 8
  store i24 197121, ptr %p, align 4
  ret void
}
