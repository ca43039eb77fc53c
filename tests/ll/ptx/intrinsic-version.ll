; run: opt --passes= --emit=ptx --arch=sm_80 --validate=strict
; `.satfinite` came to the 16-bit formats after the version that `sm_80` otherwise gets.
; check: .version 8.1
; check: cvt.rn.satfinite.f16.f32
define half @f(float %x) {
  %y = call half @llvm.nvvm.f2f16.rn.satfinite(float %x)
  ret half %y
}
