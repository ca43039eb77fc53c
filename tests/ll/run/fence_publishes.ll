; run: run
; launch: {"kernel": "k", "grid": 2, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}],
; launch:  "expect": {"out": [42]}}
; Block 0 waits for block 1, so both must be resident.
@data = addrspace(1) global i32 0
@flag = addrspace(1) global i32 0
define ptx_kernel void @k(ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %produces = icmp eq i32 %block, 1
  br i1 %produces, label %produce, label %wait
produce:
  store i32 42, ptr addrspace(1) @data
  call void @llvm.nvvm.membar.gl()
  store volatile i32 1, ptr addrspace(1) @flag
  ret void
wait:
  %ready = load volatile i32, ptr addrspace(1) @flag
  %is_ready = icmp ne i32 %ready, 0
  br i1 %is_ready, label %consume, label %wait
consume:
  %message = load i32, ptr addrspace(1) @data
  store i32 %message, ptr %out
  ret void
}
