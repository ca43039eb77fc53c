; run: opt --passes= --emit=ptx
; Lines are kept, but not `debug` in `.target`, which would stop ptxas from optimizing.
; check-not: debug
; check: .file 1 "/src/k\303\266rnel.cu"
; check: .loc 1 7 3
; check: ret;
define ptx_kernel void @k() !dbg !3 {
  ret void, !dbg !4
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k\C3\B6rnel.cu", directory: "/src")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 6, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, column: 3, scope: !3)
