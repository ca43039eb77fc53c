; run: check
; The source passes one NaN twice. The target's payload is another at each use.
; verdict: refuted | unknown

define void @src() {
  %y = fdiv float 0.0, 0.0
  %is_nan = fcmp uno float %y, %y
  call void @llvm.assume(i1 %is_nan)
  call void @use(float %y, float %y)
  ret void
}

define void @tgt() {
  %bits = or i32 undef, u0x7fc00000
  %y = bitcast i32 %bits to float
  call void @use(float %y, float %y)
  ret void
}

declare void @use(float, float)
