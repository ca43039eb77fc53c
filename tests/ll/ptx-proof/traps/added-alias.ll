; run: against-ptx
; ptxas exports an alias of a visible function, even if it is not `.visible`.
; check: only the PTX defines @h

define void @g() {
  ret void
}
