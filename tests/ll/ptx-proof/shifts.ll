; run: miscompile
; A funnel shift takes its count modulo the width.
; miscompile: refuted: shf.l.wrap => shf.l.clamp
; miscompile: refuted: shf.l.wrap => shf.r.wrap

define i32 @funnel(i32 %a, i32 %b, i32 %n) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %n)
  ret i32 %r
}
