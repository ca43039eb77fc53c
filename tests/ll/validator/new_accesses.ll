; run: scripted
; An access that the source does not make at the same point needs a reason of its own.

define void @stored_again_on_every_path(ptr noalias %flag, i1 noundef %c) {
entry:
  store i32 1, ptr @word
  store atomic i32 1, ptr %flag release, align 4
  br i1 %c, label %then, label %exit ; dropped: br i1 true, label %then, label %exit ; because: writes only
then:
  store i32 1, ptr @word
  br label %exit
exit:
  ret void
}

define void @stored_again_early(ptr noalias %flag, i1 noundef %c) {
entry:
  store i32 1, ptr @word
  store atomic i32 1, ptr %flag release, align 4
  br i1 %c, label %then, label %exit ; dropped: insert store i32 1, ptr @word ; because: writes only
then:
  store i32 1, ptr @word
  br label %exit
exit:
  ret void
}

define void @read_through_either(ptr writeonly dereferenceable(1) %p, ptr dereferenceable(1) %q, i1 noundef %c) {
  %either = select i1 %c, ptr %p, ptr %q
  ret void ; dropped: insert %v = load i8, ptr %either ; because: attributes allow
}

@word = global i32 0

define void @read_of_a_global() memory(write, argmem: readwrite) {
  ret void ; dropped: insert %v = load i32, ptr @word ; because: attributes allow
}

define void @read_where_that_is_allowed(ptr readonly captures(none) %table) {
  %p = load ptr, ptr %table
  store i32 1, ptr %p
  ret void ; proved: insert %v = load i32, ptr @word
}

define void @undefined_after_the_second_call(ptr %p) {
  call void @unknown()
  %start = getelementptr i8, ptr %p, i64 0 ; dropped: insert %q = udiv i32 1, 0
  call void @unknown()
  unreachable
}

declare void @unknown()
