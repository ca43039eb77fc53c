; run: opt --passes= --emit=ptx --validate=strict
; `ldu` is cut up as any load is, and is proved as one.
; check: ldu.global.u8
; check: ldu.global.v4.b32
; check: ldu.b64
define i8 @byte(ptr addrspace(1) %p) {
  %value = call i8 @llvm.nvvm.ldu.global.i.i8.p1(ptr addrspace(1) %p, i32 1)
  ret i8 %value
}

define <4 x float> @vector(ptr addrspace(1) %p) {
  %next = getelementptr i8, ptr addrspace(1) %p, i64 32
  %value = call <4 x float> @llvm.nvvm.ldu.global.f.v4f32.p1(ptr addrspace(1) %next, i32 16)
  ret <4 x float> %value
}

define ptr @generic(ptr %p) {
  %value = call ptr @llvm.nvvm.ldu.global.p.p0.p0(ptr %p, i32 8)
  ret ptr %value
}
