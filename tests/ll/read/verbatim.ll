; run: opt --passes=
; A function with `invoke` is kept as text. It must still fit the printed module, so its groups are written
; out, its debug call becomes a record, and its older marker makes way for the upgraded one in @plain.
; check: define void @f(i32 %x) noinline "key"="value" personality i32 (...)* @handler !dbg !3 {
; check: call void @llvm.lifetime.start.p0.old(i64 4, i32* %slot)
; check: call void @llvm.nvvm.barrier0()
; check: #dbg_value(i32 %x, !4, !DIExpression(), !5)
; check: invoke void @plain() to label %done unwind label %pad, !dbg !5
; check: call void @llvm.lifetime.start.p0(ptr %slot)
; check: declare void @llvm.lifetime.start.p0.old(i64, ptr)
; check: declare void @llvm.nvvm.barrier0()
declare i32 @handler(...)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.nvvm.barrier0()
declare void @llvm.dbg.value(metadata, metadata, metadata)

define void @f(i32 %x) #5 personality i32 (...)* @handler !dbg !3 {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, i32* %slot)
  call void @llvm.nvvm.barrier0()
  call void @llvm.dbg.value(metadata i32 %x, metadata !4, metadata !DIExpression()), !dbg !5
  invoke void @plain() to label %done unwind label %pad, !dbg !5
pad:
  %caught = landingpad { i8*, i32 } cleanup
  resume { i8*, i32 } %caught
done:
  ret void
}

define void @plain() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  ret void
}

attributes #5 = { noinline "key"="value" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cu", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 2, column: 7, scope: !3)
