; run: check
; verdict: proved
; Nothing but the module knows the name.

@v = internal addrspace(1) global i32 0

define i32 @f() {
  %x = load i32, ptr addrspace(1) @v
  ret i32 %x
}
