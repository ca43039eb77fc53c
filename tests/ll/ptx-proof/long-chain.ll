; run: opt -O0 --emit=ptx
; The parameter's alignment lasts down a chain of any length, through a cast, and into the step of a copy's loop.
; check: st.shared.v2.b32
; check: ld.v4.b32
; check: bra

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr align 16 %p0, ptr align 16 %from, i64 %i) {
  %p1 = getelementptr [4 x i32], ptr %p0, i64 %i
  %p2 = getelementptr [4 x i32], ptr %p1, i64 %i
  %p3 = getelementptr [4 x i32], ptr %p2, i64 %i
  %p4 = getelementptr [4 x i32], ptr %p3, i64 %i
  %p5 = getelementptr [4 x i32], ptr %p4, i64 %i
  %p6 = getelementptr [4 x i32], ptr %p5, i64 %i
  %p7 = getelementptr [4 x i32], ptr %p6, i64 %i
  %p8 = getelementptr [4 x i32], ptr %p7, i64 %i
  %p9 = getelementptr [4 x i32], ptr %p8, i64 %i
  %p10 = getelementptr [4 x i32], ptr %p9, i64 %i
  %p11 = getelementptr [4 x i32], ptr %p10, i64 %i
  %p12 = getelementptr [4 x i32], ptr %p11, i64 %i
  %p13 = getelementptr [4 x i32], ptr %p12, i64 %i
  %p14 = getelementptr [4 x i32], ptr %p13, i64 %i
  %p15 = getelementptr [4 x i32], ptr %p14, i64 %i
  %p16 = getelementptr [4 x i32], ptr %p15, i64 %i
  %p17 = getelementptr [4 x i32], ptr %p16, i64 %i
  %p18 = getelementptr [4 x i32], ptr %p17, i64 %i
  %p19 = getelementptr [4 x i32], ptr %p18, i64 %i
  %p20 = getelementptr [4 x i32], ptr %p19, i64 %i
  %p21 = getelementptr [4 x i32], ptr %p20, i64 %i
  %p22 = getelementptr [4 x i32], ptr %p21, i64 %i
  %p23 = getelementptr [4 x i32], ptr %p22, i64 %i
  %p24 = getelementptr [4 x i32], ptr %p23, i64 %i
  %p25 = getelementptr [4 x i32], ptr %p24, i64 %i
  %p26 = getelementptr [4 x i32], ptr %p25, i64 %i
  %p27 = getelementptr [4 x i32], ptr %p26, i64 %i
  %p28 = getelementptr [4 x i32], ptr %p27, i64 %i
  %p29 = getelementptr [4 x i32], ptr %p28, i64 %i
  %p30 = getelementptr [4 x i32], ptr %p29, i64 %i
  %p31 = getelementptr [4 x i32], ptr %p30, i64 %i
  %p32 = getelementptr [4 x i32], ptr %p31, i64 %i
  %p33 = getelementptr [4 x i32], ptr %p32, i64 %i
  %p34 = getelementptr [4 x i32], ptr %p33, i64 %i
  %p35 = getelementptr [4 x i32], ptr %p34, i64 %i
  %p36 = getelementptr [4 x i32], ptr %p35, i64 %i
  %p37 = getelementptr [4 x i32], ptr %p36, i64 %i
  %p38 = getelementptr [4 x i32], ptr %p37, i64 %i
  %p39 = getelementptr [4 x i32], ptr %p38, i64 %i
  %p40 = getelementptr [4 x i32], ptr %p39, i64 %i
  %p41 = getelementptr [4 x i32], ptr %p40, i64 %i
  %p42 = getelementptr [4 x i32], ptr %p41, i64 %i
  %p43 = getelementptr [4 x i32], ptr %p42, i64 %i
  %p44 = getelementptr [4 x i32], ptr %p43, i64 %i
  %p45 = getelementptr [4 x i32], ptr %p44, i64 %i
  %p46 = getelementptr [4 x i32], ptr %p45, i64 %i
  %p47 = getelementptr [4 x i32], ptr %p46, i64 %i
  %p48 = getelementptr [4 x i32], ptr %p47, i64 %i
  %p49 = getelementptr [4 x i32], ptr %p48, i64 %i
  %p50 = getelementptr [4 x i32], ptr %p49, i64 %i
  %p51 = getelementptr [4 x i32], ptr %p50, i64 %i
  %p52 = getelementptr [4 x i32], ptr %p51, i64 %i
  %p53 = getelementptr [4 x i32], ptr %p52, i64 %i
  %p54 = getelementptr [4 x i32], ptr %p53, i64 %i
  %p55 = getelementptr [4 x i32], ptr %p54, i64 %i
  %p56 = getelementptr [4 x i32], ptr %p55, i64 %i
  %p57 = getelementptr [4 x i32], ptr %p56, i64 %i
  %p58 = getelementptr [4 x i32], ptr %p57, i64 %i
  %p59 = getelementptr [4 x i32], ptr %p58, i64 %i
  %p60 = getelementptr [4 x i32], ptr %p59, i64 %i
  %first = addrspacecast ptr %p60 to ptr addrspace(3)
  %second = getelementptr i32, ptr addrspace(3) %first, i64 1
  store i32 1, ptr addrspace(3) %first, align 4
  store i32 2, ptr addrspace(3) %second, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %p0, ptr %from, i64 %i, i1 false)
  ret void
}
