; run: opt -O3 --emit=ptx --arch=sm_90
; All four volatile accesses must reach the machine; llc writes .mmio.
; check: ld.mmio.relaxed.sys.global.b32
; check: ld.mmio.relaxed.sys.global.b32
; check: st.mmio.relaxed.sys.global.b32
; check: st.mmio.relaxed.sys.global.b32
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %g) {
  %a = load atomic volatile i32, ptr addrspace(1) %g monotonic, align 4
  %b = load atomic volatile i32, ptr addrspace(1) %g monotonic, align 4
  store atomic volatile i32 1, ptr addrspace(1) %g monotonic, align 4
  store atomic volatile i32 2, ptr addrspace(1) %g monotonic, align 4
  ret void
}
