@w = internal addrspace(1) global i32 0
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @w to ptr)], section "llvm.metadata"

define i32 @f() {
  %x = load i32, ptr addrspace(1) @w
  ret i32 %x
}
