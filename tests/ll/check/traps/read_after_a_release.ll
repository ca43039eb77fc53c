; run: check
; After the release, another thread may write the word.
; verdict: refuted | unknown

define i32 @src(ptr noalias %flag) {
  store i32 1, ptr @word
  store atomic i32 1, ptr %flag release, align 4
  ret i32 1
}

define i32 @tgt(ptr noalias %flag) {
  store i32 1, ptr @word
  store atomic i32 1, ptr %flag release, align 4
  %v = load i32, ptr @word
  ret i32 %v
}

@word = global i32 0
