; run: check
; verdict: unknown | proved
; Nothing can write @g.
@g = internal addrspace(1) global i32 7
define i32 @src() {
  %v = load i32, ptr addrspace(1) @g
  ret i32 %v
}
define i32 @tgt() {
  ret i32 7
}
