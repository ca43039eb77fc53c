; run: opt --passes=simplify
; What is not rebuilt keeps its flags. What is rebuilt takes the place in the program of the result that it serves.
; check: %row = mul nsw i32 %i, %n, !dbg !5
; check: %1 = add i32 %row, %j, !dbg !7
; check: %index = add i32 %1, 3, !dbg !7
; check: %next = add nuw nsw i32 %index, %n, !dbg !6

define i32 @f(i32 %i, i32 %j, i32 %n) !dbg !3 {
  %row = mul nsw i32 %i, %n, !dbg !5
  %a = add nsw i32 %row, 1, !dbg !6
  %b = add nsw i32 %j, 2, !dbg !6
  %index = add nsw i32 %a, %b, !dbg !7
  %next = add nuw nsw i32 %index, %n, !dbg !6
  ret i32 %next, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "f.cu", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocation(line: 3, scope: !3)
!7 = !DILocation(line: 4, scope: !3)
