; run: against-ptx
; No function names the variable or the alias, but other modules may.
; check: @v has another initializer

define void @a(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @b(ptr %p) {
  ret void
}
@c = alias void (ptr), ptr @a
@v = addrspace(1) global i32 5
