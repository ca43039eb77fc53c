; run: against-ptx
; Neither alias plainly stands for a function.
; check: stands for something else
target triple = "nvptx64-nvidia-cuda"
define  i32 @f(){
ret i32 1
}
define  i32 @g(){
ret i32 2
}
@a=alias i32(),ptr getelementptr(i8,ptr @f,i64 0)
