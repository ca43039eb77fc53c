; run: opt --passes= --emit=ptx --arch=sm_80
; A kernel that needs clusters is not compiled as if it did not.
; error: needs sm_90 or newer, and the target is sm_80
define ptx_kernel void @k() "nvvm.cluster_dim"="2,1,1" {
  ret void
}
