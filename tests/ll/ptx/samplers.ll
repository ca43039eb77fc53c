; run: opt --passes= --emit=ptx
; A sampler of its own puts the whole module in independent mode.
; The reader passes over the fields of a sampler, so they cannot be compared.
; check: .target sm_80, texmode_independent
; check: .samplerref smooth = { addr_mode_0 = clamp_to_edge, addr_mode_1 = clamp_to_edge, addr_mode_2 = clamp_to_edge, filter_mode = linear, force_unnormalized_coords = 1 };
; check: tex.cube.v4.f32.f32
@smooth = addrspace(1) constant i64 18

define ptx_kernel void @sample(ptr %out, i64 %sky, float %x) {
  %sampler = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @smooth)
  %texel = call {float, float, float, float} @llvm.nvvm.tex.cube.v4f32.f32(i64 %sky, i64 %sampler, float %x, float %x, float 1.0)
  store {float, float, float, float} %texel, ptr %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @smooth, !"sampler", i32 1}
