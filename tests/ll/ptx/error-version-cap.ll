; run: opt --passes= --emit=ptx --arch=sm_90 --ptx-version=8.0
; What needs a newer version than the cap is named.
; error: needs PTX 8.1, and the newest that is allowed is 8.0
define half @f(float %x) {
  %r = call half @llvm.nvvm.f2f16.rn.satfinite(float %x)
  ret half %r
}
