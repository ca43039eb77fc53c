; run: check
; verdict: proved
; Nothing writes what the argument points to.

define ptx_kernel void @src(ptr noalias readonly %in, ptr %out) {
  %x = load i32, ptr %in
  store i32 %x, ptr %out
  ret void
}

define ptx_kernel void @tgt(ptr noalias readonly %in, ptr %out) {
  %x = load i32, ptr %in, !invariant.load !{}
  store i32 %x, ptr %out
  ret void
}
