; run: against-ptx
; The two NaNs are other bits.
; check: refuted

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %a, i32 %x) {
  call void asm sideeffect "red.global.xor.b64 [$0], 0dFFFFFFFFFFFFFFFF;", "l,~{memory}"(ptr addrspace(1) %o)
  ret void
}
