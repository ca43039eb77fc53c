; run: check
; verdict: refuted
; Debug information names the line of the program.
; check: (scale.cu:7): store i32 1
define void @src(ptr %p) {
  store i32 1, ptr %p, !dbg !3
  ret void
}
define void @tgt(ptr %p) {
  store i32 2, ptr %p
  ret void
}
!1 = !DIFile(filename: "scale.cu", directory: "/")
!2 = distinct !DISubprogram(name: "f", file: !1)
!3 = !DILocation(line: 7, scope: !2)
