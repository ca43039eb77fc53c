; run: opt --passes=inline
; check: inlinedAt: !5
; check: !llvm.loop !{!{}, !7}
define internal void @callee(ptr %p) !dbg !3 {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %p, !dbg !4
  br i1 %more, label %loop, label %done, !llvm.loop !6
done:
  ret void
}

define void @caller(ptr %p) !dbg !8 {
  call void @callee(ptr %p), !dbg !5
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "callee", scope: !1, file: !1, line: 1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, column: 3, scope: !3)
!5 = !DILocation(line: 9, column: 3, scope: !8)
!6 = distinct !{!6, !4, !7}
!7 = !{!"llvm.loop.unroll.disable"}
!8 = distinct !DISubprogram(name: "caller", scope: !1, file: !1, line: 8, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DISubroutineType(types: !{})
