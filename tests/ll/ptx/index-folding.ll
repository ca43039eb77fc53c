; run: opt --passes= --emit=ptx
; A constant moves from an index into the offset only if the sum cannot wrap before it is extended.
; check: mad.wide.s32 %rd3, %r0, 4, %rd0;
; check: st.b32 [%rd3+12], 1;
; check: add.s32 %r2, %r0, 5;
; check: mad.wide.s32 %rd7, %r2, 4, %rd0;
; check: st.b32 [%rd7], 2;
define void @f(ptr %p, i32 %i) {
  %exact = add nsw i32 %i, 3
  %exact.wide = sext i32 %exact to i64
  %first = getelementptr i32, ptr %p, i64 %exact.wide
  store i32 1, ptr %first
  %wrapping = add nuw i32 %i, 5
  %wrapping.wide = sext i32 %wrapping to i64
  %second = getelementptr i32, ptr %p, i64 %wrapping.wide
  store i32 2, ptr %second
  ret void
}
