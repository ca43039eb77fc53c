; run: opt -O3 --emit=ptx
; check: .entry k(
; check-not: sub.
; check: fma.rm.f32
; Three folds of float constants, which must be proved at once.
define ptx_kernel void @k(ptr %p, ptr %index, i64 %n, double %y, i1 %extra) {
entry:
  %limit = load i64, ptr %index
  %any = icmp slt i64 0, %limit
  br i1 %any, label %ahead, label %done
ahead:
  %big = fadd float 1.0, 2.0
  %third = fsub float -0.0, %big
  br label %loop
loop:
  %i = phi i64 [0, %ahead], [%next, %join]
  %row = sdiv i64 %i, %n
  %cell = mul nsw i64 %row, %n
  %own = getelementptr float, ptr %p, i64 %cell
  %old = load float, ptr %own
  %two = sitofp i64 2 to float
  %f = call float @llvm.nvvm.fma.rn.f(float %old, float %two, float 0.5)
  %g = call float @llvm.nvvm.fma.rm.f(float %f, float %old, float %third)
  %up.g = fcmp ogt float %g, %third
  br i1 %up.g, label %gather, label %join
gather:
  %at = load i64, ptr %index
  %slot = getelementptr float, ptr %p, i64 %at
  %other = load float, ptr %slot
  %raw = bitcast float %g to i32
  %up = shl i32 %raw, 23
  %power = bitcast i32 %up to float
  %sum = fadd float %other, %power
  br label %join
join:
  %new = phi float [%g, %loop], [%sum, %gather]
  %e = call float @llvm.nvvm.ex2.approx.ftz.f(float %new)
  %wide = fpext float %e to double
  %q = fdiv double %wide, %y
  %r = fmul double %q, %q
  %narrow = fptrunc double %r to float
  store float %narrow, ptr %own
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare float @llvm.nvvm.fma.rn.f(float, float, float)
declare float @llvm.nvvm.fma.rm.f(float, float, float)
declare float @llvm.nvvm.ex2.approx.ftz.f(float)
