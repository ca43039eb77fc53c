; run: against-ptx
; PTX for sm_52 also runs on the sm_90 that the IR is for, where the host may share the word.
; check: narrowed from system to device

define void @f(ptr %p) "target-cpu"="sm_90" {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}
