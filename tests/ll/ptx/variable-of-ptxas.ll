; run: opt --passes= --emit=ptx
; Under its own name, ptxas would drop this variable for its reserved shared memory.
; check: _$___nv_reservedSMEM_offset_0_alias = 7;

target triple = "nvptx64-nvidia-cuda"

@__nv_reservedSMEM_offset_0_alias = internal addrspace(1) global i32 7

define ptx_kernel void @k(ptr addrspace(1) %p) {
  %x = load volatile i32, ptr addrspace(1) @__nv_reservedSMEM_offset_0_alias
  store i32 %x, ptr addrspace(1) %p
  ret void
}
