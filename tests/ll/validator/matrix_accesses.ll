; run: scripted
; A matrix load or store uses the addresses of other lanes, so it reaches all of its address space and no other.
@tile = addrspace(3) global [64 x i32] undef
@word = addrspace(3) global i32 undef

define void @load(ptr addrspace(1) %global) {
  store i32 1, ptr addrspace(3) @word ; dropped: erase
  store i32 1, ptr addrspace(1) %global ; proved: erase
  %row = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) @tile)
  store i32 2, ptr addrspace(3) @word
  store i32 2, ptr addrspace(1) %global
  ret void
}

define void @store(ptr addrspace(1) %global, ptr %generic, ptr noalias %out) {
  store i32 1, ptr %generic
  store i32 1, ptr addrspace(3) @word
  store i32 1, ptr addrspace(1) %global
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) @tile, i32 0)
  %a = load i32, ptr addrspace(3) @word ; dropped: use 1
  %b = load i32, ptr addrspace(1) %global ; proved: use 1
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}

define void @overwrites_nothing_else(ptr addrspace(1) %global) {
  store i32 1, ptr addrspace(1) %global ; dropped: erase
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) @tile, i32 0)
  ret void
}
