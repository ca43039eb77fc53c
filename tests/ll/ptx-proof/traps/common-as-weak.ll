; run: against-ptx
; Of common variables the linker takes the largest, and of weak ones any.
; check: has another linkage

target triple = "nvptx64-nvidia-cuda"
@x = common addrspace(1) global i32 0, align 4
define void @g() { ret void }
