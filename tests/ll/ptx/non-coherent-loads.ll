; run: opt --passes= --emit=ptx
; `ld.global.nc` may miss a write, so `readonly` alone is not enough: another pointer may write.
; check: ld.global.b32
; check: ld.global.nc.b32
; check: ld.volatile.global.b32
define ptx_kernel void @k(ptr readonly %in, ptr %out) {
  %plain = load i32, ptr %in
  store i32 %plain, ptr %out
  %invariant = load i32, ptr %in, !invariant.load !{}
  store i32 %invariant, ptr %out
  %unused = load volatile i32, ptr %in
  ret void
}
