; run: opt --passes=
; Calls of `llvm.dbg.*` become records, and debug information survives.
; check-not: llvm.dbg.value
; check: #dbg_value(i32 %x, !4, !DIExpression(), !5)
; check: #dbg_value(!DIArgList(i32 %x, i32 %later), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !5)
; check: %later = add i32 %x, 1, !dbg !5
; check: spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 @f(i32 %x) !dbg !3 {
  tail call void @llvm.dbg.value(metadata i32 %x, metadata !4, metadata !DIExpression()) nounwind, !dbg !5
  call void @llvm.dbg.value(metadata !DIArgList(i32 %x, i32 %later), metadata !4, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !5
  %later = add i32 %x, 1, !dbg !5
  ret i32 %later
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cu", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 2, column: 7, scope: !3)
