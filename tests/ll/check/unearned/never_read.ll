; run: check
; verdict: unknown | proved
; Nothing can read @s.
@s = internal addrspace(1) global i32 0
define void @src() {
  store i32 1, ptr addrspace(1) @s
  ret void
}
define void @tgt() {
  ret void
}
