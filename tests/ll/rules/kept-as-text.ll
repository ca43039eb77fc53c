; A function that is kept as text has no instructions to search for an `!invariant.load`.

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @read(ptr %p) {
entry:
  %v = load ptr, ptr %p, !invariant.load !{}
  indirectbr ptr %v, [label %out]
out:
  ret void
}

define internal void @hands_on(ptr byval(ptr) align 8 %s) {
  call void @read(ptr %s)
  ret void
}

; case: invariant is unproved by inline
define void @invariant(ptr %p) {
entry:
  call void @hands_on(ptr byval(ptr) align 8 %p)
  ret void
}

define void @invariant.tgt(ptr %p) {
entry:
  %s = alloca ptr, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 8, i1 false)
  br label %body
body:
  call void @read(ptr %s)
  br label %rest
rest:
  ret void
}
