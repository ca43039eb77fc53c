; run: check
; verdict: refuted | unknown
; Only the second lane is poison.

define i32 @f(ptr dereferenceable(8) align 4 %p) {
%v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> <i1 true, i1 poison>, <2 x i32> zeroinitializer)
%r = extractelement <2 x i32> %v, i32 0
ret i32 %r
}

