; run: opt --passes= --emit=ptx
; No register holds more than 128 bits.
; error: in `@f`: `i256`, which is wider than 128 bits, cannot be written as PTX
define void @f(ptr %p) {
  store i256 1, ptr %p
  ret void
}
