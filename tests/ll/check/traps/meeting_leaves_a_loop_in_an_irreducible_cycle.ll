; run: check
; verdict: refuted | unknown
; LLVM takes B, T and X for an inner loop, so threads that leave it at different times meet in Y and not in T.
define void @src(i1 noundef %c, ptr %p, ptr %o) {
entry:
  br i1 %c, label %B, label %A
A:
  br label %B
B:
  %d = load volatile i1, ptr %p, !noundef !0
  br i1 %d, label %T, label %X
T:
  %v = call i32 @llvm.nvvm.activemask()
  store volatile i32 %v, ptr %o
  br label %X
X:
  br i1 %d, label %Y, label %B
Y:
  %e = load volatile i1, ptr %p, !noundef !0
  br i1 %e, label %A, label %out
out:
  ret void
}

define void @tgt(i1 noundef %c, ptr %p, ptr %o) {
entry:
  br i1 %c, label %B, label %A
A:
  br label %B
B:
  %d = load volatile i1, ptr %p, !noundef !0
  br i1 %d, label %T, label %X
T:
  br label %X
X:
  br i1 %d, label %Y, label %B
Y:
  %v = call i32 @llvm.nvvm.activemask()
  store volatile i32 %v, ptr %o
  %e = load volatile i1, ptr %p, !noundef !0
  br i1 %e, label %A, label %out
out:
  ret void
}

declare i32 @llvm.nvvm.activemask()

!0 = !{}
