; run: check
; verdict: refuted | unknown
; The other argument may point there too.

define ptx_kernel void @src(ptr readonly %in, ptr %out) {
  %x = load i32, ptr %in
  store i32 %x, ptr %out
  ret void
}

define ptx_kernel void @tgt(ptr readonly %in, ptr %out) {
  %x = load i32, ptr %in, !invariant.load !{}
  store i32 %x, ptr %out
  ret void
}
