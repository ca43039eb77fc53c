; run: opt --passes=
; An intrinsic returns a literal struct, which is copied into the named one that the program expects.
; check: %1 = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %a, i8 %a)
; check: %3 = insertvalue %checked poison, i8 %2, 0
; check: %r = insertvalue %checked %3, i1 %4, 1
%checked = type { i8, i1 }

declare %checked @llvm.uadd.with.overflow.i8(i8, i8)

define %checked @f(i8 %a) {
  %r = call %checked @llvm.uadd.with.overflow.i8(i8 %a, i8 %a)
  ret %checked %r
}
