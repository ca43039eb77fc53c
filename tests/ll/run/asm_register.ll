; run: run
; The asm declares a register %r0 of its own, which must not capture an operand.
; launch: {"kernel": "k", "grid": [1], "block": [32], "args": [{"name": "in", "buffer": "u32", "data": [4294967295, 1, 4294967295, 2147483648, 0, 7, 2143289345, 1, 577090037, 2444712010, 3639700191, 3445702192, 3280387012, 271041745, 1095513148, 506456969, 2127877499, 3268308804, 1930549411, 2028277857, 2798570523, 1630434966, 3387541014, 901749037, 403123852, 2095328386, 121751464, 3836767462, 3589583794, 1674216077, 1858720390, 2608926326, 3273968005, 3294916953, 9045414, 2988579416, 1912923437, 1143881027, 3098990846, 3443818037, 982526257, 2538984641, 4059906722, 439062303, 3871601465, 1363349907, 131383004, 95872739, 109289145, 2789779421, 2325348894, 39534911, 4033614922, 3784870617, 1637259727, 2948425721, 930287327, 4161997890, 1812976885, 3117513184, 124729223, 2266151100, 952158461, 3280070799, 1880712864, 4033691631, 2129497364, 2374513802, 1001090105, 1484771968, 991564255, 2907042365, 939657385, 3268245658, 1973981844, 4089858807, 1244602538, 3979315673, 92297589, 1787479226, 3597370014, 3935348976, 2389953095, 3960769716, 2758633299, 429497919, 798461319, 2703050138, 4262941488, 3108005869, 3693442237, 1272987056, 519218416, 3191790602, 1428914934, 3846467028, 3098751912, 4180086606, 3054545399, 2150918326, 4021981692, 4154136494, 1812935769, 2180628982, 3564976141, 3909215068, 2878940490, 815398389, 1302957853, 1220455187, 2523639457, 4180941928, 3790218436, 2144743702, 3634390239, 4041192613, 2170177477, 1689440956, 2529745433, 3664843848, 148287319, 2062559164, 1042560227, 3194298828, 3424825176, 1736404157, 1779465077, 2855051695, 743061144, 1576784849, 2357072719, 3791305175, 3019537063, 3332197336, 2896894571, 3170611280, 1609337231, 371375481, 1885325846, 2850818054, 2183675157, 463561237, 3343385571, 703078820, 2237413444, 3607564414, 1689017785, 1591382744, 2103217660, 3147205187, 127023494, 2015714664, 186776492, 1325123798, 3021003068, 3643427490, 4222759099, 2640591909, 2547704717, 2483246605, 1690497763, 2779514584, 731644238, 724106992, 2157098196, 974688455, 4217987067, 52834893, 3309371709, 856916273, 2317639275, 3951741134, 3694916452, 2355095800, 997188871, 1737120419, 2206632489, 1476720930, 4090816273, 3639817240, 2481609806, 1517300986, 1971955755, 3907368033, 1156546539, 2831306050, 2353626216, 2615398091, 4110783109, 3132749951, 24520513, 1647934407, 3365773595, 3680568455, 3523960153, 4100174647, 3806112311, 4030651559, 3180437943, 2201170456, 3475229416, 555122063, 2227706265, 3338895465, 2411013676, 882552464, 1830045531, 4079013207, 241047738, 2066316555, 3736665164, 1566529388, 2448128506, 2381134998, 858303752, 4041622260, 2167757907, 1775539677, 2082737481, 3493318143, 1532401219, 1779939759, 1486393352, 6806440, 2312748802, 2319752894, 2677866793, 3377752899, 2630463310, 1422224538, 1967725507, 2576358404, 120151618, 3455599620, 986146092, 2728898079, 761116571, 2365480145, 2510240337, 776461326, 3698004907, 393425036, 3429269143, 2366652115, 3423507950, 3656194019, 3506571797, 3998399926, 1096479553, 139410902, 3615266496, 4052603374, 2891000577, 302595366, 357487890, 3728367029]}, {"name": "out", "buffer": "u32", "len": 256}], "expect": {"out": [1858720395, 2608926332, 3589583801, 1674216085, 121751473, 3836767472, 403123863, 2095328398, 3387541027, 901749051, 2798570538, 1630434982, 1930549428, 2028277875, 2127877518, 3268308824, 1095513169, 506456991, 3280387035, 271041769, 3639700216, 3445702218, 577090064, 2444712038, 2143289374, 31, 31, 39, 32, 2147483682, 34, 37, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}
source_filename = "regname2.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@_ZZ1kE1s = internal addrspace(3) global [32 x i32] undef, align 4

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @k(ptr noundef %0, ptr noundef %1) #0 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !8
  store ptr %1, ptr %4, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %5) #5
  %8 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %8, ptr %5, align 4, !tbaa !4
  %9 = load ptr, ptr %3, align 8, !tbaa !8
  %10 = load i32, ptr %5, align 4, !tbaa !4
  %11 = sext i32 %10 to i64
  %12 = getelementptr inbounds i32, ptr %9, i64 %11
  %13 = load i32, ptr %12, align 4, !tbaa !4
  %14 = load i32, ptr %5, align 4, !tbaa !4
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds [32 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ1kE1s to ptr), i64 0, i64 %15
  store i32 %13, ptr %16, align 4, !tbaa !4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.lifetime.start.p0(ptr %6) #5
  %17 = load i32, ptr %5, align 4, !tbaa !4
  %18 = sub nsw i32 31, %17
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds [32 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ1kE1s to ptr), i64 0, i64 %19
  %21 = load i32, ptr %20, align 4, !tbaa !4
  %22 = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %21, i32 1, i32 31)
  store i32 %22, ptr %6, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %7) #5
  %23 = load i32, ptr %5, align 4, !tbaa !4
  %24 = call i32 asm "{ .reg .b32 %r0; mov.b32 %r0, 5; add.u32 $0, $1, %r0; }", "=r,r"(i32 %23) #6, !srcloc !11
  store i32 %24, ptr %7, align 4, !tbaa !4
  %25 = load i32, ptr %7, align 4, !tbaa !4
  %26 = load i32, ptr %6, align 4, !tbaa !4
  %27 = add i32 %25, %26
  %28 = load ptr, ptr %4, align 8, !tbaa !8
  %29 = load i32, ptr %5, align 4, !tbaa !4
  %30 = sext i32 %29 to i64
  %31 = getelementptr inbounds i32, ptr %28, i64 %30
  store i32 %27, ptr %31, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %7) #5
  call void @llvm.lifetime.end.p0(ptr %6) #5
  call void @llvm.lifetime.end.p0(ptr %5) #5
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #2

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #3

; Function Attrs: convergent nocallback nounwind memory(inaccessiblemem: readwrite)
declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx87,+sm_80" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nocallback nounwind }
attributes #4 = { convergent nocallback nounwind memory(inaccessiblemem: readwrite) }
attributes #5 = { nounwind }
attributes #6 = { convergent nounwind memory(none) }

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
!9 = !{!"p1 int", !10, i64 0}
!10 = !{!"any pointer", !6, i64 0}
!11 = !{i64 593}
