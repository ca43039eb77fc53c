; run: against-ptx
; ptxas hides an alias of an internal function from the linker, even if it is `.visible`.
; check: the alias @h has another linkage

@h = alias void (), ptr @g

define internal void @g() {
  ret void
}
