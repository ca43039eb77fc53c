@w = internal addrspace(1) global i32 0

define i32 @f() {
  %x = load i32, ptr addrspace(1) @w
  ret i32 %x
}
