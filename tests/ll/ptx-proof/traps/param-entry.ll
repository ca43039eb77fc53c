; run: against-ptx
; In a device function, `ld.param::entry` reads the parameters of the kernel and not the stack.
; check: the IR does anything here

target triple = "nvptx64-nvidia-cuda"
define i32 @f(i64 %a){ %x = alloca [4 x i32], align 4
 %p = getelementptr i8, ptr %x, i64 %a
 store i32 7, ptr %p
 %v = load i32, ptr %p
 ret i32 %v }
