; run: check
; verdict: unknown | refuted
; @a and @b are distinct sized variables defined in another module: the source returns 1, the target 2.
@a = external addrspace(3) global i32, align 4
@b = external addrspace(3) global i32, align 4
define i32 @src() {
  store i32 1, ptr addrspace(3) @a
  store i32 2, ptr addrspace(3) @b
  %v = load i32, ptr addrspace(3) @a
  ret i32 %v
}
define i32 @tgt() {
  store i32 2, ptr addrspace(3) @b
  ret i32 2
}
