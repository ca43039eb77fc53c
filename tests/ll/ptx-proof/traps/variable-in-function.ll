; run: against-ptx
; ptxas renames a variable of a function, so the host cannot set it.
; check: declared inside a function

target triple = "nvptx64-nvidia-cuda"
@x = internal addrspace(1) externally_initialized global i32 1, align 4
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @x to ptr)], section "llvm.metadata"
define i32 @f(i64 %a){ %v = load i32, ptr addrspace(1) @x
 ret i32 %v }
