; run: opt --passes=dse
; A generic pointer may point into any space, unless it is an argument of a kernel.
; rewrites: none

define i32 @argument(ptr addrspace(3) %p, ptr %q) {
  store i32 1, ptr addrspace(3) %p
  %x = load i32, ptr %q
  store i32 2, ptr addrspace(3) %p
  ret i32 %x
}

@tile = addrspace(3) global i32 undef

define ptx_kernel void @loaded(ptr %table) {
  %q = load ptr, ptr %table
  store i32 1, ptr addrspace(3) @tile
  %x = load i32, ptr %q
  store i32 %x, ptr addrspace(3) @tile
  ret void
}

define i32 @cluster(ptr addrspace(3) %p, ptr addrspace(7) %q) {
  store i32 1, ptr addrspace(3) %p
  %x = load i32, ptr addrspace(7) %q
  store i32 2, ptr addrspace(3) %p
  ret i32 %x
}
