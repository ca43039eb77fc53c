; run: run
; The carry between two asm statements must survive an i128 add that the compiler lowers nearby.
; launch: {"kernel": "k", "grid": [1], "block": [32], "args": [{"name": "in", "buffer": "u32", "data": [4294967295, 1, 4294967295, 2147483648, 0, 7, 2143289345, 1, 577090037, 2444712010, 3639700191, 3445702192, 3280387012, 271041745, 1095513148, 506456969, 2127877499, 3268308804, 1930549411, 2028277857, 2798570523, 1630434966, 3387541014, 901749037, 403123852, 2095328386, 121751464, 3836767462, 3589583794, 1674216077, 1858720390, 2608926326, 3273968005, 3294916953, 9045414, 2988579416, 1912923437, 1143881027, 3098990846, 3443818037, 982526257, 2538984641, 4059906722, 439062303, 3871601465, 1363349907, 131383004, 95872739, 109289145, 2789779421, 2325348894, 39534911, 4033614922, 3784870617, 1637259727, 2948425721, 930287327, 4161997890, 1812976885, 3117513184, 124729223, 2266151100, 952158461, 3280070799, 1880712864, 4033691631, 2129497364, 2374513802, 1001090105, 1484771968, 991564255, 2907042365, 939657385, 3268245658, 1973981844, 4089858807, 1244602538, 3979315673, 92297589, 1787479226, 3597370014, 3935348976, 2389953095, 3960769716, 2758633299, 429497919, 798461319, 2703050138, 4262941488, 3108005869, 3693442237, 1272987056, 519218416, 3191790602, 1428914934, 3846467028, 3098751912, 4180086606, 3054545399, 2150918326, 4021981692, 4154136494, 1812935769, 2180628982, 3564976141, 3909215068, 2878940490, 815398389, 1302957853, 1220455187, 2523639457, 4180941928, 3790218436, 2144743702, 3634390239, 4041192613, 2170177477, 1689440956, 2529745433, 3664843848, 148287319, 2062559164, 1042560227, 3194298828, 3424825176, 1736404157, 1779465077, 2855051695, 743061144, 1576784849, 2357072719, 3791305175, 3019537063, 3332197336, 2896894571, 3170611280, 1609337231, 371375481, 1885325846, 2850818054, 2183675157, 463561237, 3343385571, 703078820, 2237413444, 3607564414, 1689017785, 1591382744, 2103217660, 3147205187, 127023494, 2015714664, 186776492, 1325123798, 3021003068, 3643427490, 4222759099, 2640591909, 2547704717, 2483246605, 1690497763, 2779514584, 731644238, 724106992, 2157098196, 974688455, 4217987067, 52834893, 3309371709, 856916273, 2317639275, 3951741134, 3694916452, 2355095800, 997188871, 1737120419, 2206632489, 1476720930, 4090816273, 3639817240, 2481609806, 1517300986, 1971955755, 3907368033, 1156546539, 2831306050, 2353626216, 2615398091, 4110783109, 3132749951, 24520513, 1647934407, 3365773595, 3680568455, 3523960153, 4100174647, 3806112311, 4030651559, 3180437943, 2201170456, 3475229416, 555122063, 2227706265, 3338895465, 2411013676, 882552464, 1830045531, 4079013207, 241047738, 2066316555, 3736665164, 1566529388, 2448128506, 2381134998, 858303752, 4041622260, 2167757907, 1775539677, 2082737481, 3493318143, 1532401219, 1779939759, 1486393352, 6806440, 2312748802, 2319752894, 2677866793, 3377752899, 2630463310, 1422224538, 1967725507, 2576358404, 120151618, 3455599620, 986146092, 2728898079, 761116571, 2365480145, 2510240337, 776461326, 3698004907, 393425036, 3429269143, 2366652115, 3423507950, 3656194019, 3506571797, 3998399926, 1096479553, 139410902, 3615266496, 4052603374, 2891000577, 302595366, 357487890, 3728367029]}, {"name": "out", "buffer": "u32", "len": 256}], "expect": {"out": [0, 0, 2147483647, 2147483648, 7, 2143289352, 2143289346, 577090038, 3021802047, 1789444905, 2790435087, 2431121908, 3551428757, 1366554893, 1601970117, 2634334468, 1101219007, 903890919, 3958827268, 531881084, 134038193, 723008684, 4289290051, 1304872889, 2498452238, 2217079850, 3958518926, 3131383960, 968832575, 3532936467, 172679420, 1587927035, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 2147483648, 0, 2143289352, 0, 577090038, 0, 1789444906, 0, 2431121909, 0, 1366554894, 0, 2634334468, 0, 903890920, 0, 531881086, 0, 723008685, 0, 1304872889, 0, 2217079851, 0, 3131383961, 0, 3532936468, 0, 1587927036, 0, 3303962368, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}
source_filename = "carry2.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @k(ptr noundef %0, ptr noundef %1) #0 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i128, align 16
  %8 = alloca i128, align 16
  %9 = alloca i128, align 16
  %10 = alloca i32, align 4
  %11 = alloca i32, align 4
  %12 = alloca i32, align 4
  %13 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !8
  store ptr %1, ptr %4, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %5) #3
  %14 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %14, ptr %5, align 4, !tbaa !4
  %15 = load ptr, ptr %3, align 8, !tbaa !8
  %16 = getelementptr inbounds i32, ptr %15, i64 3
  %17 = load i32, ptr %16, align 4, !tbaa !4
  %18 = icmp ne i32 %17, -2147483648
  br i1 %18, label %32, label %19

19:                                               ; preds = %2
  %20 = load ptr, ptr %3, align 8, !tbaa !8
  %21 = getelementptr inbounds i32, ptr %20, i64 2
  %22 = load i32, ptr %21, align 4, !tbaa !4
  %23 = load ptr, ptr %3, align 8, !tbaa !8
  %24 = getelementptr inbounds i32, ptr %23, i64 5
  %25 = load i32, ptr %24, align 4, !tbaa !4
  %26 = mul i32 %22, %25
  %27 = load ptr, ptr %3, align 8, !tbaa !8
  %28 = getelementptr inbounds i32, ptr %27, i64 9
  %29 = load i32, ptr %28, align 4, !tbaa !4
  %30 = add i32 %26, %29
  %31 = icmp ne i32 %30, -1850255293
  br i1 %31, label %32, label %33

32:                                               ; preds = %19, %2
  store i32 1, ptr %6, align 4
  br label %120

33:                                               ; preds = %19
  call void @llvm.lifetime.start.p0(ptr %7) #3
  %34 = load ptr, ptr %3, align 8, !tbaa !8
  %35 = load i32, ptr %5, align 4, !tbaa !4
  %36 = add nsw i32 %35, 1
  %37 = sext i32 %36 to i64
  %38 = getelementptr inbounds i32, ptr %34, i64 %37
  %39 = load i32, ptr %38, align 4, !tbaa !4
  %40 = zext i32 %39 to i128
  %41 = shl i128 %40, 96
  %42 = load ptr, ptr %3, align 8, !tbaa !8
  %43 = load i32, ptr %5, align 4, !tbaa !4
  %44 = add nsw i32 %43, 2
  %45 = sext i32 %44 to i64
  %46 = getelementptr inbounds i32, ptr %42, i64 %45
  %47 = load i32, ptr %46, align 4, !tbaa !4
  %48 = zext i32 %47 to i128
  %49 = shl i128 %48, 32
  %50 = or i128 %41, %49
  %51 = load ptr, ptr %3, align 8, !tbaa !8
  %52 = load i32, ptr %5, align 4, !tbaa !4
  %53 = sext i32 %52 to i64
  %54 = getelementptr inbounds i32, ptr %51, i64 %53
  %55 = load i32, ptr %54, align 4, !tbaa !4
  %56 = zext i32 %55 to i128
  %57 = or i128 %50, %56
  store i128 %57, ptr %7, align 16, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %8) #3
  %58 = load ptr, ptr %3, align 8, !tbaa !8
  %59 = load i32, ptr %5, align 4, !tbaa !4
  %60 = add nsw i32 %59, 3
  %61 = sext i32 %60 to i64
  %62 = getelementptr inbounds i32, ptr %58, i64 %61
  %63 = load i32, ptr %62, align 4, !tbaa !4
  %64 = zext i32 %63 to i128
  %65 = shl i128 %64, 32
  %66 = load ptr, ptr %3, align 8, !tbaa !8
  %67 = load i32, ptr %5, align 4, !tbaa !4
  %68 = add nsw i32 %67, 5
  %69 = sext i32 %68 to i64
  %70 = getelementptr inbounds i32, ptr %66, i64 %69
  %71 = load i32, ptr %70, align 4, !tbaa !4
  %72 = zext i32 %71 to i128
  %73 = or i128 %65, %72
  store i128 %73, ptr %8, align 16, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %9) #3
  %74 = load i128, ptr %7, align 16, !tbaa !11
  %75 = load i128, ptr %8, align 16, !tbaa !11
  %76 = add i128 %74, %75
  store i128 %76, ptr %9, align 16, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %10) #3
  call void @llvm.lifetime.start.p0(ptr %11) #3
  store i32 0, ptr %11, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %12) #3
  %77 = load ptr, ptr %3, align 8, !tbaa !8
  %78 = load i32, ptr %5, align 4, !tbaa !4
  %79 = sext i32 %78 to i64
  %80 = getelementptr inbounds i32, ptr %77, i64 %79
  %81 = load i32, ptr %80, align 4, !tbaa !4
  store i32 %81, ptr %12, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %13) #3
  %82 = load ptr, ptr %3, align 8, !tbaa !8
  %83 = load i32, ptr %5, align 4, !tbaa !4
  %84 = add nsw i32 %83, 1
  %85 = sext i32 %84 to i64
  %86 = getelementptr inbounds i32, ptr %82, i64 %85
  %87 = load i32, ptr %86, align 4, !tbaa !4
  store i32 %87, ptr %13, align 4, !tbaa !4
  %88 = load i32, ptr %12, align 4, !tbaa !4
  %89 = load i32, ptr %13, align 4, !tbaa !4
  %90 = call i32 asm sideeffect "add.cc.u32 $0,$1,$2;", "=r,r,r"(i32 %88, i32 %89) #4, !srcloc !13
  store i32 %90, ptr %10, align 4, !tbaa !4
  %91 = load i32, ptr %5, align 4, !tbaa !4
  %92 = and i32 %91, 1
  %93 = icmp ne i32 %92, 0
  br i1 %93, label %94, label %108

