; run: against-ptx
; ptxas does not merge stores that overlap.
; check: written twice
target triple = "nvptx64-nvidia-cuda"

define i32 @f(i32 %x){
ret i32 196609
}
