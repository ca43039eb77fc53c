; run: opt --passes=dse,early-cse
; The group belongs to the name of a pointer, which a rewrite may exchange for an equal one.
; check-not: invariant.group
define i32 @f(ptr %p, ptr %q) {
  store i32 0, ptr %q
  store i32 1, ptr %q
  %v = load i32, ptr %p, !invariant.group !0
  ret i32 %v
}
!0 = !{}
