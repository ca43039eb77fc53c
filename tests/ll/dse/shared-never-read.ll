; run: opt --passes=dse
; No thread can read `@scratch` at all, nor `@tile` after the last barrier.
; rewrites: never-read never-read
; check: store i32 1
; check-not: store i32 2
; check-not: store i32 3

@scratch = internal addrspace(3) global i32 undef
@tile = internal addrspace(3) global i32 undef

define ptx_kernel void @f(ptr %out) {
  store i32 1, ptr addrspace(3) @tile
  store i32 2, ptr addrspace(3) @scratch
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = load i32, ptr addrspace(3) @tile
  store i32 %x, ptr %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 3, ptr addrspace(3) @tile
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
