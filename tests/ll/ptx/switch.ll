; run: opt --passes= --emit=ptx
; Dense cases go through a table, and sparse ones through a binary search.
; check: add.s32 %r1, %r0, -10;
; check: setp.ge.u32 %p0, %r1, 6;
; check: .branchtargets
; check: brx.idx %r1,
; check: .func sparse(
; check: setp.ge.u32 %p0, %r0, 1000;
; check-not: brx
; check: exit;
define void @dense(i32 %x) {
  switch i32 %x, label %other [ i32 10, label %some  i32 11, label %some  i32 12, label %some
                                i32 14, label %some  i32 15, label %some ]
some:
  ret void
other:
  ret void
}

define void @sparse(i32 %x) {
  switch i32 %x, label %other [ i32 1, label %some  i32 100, label %some  i32 1000, label %some
                                i32 10000, label %some  i32 -1, label %some ]
some:
  ret void
other:
  unreachable
}
