; run: miscompile
; What the emitter once lost, the proof must miss.
; miscompile: unknown: ld.volatile.shared => ld.relaxed.sys.shared
; miscompile: unknown: st.mmio.relaxed => st.relaxed
; miscompile: unknown: .maxnreg 40 => .maxnreg 64
; miscompile: unknown: .minnctapersm 2 => .minnctapersm 1
; miscompile: unknown: mul.rn.ftz.f32 => mul.rn.f32
; miscompile: unknown: min.u32 => max.u32
define ptx_kernel void @k(ptr addrspace(3) %s, ptr addrspace(1) %g) "nvvm.maxnreg"="40" "nvvm.minctasm"="2" {
  %x = load atomic volatile i32, ptr addrspace(3) %s monotonic, align 4
  store atomic volatile i32 %x, ptr addrspace(1) %g monotonic, align 4
  ret void
}

define float @remainder(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = frem float %x, %y
  ret float %r
}
