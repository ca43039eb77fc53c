; run: opt --passes= --emit=ptx
; A kernel's parameters and launch bounds are laid out as llc lays them out, so host code need not change.
; check: .target sm_80
; check: .visible .entry k(
; check: .param .u8 k_param_0,
; check: .param .u16 k_param_1,
; check: .param .f32 k_param_2,
; check: .param .align 2 .b8 k_param_3[2],
; check: .param .u64 .ptr .align 1 k_param_4,
; check: .param .u64 .ptr .global .align 16 k_param_5,
; check: .param .align 16 .b8 k_param_6[16],
; check: .param .align 8 .b8 k_param_7[16])
; check: .maxntid 128, 2
; check: .minnctapersm 4
define ptx_kernel void @k(i1 %a, i16 %b, float %c, half %d, ptr %e, ptr addrspace(1) align 16 %f, i128 %g,
                          ptr byval({ i8, double }) %h) "nvvm.maxntid"="128,2" "nvvm.minctasm"="4" {
  ret void
}
