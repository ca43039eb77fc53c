; run: opt --passes=
; What the text leaves out is filled in as LLVM does for nvptx64: the layout, and each alignment.
; check: target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
; check: alloca { i8 }, align 8
; check: alloca [3 x i16], align 2
; check: load i128, ptr %p, align 16
; check: store <3 x float> zeroinitializer, ptr %p, align 16
; check: atomicrmw add ptr %p, i16 1 monotonic, align 2
define void @f(ptr %p) {
  %record = alloca { i8 }
  %array = alloca [3 x i16]
  %wide = load i128, ptr %p
  store <3 x float> zeroinitializer, ptr %p
  %old = atomicrmw add ptr %p, i16 1 monotonic
  ret void
}
