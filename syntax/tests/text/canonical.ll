source_filename = "every\\thing \22\C3\BC\22.cu"
target datalayout = "e-p3:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

module asm ".pragma \22nounroll\22;"

%pair = type { i32, [2 x float] }
%"class.std::packed" = type <{ i8, ptr addrspace(3) }>
%0 = type {}
%hidden = type opaque

$inline = comdat any
$"a group" = comdat nodeduplicate

@text = private unnamed_addr constant [4 x i8] c"a\0A\FF\00", align 1
@tile = internal addrspace(3) global [64 x %pair] undef, align 16
@dynamic = external dso_local local_unnamed_addr addrspace(3) global [0 x i8]
@table = weak hidden addrspace(4) externally_initialized global %pair { i32 -7, [2 x float] [float 1.000000e+00, float 0x3FB99999A0000000] }, section "data", comdat($"a group"), !note !0 #0
@packed = global %"class.std::packed" <{ i8 1, ptr addrspace(3) null }>
@wide = thread_local(localexec) global i200 -803469022129495137770981046170581301261101496891396417650688
@offset = global i32 trunc (i64 sub (i64 ptrtoint (ptr getelementptr inbounds nuw (i8, ptr @text, i64 2) to i64), i64 ptrtoint (ptr @text to i64)) to i32)
@unknown = extern_weak global %hidden
@other = alias i32 (ptr, ...), ptr @inline
@inside = internal alias i8, getelementptr (i8, ptr @text, i64 1)

declare !note !0 noundef range(i32 -1, 5) i32 @"a name"(ptr noalias align 8 dereferenceable(16) captures(address, ret: provenance), float nofpclass(nan inf), ...) #1

declare void @llvm.experimental.noalias.scope.decl(metadata)

define linkonce_odr cc99 i32 @inline(ptr byval(%pair) initializes((0, 4), (8, 12)) %list, ...) unnamed_addr #2 comdat align 4 {
  %1 = va_arg ptr %list, i32
  ret i32 %1
}

define void @values(i32 %a, i3 signext %0, <2 x half> %v, double %d, %pair %p, ptr %q) {
entry:
  %sum = add nuw nsw i32 %a, -1
  %1 = udiv exact i32 %sum, 3
  %2 = or disjoint i3 %0, -4
  %3 = icmp samesign ult i32 %1, %a
  %4 = select i1 %3, i1 true, i1 false
  %5 = zext nneg i3 %2 to i64
  %6 = fmul fast <2 x half> %v, splat (half 0xH3C00)
  %7 = fneg nnan nsz double %d
  %8 = fcmp ninf uno double %7, 0x7FF8000000000000
  %9 = fptrunc contract double %d to bfloat
  %10 = freeze bfloat %9
  %11 = extractelement <2 x half> %6, i64 %5
  %12 = insertelement <2 x half> poison, half %11, i32 0
  %13 = shufflevector <2 x half> %12, <2 x half> %v, <3 x i32> <i32 0, i32 poison, i32 3>
  %14 = shufflevector <2 x half> %12, <2 x half> undef, <2 x i32> zeroinitializer
  %15 = extractvalue %pair %p, 1, 0
  %16 = insertvalue %pair zeroinitializer, float %15, 1, 1
  %17 = getelementptr nusw %pair, ptr %q, <2 x i64> <i64 0, i64 1>, <2 x i32> splat (i32 1), i8 1
  %18 = ptrtoaddr ptr %q to i64
  %"a b" = bitcast <2 x half> %14 to i32
  switch i3 %2, label %"the end" [
    i3 -4, label %19
    i3 1, label %"the end"
  ]

19:
  unreachable

"the end":
  ret void
}

define ptx_kernel void @effects(ptr addrspace(1) %g, ptr %f, i64 %n) !dbg !4 {
  %1 = alloca i8, i64 %n, align 4, addrspace(5)
  %2 = alloca %0, align 1
  %3 = load volatile i32, ptr addrspace(1) %g, align 2, !range !1, !note !{}
    #dbg_value(i32 %3, !6, !DIExpression(DW_OP_constu, 1, DW_OP_minus), !7)
    #dbg_label(!8, !7)
  store atomic volatile i32 %3, ptr addrspacecast (ptr addrspace(3) @tile to ptr) syncscope("block") release, align 4
  %4 = atomicrmw volatile fmax ptr addrspace(1) %g, <2 x half> zeroinitializer syncscope("device") acq_rel, align 4
  %5 = cmpxchg weak volatile ptr addrspace(1) %g, ptr null, ptr %f syncscope("cluster") seq_cst acquire, align 8
  fence syncscope("singlethread") acquire
  %6 = tail call afn float %f(i32 noundef %3), !dbg !7
  %7 = call noundef i32 (ptr, float, ...) @"a name"(ptr %2, float %6, i64 inreg %n) #3, !dbg !7
  %8 = notail call cc99 i32 (ptr, ...) @other(ptr byval(%pair) %f), !dbg !7
  %9 = call { i32, i32 } asm sideeffect alignstack "mov.b64 {$0, $1}, $2;\0A", "=r,=r,l,~{memory}"(i64 %n) #3
  call void @llvm.experimental.noalias.scope.decl(metadata !9)
  br label %10

10:
  %11 = phi nnan float [ %6, %0 ], [ %11, %10 ]
  br i1 undef, label %10, label %12, !llvm.loop !2

12:
  ret void
}

attributes #0 = { "key" }
attributes #1 = { nounwind memory(read, argmem: readwrite, errnomem: none) uwtable(sync) }
attributes #2 = { alignstack=8 uwtable "a\22b"="c" }
attributes #3 = { convergent }

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!12}
!odd\20name = !{}

!0 = !{null, !"text", ptr @text, !{i1 true}}
!1 = !{i32 0, i32 10, i32 20, i32 30}
!2 = distinct !{!2}
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !5, isOptimized: true, emissionKind: FullDebug)
!4 = distinct !DISubprogram(name: "effects", file: !5, line: 3, type: !DISubroutineType(types: !{null}), flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !3, templateParams: !{!13, !14})
!5 = !DIFile(filename: "k.cu", directory: "")
!6 = !DILocalVariable(name: "x", scope: !4, type: null)
!7 = !DILocation(line: 4, column: 2, scope: !4)
!8 = !DILabel(scope: !4, name: "top", file: !5, line: 4)
!9 = !{!10}
!10 = distinct !{!10, !11}
!11 = distinct !{!11}
!12 = !{i32 2, !"Debug Info Version", i32 3}
!13 = !DITemplateValueParameter(name: "N", value: i64 -1)
!14 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "T", value: !"vector")
