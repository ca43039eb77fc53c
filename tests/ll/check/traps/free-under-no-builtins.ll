; run: check
; This `free` may read its block.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
declare void @free(ptr)
define void @f(ptr %p) "no-builtins" {
store i32 1, ptr %p
call void @free(ptr %p)
ret void
}
