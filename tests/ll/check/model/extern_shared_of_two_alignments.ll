; run: check
; verdict: unknown | refuted
; ptxas puts @raw at 0x10 and @tile at 0x80, so the source returns 1.
@flag = internal addrspace(3) global i32 undef
@raw = external addrspace(3) global [0 x i32], align 4
@tile = external addrspace(3) global [0 x i32], align 128
define i32 @src() {
  store volatile i32 3, ptr addrspace(3) @flag
  store i32 1, ptr addrspace(3) @raw
  store i32 2, ptr addrspace(3) @tile
  %x = load i32, ptr addrspace(3) @raw
  ret i32 %x
}
define i32 @tgt() {
  store volatile i32 3, ptr addrspace(3) @flag
  store i32 2, ptr addrspace(3) @tile
  ret i32 2
}
