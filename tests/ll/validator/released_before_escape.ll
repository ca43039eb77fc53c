; run: scripted
; A fence releases the earlier writes to an object whose address is handed over only afterwards. A thread that
; acquires the address from %slot must read 1. It then sets %done with a release, so nothing races.

define void @handed_over_after_a_fence(ptr %slot, ptr %done) {
entry:
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %block ; dropped: erase
  fence release
  store atomic ptr %block, ptr %slot monotonic, align 8
  br label %wait
wait:
  %answer = load atomic i32, ptr %done acquire, align 4
  %is_done = icmp ne i32 %answer, 0
  br i1 %is_done, label %exit, label %wait
exit:
  call void @free(ptr %block)
  ret void
}

declare ptr @malloc(i64)
declare void @free(ptr)
