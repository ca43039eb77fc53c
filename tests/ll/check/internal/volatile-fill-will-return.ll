; run: check
; verdict: refuted | unknown
; A volatile store may trap.

define void @f(ptr %p)  {
call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 1)
ret void
}

