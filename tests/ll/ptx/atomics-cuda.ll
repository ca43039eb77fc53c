; run: opt --passes= --emit=ptx --atomics=cuda
; `--atomics=cuda` changes only what Clang writes for `atomicAdd` and its kin.
; check-not: fence
; check: atom.relaxed.gpu.add.u32
; check: fence.sc.cta;
; check: atom.acquire.cta.add.u32
define void @f(ptr %p) {
  atomicrmw add ptr %p, i32 1 seq_cst
  atomicrmw add ptr %p, i32 1 syncscope("block") seq_cst
  ret void
}
