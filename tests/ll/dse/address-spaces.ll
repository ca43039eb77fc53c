; run: opt --passes=dse
; Shared and global memory are disjoint, and a kernel's generic arguments point to global memory.
; rewrites: overwritten overwritten
; check-not: store i32 1

define i32 @spaces(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(1) %p
  %x = load i32, ptr addrspace(3) %q
  store i32 2, ptr addrspace(1) %p
  ret i32 %x
}

@tile = addrspace(3) global i32 undef

define ptx_kernel void @kernel(ptr %p) {
  store i32 1, ptr %p
  %x = load i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i32 %x, ptr %p
  ret void
}
