target triple = "nvptx64-nvidia-cuda"
declare void @free(ptr)
define void @f(ptr %p) "no-builtins" {

call void @free(ptr %p)
ret void
}
