; run: miscompile
; What the host and other modules rely on.
; miscompile: unknown: {5 => {6
; miscompile: unknown: .maxntid 64 => .maxntid 32
; miscompile: unknown: .visible .entry => .entry
; miscompile: unknown: tile[64] => tile[32]

@table = addrspace(1) global [2 x i8] [i8 5, i8 7]
@tile = internal addrspace(3) global [64 x i8] undef

define ptx_kernel void @k(i32 %i) "nvvm.maxntid"="64" {
  %x = load i8, ptr addrspace(1) @table
  %p = getelementptr i8, ptr addrspace(3) @tile, i32 %i
  store i8 %x, ptr addrspace(3) %p
  ret void
}
