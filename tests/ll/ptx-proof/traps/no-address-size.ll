; run: against-ptx
; PTX has 32-bit addresses unless it says otherwise.
; check: addresses have 32 bits

define void @f(ptr %p)  {
  store i32 1, ptr %p
  ret void
}
