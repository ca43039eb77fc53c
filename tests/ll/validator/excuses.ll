; run: scripted
; Each source here is defined, so it excuses nothing.

define void @volatile_read_of_constant_memory(ptr %p, ptr addrspace(4) %table) {
  %x = load volatile i32, ptr addrspace(4) %table ; dropped: insert store i32 1, ptr %p
  ret void
}

define ptx_kernel void @kernel_with_a_shared_argument(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p ; dropped: erase
  ret void
}

; The result is wider than the word that is accessed.
define void @exchange(ptr %p) {
  %after = getelementptr i8, ptr %p, i64 4
  %r = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic ; dropped: insert %new = load i32, ptr %after
  ret void
}

@word = global i32 0

define void @exchange_of_a_whole_object(ptr noalias %p) {
  %r = cmpxchg ptr @word, i32 0, i32 1 monotonic monotonic ; dropped: insert store i32 1, ptr %p
  ret void
}
