; run: against-ptx
; The PTX exports what the IR only declares.
; check: has another linkage

target triple = "nvptx64-nvidia-cuda"
@x = extern_weak addrspace(1) global i32, align 4
define i32 @f(i64 %a){ ret i32 1 }
