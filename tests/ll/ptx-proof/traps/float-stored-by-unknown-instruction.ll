; run: against-ptx
; ptxas converts the number where only its low bits are stored.
; check: unknown

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %a, i32 %x) {
  %f = bitcast i32 %x to float
  %s = fadd float %f, %f
  %b = bitcast float %s to i32
  call void asm sideeffect "st.relaxed.gpu.global.v2.b16 [$0], {$1,$1};", "l,r,~{memory}"(ptr addrspace(1) %o, i32 %b)
  ret void
}
