; run: against-ptx
; ptxas loses the first half.
; check: part of a
target triple = "nvptx64-nvidia-cuda"
declare void @g(i32)
declare void @h(i32)
declare i32 @r()
declare void @ga([2 x i32])
declare [2 x i32] @ra()
define i32 @f(i32 %x){
call void @h(i32 6)
ret i32 196609
}
