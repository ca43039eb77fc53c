; verdict: refuted | unknown
; The parameter is declared 8-aligned, so it lies at offset 8 while the host puts it at 16
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, ptr noalias noundef readonly byval([16 x i8]) align 16 captures(none) dereferenceable(16) %span) {
start:
  %lo = load i64, ptr %span, align 16
  %f = getelementptr inbounds nuw i8, ptr %span, i64 8
  %hi = load i64, ptr %f, align 8
  %r = sub i64 %hi, %lo
  store i64 %r, ptr %out, align 8
  ret void
}
