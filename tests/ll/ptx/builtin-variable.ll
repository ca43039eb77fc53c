; run: opt --passes= --emit=ptx
; Nothing defines clang's `threadIdx`, so the module gets its own.
; check: .global .align 1 .b8 threadIdx[1];

target triple = "nvptx64-nvidia-cuda"

%struct.__cuda_builtin_threadIdx_t = type { i8 }

@threadIdx = extern_weak dso_local addrspace(1) global %struct.__cuda_builtin_threadIdx_t, align 1

declare i32 @to_dim3(ptr)

define i32 @f() {
  %x = call i32 @to_dim3(ptr dereferenceable(1) addrspacecast (ptr addrspace(1) @threadIdx to ptr))
  ret i32 %x
}
