; run: run
; 2.5 lies halfway between two numbers of e2m1, and goes to the even one. -100 saturates. A scale is a power of two.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [1, 1, 1], "args": [{"name": "out", "buffer": "i32", "len": 4}],
; launch:  "expect": {"out": [79, 1073792512, 7937, 33150]}}
define ptx_kernel void @k(ptr %out) "target-cpu"="sm_120a" {
  %fp4 = call i16 @llvm.nvvm.ff.to.e2m1x2.rn.satfinite(float 2.5, float -100.0)
  %halves = call <2 x half> @llvm.nvvm.e2m1x2.to.f16x2.rn(i16 %fp4)
  %fp6 = call i16 @llvm.nvvm.ff.to.e3m2x2.rn.satfinite(float 27.0, float 0.0625)
  %scales = call i16 @llvm.nvvm.ff.to.ue8m0x2.rp(float 3.0, float 0.5)
  %a = zext i16 %fp4 to i32
  %b = bitcast <2 x half> %halves to i32
  %c = zext i16 %fp6 to i32
  %d = zext i16 %scales to i32
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
  store <4 x i32> %v3, ptr %out
  ret void
}
