; run: opt -O0 --emit=ptx --arch=sm_90
; `cvta.shared` keeps 32 bits, so it is only for the start of the window.
target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [64 x i8] undef

; check: .func may_stray(
; check: cvta.shared.u64
; check: add.s64
; check: st.b64
define void @may_stray(ptr %out, i64 %i) {
  %p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 %i
  store ptr %p, ptr %out
  ret void
}
