; run: against-ptx
; With an initializer it is an ordinary definition.
; check: has another linkage

target triple = "nvptx64-nvidia-cuda"
@v = common addrspace(1) global i32 0, align 16
define void @f(){ret void}