94:                                               ; preds = %33
  %95 = load i128, ptr %9, align 16, !tbaa !11
  %96 = lshr i128 %95, 64
  %97 = trunc i128 %96 to i32
  %98 = load i128, ptr %9, align 16, !tbaa !11
  %99 = lshr i128 %98, 32
  %100 = trunc i128 %99 to i32
  %101 = add i32 %97, %100
  %102 = load ptr, ptr %4, align 8, !tbaa !8
  %103 = load i32, ptr %5, align 4, !tbaa !4
  %104 = add nsw i32 64, %103
  %105 = sext i32 %104 to i64
  %106 = getelementptr inbounds i32, ptr %102, i64 %105
  store i32 %101, ptr %106, align 4, !tbaa !4
  %107 = call i32 asm sideeffect "addc.u32 $0,0,0;", "=r"() #4, !srcloc !14
  store i32 %107, ptr %11, align 4, !tbaa !4
  br label %108

108:                                              ; preds = %94, %33
  %109 = load i32, ptr %10, align 4, !tbaa !4
  %110 = load ptr, ptr %4, align 8, !tbaa !8
  %111 = load i32, ptr %5, align 4, !tbaa !4
  %112 = sext i32 %111 to i64
  %113 = getelementptr inbounds i32, ptr %110, i64 %112
  store i32 %109, ptr %113, align 4, !tbaa !4
  %114 = load i32, ptr %11, align 4, !tbaa !4
  %115 = load ptr, ptr %4, align 8, !tbaa !8
  %116 = load i32, ptr %5, align 4, !tbaa !4
  %117 = add nsw i32 32, %116
  %118 = sext i32 %117 to i64
  %119 = getelementptr inbounds i32, ptr %115, i64 %118
  store i32 %114, ptr %119, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %13) #3
  call void @llvm.lifetime.end.p0(ptr %12) #3
  call void @llvm.lifetime.end.p0(ptr %11) #3
  call void @llvm.lifetime.end.p0(ptr %10) #3
  call void @llvm.lifetime.end.p0(ptr %9) #3
  call void @llvm.lifetime.end.p0(ptr %8) #3
  call void @llvm.lifetime.end.p0(ptr %7) #3
  store i32 0, ptr %6, align 4
  br label %120

120:                                              ; preds = %108, %32
  call void @llvm.lifetime.end.p0(ptr %5) #3
  %121 = load i32, ptr %6, align 4
  switch i32 %121, label %123 [
    i32 0, label %122
    i32 1, label %122
  ]

122:                                              ; preds = %120, %120
  ret void

123:                                              ; preds = %120
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx87,+sm_80" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }
attributes #4 = { convergent nounwind }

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
!11 = !{!12, !12, i64 0}
!12 = !{!"__int128", !6, i64 0}
!13 = !{i64 693}
!14 = !{i64 801}
