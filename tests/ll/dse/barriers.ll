; run: opt --passes=dse
; Other threads may read the first store once a barrier, a fence or a synchronising atomic has published it.
; rewrites: none

define void @block(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 2, ptr addrspace(3) %p
  ret void
}

define void @warp(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  store i32 2, ptr addrspace(3) %p
  ret void
}

define ptx_kernel void @noalias_is_no_shield(ptr noalias %p) {
  store i32 1, ptr %p
  call void @llvm.nvvm.membar.gl()
  store i32 2, ptr %p
  ret void
}

define void @fence(ptr %p) {
  store i32 1, ptr %p
  fence release
  store i32 2, ptr %p
  ret void
}

define void @release(ptr addrspace(1) %p, ptr addrspace(3) %flag) {
  store i32 1, ptr addrspace(1) %p
  store atomic i32 1, ptr addrspace(3) %flag release, align 4
  store i32 2, ptr addrspace(1) %p
  ret void
}

define void @acquire(ptr addrspace(1) %p, ptr addrspace(3) %flag) {
  store i32 1, ptr addrspace(1) %p
  %seen = load atomic i32, ptr addrspace(3) %flag acquire, align 4
  store i32 2, ptr addrspace(1) %p
  ret void
}

define void @empty_asm(ptr %p) {
  store i32 1, ptr %p
  call void asm sideeffect "", "~{memory}"()
  store i32 2, ptr %p
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.nvvm.bar.warp.sync(i32)
declare void @llvm.nvvm.membar.gl()
