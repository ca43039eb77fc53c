; run: miscompile
; One access speaks for another's alignment only at the right distance, and only if it is sure to happen.
; miscompile: refuted: st.b8 [%rd0+1], 1; st.b8 [%rd0+2], 0; => st.b16 [%rd0+1], 1;
; miscompile: unknown: st.b8 [%rd0], 2; st.b8 [%rd0+1], 0; => st.b16 [%rd0], 2;
; miscompile: unknown: st.b8 [%rd0], 3; st.b8 [%rd0+1], 0; => st.b16 [%rd0], 3;
; miscompile: refuted: st.b8 [%rd0], 4; st.b8 [%rd0+1], 0; => st.b16 [%rd0], 4;
; miscompile: proved: st.b16 [%rd0+2], 5; => st.b8 [%rd0+2], 5; st.b8 [%rd0+3], 0;

define void @odd(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i16 1, ptr %q, align 1
  store i32 0, ptr %p, align 4
  ret void
}

define void @barrier(ptr %p) {
  store i16 2, ptr %p, align 1
  call void @llvm.nvvm.barrier0()
  store i32 0, ptr %p, align 4
  ret void
}

define void @maybe_empty(ptr %p, i64 %size) {
  store i16 3, ptr %p, align 1
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %size, i1 false)
  ret void
}

define void @conditional(ptr %p, i1 %c) {
entry:
  store i16 4, ptr %p, align 1
  br i1 %c, label %then, label %exit
then:
  store i32 0, ptr %p, align 4
  br label %exit
exit:
  ret void
}

define void @even(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i16 5, ptr %q, align 1
  store i32 0, ptr %p, align 4
  ret void
}
