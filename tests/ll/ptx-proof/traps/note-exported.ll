; run: against-ptx
; A variable that is only for the compiler is exported.
; check: @x has another initializer

target triple = "nvptx64-nvidia-cuda"
@x = addrspace(1) global i32 1, section "llvm.metadata"
define void @g(){ ret void }
