; run: opt --passes=
; NVVM intrinsics that generic IR can express become generic IR.
; check: %generic = addrspacecast ptr addrspace(3) %s to ptr
; check: %sum = atomicrmw fadd ptr %generic, float 1.000000e+00 seq_cst, align 4
; check: %bits = bitcast float %sum to i32
; check: %ticket = atomicrmw uinc_wrap ptr %p, i32 %bits seq_cst, align 4
; check: %1 = addrspacecast ptr %p to ptr addrspace(1)
; check: %fixed = load i64, ptr addrspace(1) %1, align 8, !invariant.load !{}
; check: %2 = zext i32 %ticket to i64
; check: %turned = call i64 @llvm.fshr.i64(i64 %fixed, i64 %fixed, i64 %2)
; check: %swapped = call i64 @llvm.fshl.i64(i64 %turned, i64 %turned, i64 32)
; check: %3 = call i64 @llvm.ctlz.i64(i64 %swapped, i1 false)
; check: %zeros = trunc i64 %3 to i32
; check: %most = call i32 @llvm.umax.i32(i32 %zeros, i32 7)
; check: %size = select i1 %5, i32 %most, i32 %4
; check: %low = call i32 @llvm.cttz.i32(i32 %size, i1 false)
; check: %7 = call bfloat @llvm.nvvm.neg.bf16(bfloat %6)
; check: %negated = bitcast bfloat %7 to i16
; check: call float @llvm.nvvm.ex2.approx.ftz.f32(float %sum)
declare float* @llvm.nvvm.ptr.shared.to.gen.p0f32.p3f32(float addrspace(3)*)
declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
declare i32 @llvm.nvvm.bitcast.f2i(float)
declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32*, i32)
declare i64 @llvm.nvvm.ldg.global.i.i64.p0(ptr, i32)
declare i64 @llvm.nvvm.rotate.right.b64(i64, i32)
declare i64 @llvm.nvvm.swap.lo.hi.b64(i64)
declare i32 @llvm.nvvm.clz.ll(i64)
declare i32 @llvm.nvvm.max.ui(i32, i32)
declare i32 @llvm.nvvm.abs.i(i32)
declare i32 @llvm.cttz.i32(i32)
declare i16 @llvm.nvvm.neg.bf16(i16)
declare float @llvm.nvvm.ex2.approx.ftz.f(float)

define i32 @f(float addrspace(3)* %s, i32* %p, i16 %h) {
  %generic = call float* @llvm.nvvm.ptr.shared.to.gen.p0f32.p3f32(float addrspace(3)* %s)
  %sum = call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %generic, float 1.0)
  %bits = call i32 @llvm.nvvm.bitcast.f2i(float %sum)
  %ticket = call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32* %p, i32 %bits)
  %fixed = call i64 @llvm.nvvm.ldg.global.i.i64.p0(ptr %p, i32 8)
  %turned = call i64 @llvm.nvvm.rotate.right.b64(i64 %fixed, i32 %ticket)
  %swapped = call i64 @llvm.nvvm.swap.lo.hi.b64(i64 %turned)
  %zeros = call i32 @llvm.nvvm.clz.ll(i64 %swapped)
  %most = call i32 @llvm.nvvm.max.ui(i32 %zeros, i32 7)
  %size = call i32 @llvm.nvvm.abs.i(i32 %most)
  %low = call i32 @llvm.cttz.i32(i32 %size)
  %negated = call i16 @llvm.nvvm.neg.bf16(i16 %h)
  %power = call float @llvm.nvvm.ex2.approx.ftz.f(float %sum)
  ret i32 %low
}
