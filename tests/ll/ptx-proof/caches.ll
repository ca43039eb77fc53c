; run: miscompile
; The cache behind `.nc` does not see writes, and only %in is free of them.
; miscompile: refuted: ld.global.b32 => ld.global.nc.b32
; miscompile: proved: ld.global.nc.b32 => ld.global.b32
; miscompile: unknown: ld.global.b32 => ld.shared.b32
; miscompile: unknown: ld.volatile.global => ld.global
; miscompile: unknown: bar.sync 0; => {}

define ptx_kernel void @k(ptr noalias readonly %in, ptr %out, ptr %flag) {
  %a = load i32, ptr %in
  store i32 %a, ptr %out
  call void @llvm.nvvm.barrier0()
  %b = load i32, ptr %out
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}

define ptx_kernel void @poll(ptr %flag) {
  %seen = load volatile i32, ptr %flag
  ret void
}
