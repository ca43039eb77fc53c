; run: scripted
; Spaces are disjoint, but a device function's generic pointer may be in any.
@word = internal addrspace(3) global i32 undef
@first = external addrspace(3) global [0 x i32]
@second = external addrspace(3) global [0 x i32]

define i32 @global_misses_shared(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(3) @word ; proved: erase
  %seen = load i32, ptr addrspace(1) %p
  store i32 2, ptr addrspace(3) @word
  %own = load i32, ptr addrspace(3) @word
  %sum = add i32 %seen, %own
  ret i32 %sum
}

define i32 @generic_may_hit_shared(ptr %p) {
  store i32 1, ptr addrspace(3) @first ; refuted: erase
  %seen = load i32, ptr %p
  store i32 2, ptr addrspace(3) @first
  ret i32 %seen
}

define ptx_kernel void @kernel_argument_is_global(ptr %p) {
  store i32 1, ptr addrspace(3) @first ; proved: erase
  %seen = load volatile i32, ptr %p
  store i32 2, ptr addrspace(3) @first
  ret void
}

define i32 @extern_arrays_coincide() {
  store i32 1, ptr addrspace(3) @first ; proved: erase
  store i32 2, ptr addrspace(3) @second ; refuted: erase
  %seen = load i32, ptr addrspace(3) @first
  store i32 3, ptr addrspace(3) @second
  ret i32 %seen
}

define i32 @pointer_from_integer(ptr %p) {
  %address = ptrtoint ptr %p to i64
  %same = inttoptr i64 %address to ptr
  store i32 1, ptr %p ; refuted: erase
  %seen = load i32, ptr %same
  store i32 2, ptr %p
  ret i32 %seen
}
