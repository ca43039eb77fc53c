; run: opt -O0 --emit=ptx
; All unsized arrays get the greatest alignment, so that they start at one address. A sized one keeps its own.
; check: .extern .shared .align 128 .b8 raw[];
; check: .extern .shared .align 128 .b8 tile[];
; check: .extern .shared .align 4 .b8 sized[16];

@raw = external addrspace(3) global [0 x i32], align 4
@tile = external addrspace(3) global [0 x i32], align 128
@sized = external addrspace(3) global [4 x i32], align 4

define ptx_kernel void @k() {
  store i32 1, ptr addrspace(3) @raw
  store i32 2, ptr addrspace(3) @tile
  store i32 3, ptr addrspace(3) @sized
  ret void
}
