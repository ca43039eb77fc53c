; run: opt --passes= --emit=ptx
; A variable that is this module's own is aligned for wide accesses. One that the linker may replace is not.
; check: .shared .align 16 .b8 tile[1024];
; check: .weak .global .align 4 .b8 replaceable[16];
@tile = internal addrspace(3) global [256 x i32] undef, align 4
@replaceable = weak addrspace(1) global [4 x i32] zeroinitializer, align 4

; No flag says that the sum does not wrap, but the low bits of the index are zero.
; check: ld.shared.v2.b32
; check-not: ld.shared
define i32 @row(i32 %x) {
  %i = and i32 %x, -2
  %j = add i32 %i, 1
  %i.wide = zext i32 %i to i64
  %j.wide = zext i32 %j to i64
  %first = getelementptr i32, ptr addrspace(3) @tile, i64 %i.wide
  %second = getelementptr i32, ptr addrspace(3) @tile, i64 %j.wide
  %a = load i32, ptr addrspace(3) %first
  %b = load i32, ptr addrspace(3) %second
  %difference = sub i32 %a, %b
  ret i32 %difference
}

; The later store would be undefined if the fill were not aligned.
; check: .func fill(
; check: st.v4.b32 [%rd0],
; check: st.v4.b32 [%rd0+16],
define void @fill(ptr %record, i32 %x) {
  call void @llvm.memset.p0.i64(ptr %record, i8 0, i64 32, i1 false)
  %field = getelementptr i8, ptr %record, i64 48
  store i32 %x, ptr %field, align 16
  ret void
}

; This call may never return.
; check: .func interrupted(
; check: st.b8 [%rd0+3],
define void @interrupted(ptr %record, i32 %x) {
  store i32 %x, ptr %record, align 1
  call void @wait()
  store i32 0, ptr %record, align 4
  ret void
}

declare void @wait()
