; run: check
; This thread wrote the word before the release. After it, the word may be another's.
; verdict: refuted | unknown

define void @src(ptr %p, ptr noalias %flag) {
  store i32 1, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  ret void
}

define void @tgt(ptr %p, ptr noalias %flag) {
  store i32 1, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  store i32 1, ptr %p
  ret void
}
