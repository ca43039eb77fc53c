; run: scripted
; %past has %q's address but may only reach %p's object. The source can write through what it stored; the target cannot.
define void @through_memory(ptr noundef %p, ptr %q, ptr noalias %slot) {
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %q to i64
  %distance = sub i64 %to, %from
  %past = getelementptr i8, ptr %p, i64 %distance
  %made = inttoptr i64 %to to ptr
  store ptr %made, ptr %slot ; dropped: store ptr %past, ptr %slot
  %loaded = load ptr, ptr %slot
  store i32 1, ptr %loaded
  ret void
}
