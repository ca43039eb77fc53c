; run: scripted
; A store of what is there already may go. A hint that says so is checked.
define void @stored_back(ptr %p) {
  %old = load i32, ptr %p
  store i32 %old, ptr %p ; proved: erase ; hint: changes nothing
  ret void
}

define void @without_a_hint(ptr %p) {
  store i32 7, ptr %p
  store i32 7, ptr %p ; proved: erase
  ret void
}

define void @restores(ptr %p, ptr %q) {
  %old = load i32, ptr %p
  store i32 0, ptr %q
  store i32 %old, ptr %p ; refuted: erase ; hint: changes nothing
  ret void
}

@word = global i32 0, align 4

define i32 @invented_where_it_is_safe() {
  %old = load i32, ptr @word
  ret i32 %old ; refuted: insert store i32 %old, ptr @word ; because: writes only what the source writes
}

; Storing back is still a write, and may undo that of the thread that owns the word.
define i32 @invented(ptr %p, i1 %owner) {
entry:
  br i1 %owner, label %write, label %read
write:
  store i32 0, ptr %p
  ret i32 0
read:
  %old = load i32, ptr %p
  ret i32 %old ; refuted: insert store i32 %old, ptr %p
}
