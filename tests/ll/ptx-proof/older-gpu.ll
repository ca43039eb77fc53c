; run: opt --emit=ptx --arch=sm_52
; `--arch` names the GPU in place of the IR, and this one has no scope beyond the device.
; check: atom.add.u32

define i32 @f(ptr %p) "target-cpu"="sm_90" {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}
