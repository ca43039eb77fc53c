; run: check
; verdict: refuted | unknown | bounded
; `tail` promises that the callee touches no alloca of the caller. This one reads one through @slot, though it
; has no pointer argument.
@slot = global ptr null

define i32 @peek() {
  %p = load ptr, ptr @slot
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @src() {
  %a = alloca i32
  store i32 7, ptr %a
  store ptr %a, ptr @slot
  %v = call i32 @peek()
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 7, ptr %a
  store ptr %a, ptr @slot
  %v = tail call i32 @peek()
  ret i32 %v
}
