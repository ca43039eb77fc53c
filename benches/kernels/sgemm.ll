; ModuleID = '<stdin>'
source_filename = "sgemm.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@_ZZ5sgemmE4left = internal addrspace(3) global [16 x [16 x float]] undef, align 4
@_ZZ5sgemmE5right = internal addrspace(3) global [16 x [16 x float]] undef, align 4

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @sgemm(ptr noundef %a, ptr noundef %b, ptr noundef %c, i32 noundef %n) #0 {
entry:
  %0 = call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %2 = call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %mul = mul i32 %2, 16
  %add = add i32 %mul, %0
  %3 = call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %mul4 = mul i32 %3, 16
  %add5 = add i32 %mul4, %1
  br label %for.cond

for.cond:                                         ; preds = %for.end, %entry
  %sum.0 = phi float [ 0.000000e+00, %entry ], [ %sum.1, %for.end ]
  %start.0 = phi i32 [ 0, %entry ], [ %add37, %for.end ]
  %cmp = icmp slt i32 %start.0, %n
  br i1 %cmp, label %for.body, label %for.end38

for.body:                                         ; preds = %for.cond
  %mul6 = mul nsw i32 %add5, %n
  %add7 = add nsw i32 %mul6, %start.0
  %add8 = add nsw i32 %add7, %0
  %idxprom = sext i32 %add8 to i64
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %idxprom
  %4 = load float, ptr %arrayidx, align 4, !tbaa !8
  %idxprom9 = sext i32 %1 to i64
  %arrayidx10 = getelementptr inbounds [16 x [16 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ5sgemmE4left to ptr), i64 0, i64 %idxprom9
  %idxprom11 = sext i32 %0 to i64
  %arrayidx12 = getelementptr inbounds [16 x float], ptr %arrayidx10, i64 0, i64 %idxprom11
  store float %4, ptr %arrayidx12, align 4, !tbaa !8
  %add13 = add nsw i32 %start.0, %1
  %mul14 = mul nsw i32 %add13, %n
  %add15 = add nsw i32 %mul14, %add
  %idxprom16 = sext i32 %add15 to i64
  %arrayidx17 = getelementptr inbounds float, ptr %b, i64 %idxprom16
  %5 = load float, ptr %arrayidx17, align 4, !tbaa !8
  %arrayidx19 = getelementptr inbounds [16 x [16 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ5sgemmE5right to ptr), i64 0, i64 %idxprom9
  %arrayidx21 = getelementptr inbounds [16 x float], ptr %arrayidx19, i64 0, i64 %idxprom11
  store float %5, ptr %arrayidx21, align 4, !tbaa !8
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %for.cond22

for.cond22:                                       ; preds = %for.body25, %for.body
  %sum.1 = phi float [ %sum.0, %for.body ], [ %add35, %for.body25 ]
  %k.0 = phi i32 [ 0, %for.body ], [ %inc, %for.body25 ]
  %cmp23 = icmp slt i32 %k.0, 16
  br i1 %cmp23, label %for.body25, label %for.end

for.body25:                                       ; preds = %for.cond22
  %idxprom28 = sext i32 %k.0 to i64
  %arrayidx29 = getelementptr inbounds [16 x float], ptr %arrayidx10, i64 0, i64 %idxprom28
  %6 = load float, ptr %arrayidx29, align 4, !tbaa !8
  %arrayidx31 = getelementptr inbounds [16 x [16 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ5sgemmE5right to ptr), i64 0, i64 %idxprom28
  %arrayidx33 = getelementptr inbounds [16 x float], ptr %arrayidx31, i64 0, i64 %idxprom11
  %7 = load float, ptr %arrayidx33, align 4, !tbaa !8
  %mul34 = fmul contract float %6, %7
  %add35 = fadd contract float %sum.1, %mul34
  %inc = add nsw i32 %k.0, 1
  br label %for.cond22, !llvm.loop !10

for.end:                                          ; preds = %for.cond22
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %add37 = add nsw i32 %start.0, 16
  br label %for.cond, !llvm.loop !12

for.end38:                                        ; preds = %for.cond
  %mul39 = mul nsw i32 %add5, %n
  %add40 = add nsw i32 %mul39, %add
  %idxprom41 = sext i32 %add40 to i64
  %arrayidx42 = getelementptr inbounds float, ptr %c, i64 %idxprom41
  store float %sum.0, ptr %arrayidx42, align 4, !tbaa !8
  ret void
}

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.y() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 65535) i32 @llvm.nvvm.read.ptx.sreg.ctaid.y() #2

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx87,+sm_80" "uniform-work-group-size"="true" }
attributes #1 = { convergent nocallback nounwind }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !6, i64 0}
!10 = distinct !{!10, !11}
!11 = !{!"llvm.loop.mustprogress"}
!12 = distinct !{!12, !11}
