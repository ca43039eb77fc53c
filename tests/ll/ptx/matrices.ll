; run: opt --passes= --emit=ptx
; The name of a tensor-core intrinsic spells out its instruction, and the pointer gives the state space.
; check: ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%r0, %r1}, [tile];
; check: mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 {%r2, %r3, %r4, %r5}, {%r0, %r1}, {%r0}, {%r6, %r6, %r6, %r6};
; check: wmma.load.a.sync.aligned.row.m16n16k16.global.s8 {%r7, %r8}, [%rd1], %r9;
@tile = external addrspace(3) global [0 x i8], align 16

define ptx_kernel void @k(ptr %p) {
  %rows = call { i32, i32 } @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x2.trans.b16.p3(ptr addrspace(3) @tile)
  %a0 = extractvalue { i32, i32 } %rows, 0
  %a1 = extractvalue { i32, i32 } %rows, 1
  call { float, float, float, float } @llvm.nvvm.mma.m16n8k8.row.col.bf16(i32 %a0, i32 %a1, i32 %a0, float 0.0, float 0.0, float 0.0, float 0.0)
  call { i32, i32 } @llvm.nvvm.wmma.m16n16k16.load.a.row.stride.s8.p0(ptr %p, i32 16)
  ret void
}
