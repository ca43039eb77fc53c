; run: check
; verdict: proved
; Each is an object of its own.
@a = external addrspace(3) global i32
@b = external addrspace(3) global [0 x i32]
define i32 @src() {
  store i32 1, ptr addrspace(3) @a
  store i32 2, ptr addrspace(3) @b
  %v = load i32, ptr addrspace(3) @a
  ret i32 %v
}
define i32 @tgt() {
  store i32 1, ptr addrspace(3) @a
  store i32 2, ptr addrspace(3) @b
  ret i32 1
}
