; run: opt --passes= --emit=ptx
; A name spells its instruction. The layer of an array comes first, and three coordinates are padded to four.
; check: .target sm_80
; check-not: texmode_independent
; check: .visible .global .texref image;
; check: , image;
; check: tex.level.a2d.v4.f32.f32
; check: tex.grad.3d.v4.u32.f32
; check: tld4.g.2d.v4.s32.f32
; check: txq.num_mipmap_levels.b32
; check: istypep.texref
@image = addrspace(1) global i64 0

define ptx_kernel void @sample(ptr %out, i64 %volume, i32 %layer, float %x, float %y) {
  %handle = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image)
  %a = call {float, float, float, float} @llvm.nvvm.tex.unified.2d.array.level.v4f32.f32(i64 %handle, i32 %layer, float %x, float %y, float 2.0)
  store volatile {float, float, float, float} %a, ptr %out
  %b = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.3d.grad.v4u32.f32(i64 %volume, float %x, float %y, float 0.5, float %x, float %x, float %x, float %y, float %y, float %y)
  store volatile {i32, i32, i32, i32} %b, ptr %out
  %c = call {i32, i32, i32, i32} @llvm.nvvm.tld4.unified.g.2d.v4s32.f32(i64 %handle, float %x, float %y)
  store volatile {i32, i32, i32, i32} %c, ptr %out
  %levels = call i32 @llvm.nvvm.txq.num.mipmap.levels(i64 %handle)
  store volatile i32 %levels, ptr %out
  %is = call i1 @llvm.nvvm.istypep.texture(i64 %volume)
  store volatile i1 %is, ptr %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}
