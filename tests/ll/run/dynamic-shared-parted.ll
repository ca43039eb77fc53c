; run: run
; After a static variable, ptxas parts arrays of two alignments. So @raw is never written.
; launch: {"kernel": "k", "grid": [1], "block": [1], "shared_bytes": 16, "args": []}
; warning: is read before it is initialised
; fault: never initialised

@flag = internal addrspace(3) global i32 undef
@raw = external addrspace(3) global [0 x i32], align 4
@tile = external addrspace(3) global [0 x i32], align 128

define ptx_kernel void @k() {
  store i32 2, ptr addrspace(3) @tile
  %x = load i32, ptr addrspace(3) @raw
  switch i32 %x, label %done [ i32 2, label %same ]
same:
  store volatile i32 1, ptr addrspace(3) @flag
  br label %done
done:
  ret void
}
