; run: opt --passes= --emit=ptx
; An access must be aligned to its whole size, so one that is less aligned is split.
; check: ld.u16 %r0, [%rd0];
; check: ld.u16 %r1, [%rd0+2];
; check: st.b32 [%rd1],
; check: ld.v4.b32
; check: st.v2.b32 [%rd3],
; check: st.v2.b32 [%rd3+8],
; check: st.b16 [%rd4], 513;
; check: st.b8 [%rd4+2], 3;
; check-not: [%rd4+3]
define void @f(ptr %p, ptr %q, ptr %r, ptr %s, ptr %t) {
  %word = load i32, ptr %p, align 2
  store i32 %word, ptr %q, align 4
  %vector = load <4 x float>, ptr %r, align 16
  store <4 x float> %vector, ptr %s, align 8
  store i24 197121, ptr %t, align 4
  ret void
}
