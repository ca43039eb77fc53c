; run: against-ptx
; A vector of three has 16 bytes, and ptxas puts the next variable in the last four.
; check: is smaller

target triple = "nvptx64-nvidia-cuda"

@s = internal addrspace(3) global <3 x i32> undef
@t = internal addrspace(3) global i32 undef

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c) {
  store i32 %a, ptr addrspace(3) @t, align 4
  store i32 %b, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i64 12), align 4
  call void @llvm.nvvm.membar.cta()
  %x = load i32, ptr addrspace(3) @t, align 4
  store i32 %x, ptr addrspace(1) %o, align 4
  ret void
}

declare void @llvm.nvvm.membar.cta() #0

attributes #0 = { nocallback nounwind }
