; run: scripted
; A call sees what has escaped and what it is given, as far as its attributes or its body allow.
declare void @unknown()
declare void @keeps(ptr)
declare void @borrows(ptr captures(none))
declare i32 @pure(i32) nounwind willreturn nosync memory(none)
declare i32 @may_not_return(i32) nounwind nosync memory(none)

define void @lying() memory(none) nosync willreturn nounwind {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @visibility(ptr %p, ptr noalias %restricted) {
  %escaped = alloca i32
  %lent = alloca i32
  call void @keeps(ptr %escaped)
  store i32 1, ptr %p ; refuted: erase
  store i32 1, ptr %escaped ; refuted: erase
  store i32 1, ptr %lent ; proved: erase
  store i32 1, ptr %restricted ; dropped: erase
  call void @unknown()
  store i32 2, ptr %p
  store i32 2, ptr %restricted
  store i32 2, ptr %escaped
  store i32 2, ptr %lent ; refuted: erase
  call void @borrows(ptr %lent)
  store i32 3, ptr %escaped ; proved: erase
  store i32 3, ptr %lent ; proved: erase
  ret void
}

define void @attributes(ptr %p) {
  store i32 1, ptr %p ; proved: erase
  %a = call i32 @pure(i32 1) ; proved: erase
  store i32 2, ptr %p ; dropped: erase
  %b = call i32 @may_not_return(i32 1) ; dropped: erase
  store i32 3, ptr %p ; dropped: erase
  call void @lying()
  store i32 4, ptr %p ; dropped: erase
  call void asm sideeffect "", "~{memory}"()
  store i32 5, ptr %p
  ret void
}

define void @lifetimes() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @keeps(ptr %slot) ; dropped: insert call void @llvm.lifetime.end.p0(ptr %slot)
  store i32 1, ptr %slot ; proved: erase
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @unknown()
  ret void
}
