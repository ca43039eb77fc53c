; run: run
; launch: {"kernel": "k", "grid": 1, "block": 5, "args": [{"name": "out", "buffer": "i32", "len": 4}]}
; The message names the thread, the instruction and the source line.
; fault: a write of 4 bytes at offset 16 is outside `out`, which has 16 bytes
; fault: thread (4, 0, 0) of block (0, 0, 0), in @k at fill.cu:7
; fault: store i32 1, ptr %slot
define ptx_kernel void @k(ptr %out) !dbg !3 {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %out, i32 %tid
  store i32 1, ptr %slot, !dbg !4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "fill.cu", directory: ".")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 5, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, column: 3, scope: !3)
