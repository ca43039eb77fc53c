; run: against-ptx
; `cvta.shared` keeps 32 bits, so for a negative index it is not the sum that the IR computes.
; check: it is not proved that what is stored

target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [64 x i8] undef, align 1
define void @f(ptr %out, i64 %i) {
  %p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 %i
  store ptr %p, ptr %out
  ret void
}
