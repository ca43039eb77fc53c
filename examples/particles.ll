; ModuleID = '<stdin>'
source_filename = "particles.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.Particle = type { [3 x float], float, [3 x float], float, i32, i32, i16, i8, i8, [4 x i8] }

@_ZZ5spawnE4made = internal addrspace(3) global [4 x i32] undef, align 4

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @spawn(ptr noalias noundef %particles, ptr noalias noundef %census, ptr noalias noundef %tint, float noundef %speed, i32 noundef %n) #0 {
entry:
  %0 = call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %and = and i32 %0, 1023
  %cmp = icmp ult i32 %and, 4
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  %idxprom = zext i32 %and to i64
  %arrayidx = getelementptr inbounds nuw [4 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ5spawnE4made to ptr), i64 0, i64 %idxprom
  store i32 0, ptr %arrayidx, align 4, !tbaa !4
  br label %if.end

if.end:                                           ; preds = %if.then, %entry
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %1 = call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %2 = call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %mul = mul i32 %1, %2
  %add = add i32 %mul, %and
  %cmp3 = icmp slt i32 %add, %n
  br i1 %cmp3, label %if.then4, label %if.end33

if.then4:                                         ; preds = %if.end
  %idxprom5 = sext i32 %add to i64
  %arrayidx6 = getelementptr inbounds %struct.Particle, ptr %particles, i64 %idxprom5
  %age.i = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 1
  store float 0.000000e+00, ptr %age.i, align 4, !tbaa !8
  %mass.i = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 3
  store float 1.000000e+00, ptr %mass.i, align 4, !tbaa !12
  %kind.i = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 6
  store i16 0, ptr %kind.i, align 8, !tbaa !13
  %alive.i = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 7
  store i8 0, ptr %alive.i, align 2, !tbaa !14
  %id = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 4
  store i32 %add, ptr %id, align 16, !tbaa !15
  %mul7 = mul i32 %add, -1640531535
  %rng = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 5
  store i32 %mul7, ptr %rng, align 4, !tbaa !16
  br label %for.cond

for.cond:                                         ; preds = %for.body, %if.then4
  %axis.0 = phi i32 [ 0, %if.then4 ], [ %inc, %for.body ]
  %cmp8 = icmp slt i32 %axis.0, 3
  br i1 %cmp8, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %idxprom9 = sext i32 %axis.0 to i64
  %arrayidx10 = getelementptr inbounds [3 x float], ptr %arrayidx6, i64 0, i64 %idxprom9
  store float 0.000000e+00, ptr %arrayidx10, align 4, !tbaa !17
  %3 = load i32, ptr %rng, align 4, !tbaa !4
  %mul.i = mul i32 %3, 1664525
  %add.i = add i32 %mul.i, 1013904223
  store i32 %add.i, ptr %rng, align 4, !tbaa !4
  %shr = lshr i32 %add.i, 24
  %sub = sub nsw i32 %shr, 128
  %conv = sitofp i32 %sub to float
  %mul13 = fmul contract float %conv, %speed
  %vel = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 2
  %arrayidx15 = getelementptr inbounds [3 x float], ptr %vel, i64 0, i64 %idxprom9
  store float %mul13, ptr %arrayidx15, align 4, !tbaa !17
  %inc = add nsw i32 %axis.0, 1
  br label %for.cond, !llvm.loop !18

for.end:                                          ; preds = %for.cond
  %4 = load i32, ptr %rng, align 4, !tbaa !16
  %shr17 = lshr i32 %4, 30
  %conv18 = trunc i32 %shr17 to i16
  store i16 %conv18, ptr %kind.i, align 8, !tbaa !13
  %conv20 = uitofp i32 %shr17 to float
  %add21 = fadd contract float 1.000000e+00, %conv20
  store float %add21, ptr %mass.i, align 4, !tbaa !12
  store i8 1, ptr %alive.i, align 2, !tbaa !14
  %idxprom22 = zext i32 %shr17 to i64
  %arrayidx23 = getelementptr inbounds nuw i16, ptr %tint, i64 %idxprom22
  %5 = load i16, ptr %arrayidx23, align 2, !tbaa !20
  %conv24 = sext i16 %5 to i32
  %shr25 = ashr i32 %conv24, 4
  %6 = load i32, ptr %rng, align 4, !tbaa !16
  %and27 = and i32 %6, 65535
  %add28 = add i32 %shr25, %and27
  %and29 = and i32 %add28, 255
  %conv30 = trunc i32 %and29 to i8
  %shade = getelementptr inbounds nuw %struct.Particle, ptr %arrayidx6, i32 0, i32 8
  store i8 %conv30, ptr %shade, align 1, !tbaa !21
  %arrayidx32 = getelementptr inbounds nuw [4 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ5spawnE4made to ptr), i64 0, i64 %idxprom22
  %7 = atomicrmw add ptr %arrayidx32, i32 1 monotonic, align 4
  br label %if.end33

if.end33:                                         ; preds = %for.end, %if.end
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br i1 %cmp, label %if.then35, label %if.end43

if.then35:                                        ; preds = %if.end33
  %idxprom36 = zext i32 %and to i64
  %arrayidx37 = getelementptr inbounds nuw [4 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ5spawnE4made to ptr), i64 0, i64 %idxprom36
  %8 = load i32, ptr %arrayidx37, align 4, !tbaa !4
  %mul39 = mul i32 %1, 4
  %add40 = add i32 %mul39, %and
  %idxprom41 = zext i32 %add40 to i64
  %arrayidx42 = getelementptr inbounds nuw i32, ptr %census, i64 %idxprom41
  store i32 %8, ptr %arrayidx42, align 4, !tbaa !4
  br label %if.end43

if.end43:                                         ; preds = %if.then35, %if.end33
  ret void
}

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #2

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
!8 = !{!9, !10, i64 12}
!9 = !{!"_ZTS8Particle", !6, i64 0, !10, i64 12, !6, i64 16, !10, i64 28, !5, i64 32, !5, i64 36, !11, i64 40, !6, i64 42, !6, i64 43}
!10 = !{!"float", !6, i64 0}
!11 = !{!"short", !6, i64 0}
!12 = !{!9, !10, i64 28}
!13 = !{!9, !11, i64 40}
!14 = !{!9, !6, i64 42}
!15 = !{!9, !5, i64 32}
!16 = !{!9, !5, i64 36}
!17 = !{!10, !10, i64 0}
!18 = distinct !{!18, !19}
!19 = !{!"llvm.loop.mustprogress"}
!20 = !{!11, !11, i64 0}
!21 = !{!9, !6, i64 43}
