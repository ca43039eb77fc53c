; run: opt --passes= --emit=ptx
; ptxas reads these words as keywords wherever they stand.
; check: _$_WARP_SZ = 7;
; check: _$_A7 = 8;

target triple = "nvptx64-nvidia-cuda"

@WARP_SZ = internal addrspace(1) global i32 7
@A7 = internal addrspace(1) global i32 8

define ptx_kernel void @k() {
  %x = load volatile i32, ptr addrspace(1) @WARP_SZ
  store volatile i32 %x, ptr addrspace(1) @A7
  ret void
}
