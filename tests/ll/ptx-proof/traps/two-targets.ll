; run: against-ptx
; Only before sm_60 may an atomic of system scope have that of the device, and ptxas takes the later architecture.
; check: only one architecture may be named

define i32 @f(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}
