; run: opt --passes=
; A call declares its intrinsic, and gives an overloaded one its types.
; check: call i16 @llvm.smin.i16(i16 %a, i16 3)
; check: call <2 x i8> @llvm.smin.v2i8(<2 x i8> %v, <2 x i8> splat (i8 3))
; check: declare i16 @llvm.smin.i16(i16, i16)
; check: declare <2 x i8> @llvm.smin.v2i8(<2 x i8>, <2 x i8>)
; check: declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
define i32 @f(i16 %a, <2 x i8> %v) {
  %scalar = call i16 @llvm.smin(i16 %a, i16 3)
  %vector = call <2 x i8> @llvm.smin(<2 x i8> %v, <2 x i8> <i8 3, i8 3>)
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %tid
}
