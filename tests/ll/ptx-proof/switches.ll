; run: opt -O0 --emit=ptx
; Each edge of a switch is matched by the values that take it, however many there are and wherever they lead.
; check: dense(
; check: brx.idx
; check: sparse(
; check: setp.ge.u32
; check: wide(
; check: brx.idx

define i32 @dense(i32 %x, i32 %a) {
entry:
  switch i32 %x, label %done [
    i32 3, label %case0  i32 4, label %case1  i32 5, label %case2  i32 6, label %case3
    i32 7, label %case4  i32 8, label %case5  i32 9, label %case6  i32 10, label %case7
    i32 11, label %case8  i32 12, label %case9  i32 13, label %case10  i32 14, label %case11
    i32 15, label %case12  i32 16, label %case13  i32 17, label %case14  i32 18, label %case15
    i32 19, label %case16  i32 20, label %case17  i32 21, label %case18  i32 22, label %case19
    i32 23, label %case20  i32 24, label %case21  i32 25, label %case22  i32 26, label %case23
    i32 27, label %case24  i32 28, label %case25  i32 29, label %case26  i32 30, label %case27
    i32 31, label %case28  i32 32, label %case29  i32 33, label %case30  i32 34, label %case31
    i32 35, label %case32  i32 36, label %case33  i32 37, label %case34  i32 38, label %case35
    i32 39, label %case36  i32 40, label %case37  i32 41, label %case38  i32 42, label %case39
    i32 43, label %case40  i32 44, label %case41  i32 45, label %case42  i32 46, label %case43
    i32 47, label %case44  i32 48, label %case45
  ]
case0:
  br label %done
case1:
  br label %done
case2:
  br label %done
case3:
  br label %done
case4:
  br label %done
case5:
  br label %done
case6:
  br label %done
case7:
  br label %done
case8:
  br label %done
case9:
  br label %done
case10:
  br label %done
case11:
  br label %done
case12:
  br label %done
case13:
  br label %done
case14:
  br label %done
case15:
  br label %done
case16:
  br label %done
case17:
  br label %done
case18:
  br label %done
case19:
  br label %done
case20:
  br label %done
case21:
  br label %done
case22:
  br label %done
case23:
  br label %done
case24:
  br label %done
case25:
  br label %done
case26:
  br label %done
case27:
  br label %done
case28:
  br label %done
case29:
  br label %done
case30:
  br label %done
case31:
  br label %done
case32:
  br label %done
case33:
  br label %done
case34:
  br label %done
case35:
  br label %done
case36:
  br label %done
case37:
  br label %done
case38:
  br label %done
case39:
  br label %done
case40:
  br label %done
case41:
  br label %done
case42:
  br label %done
case43:
  br label %done
case44:
  br label %done
case45:
  br label %done
done:
  %r = phi i32 [ %a, %entry ], [ 1, %case0 ], [ 2, %case1 ], [ 5, %case2 ], [ 10, %case3 ], [ 17, %case4 ],
    [ 26, %case5 ], [ 37, %case6 ], [ 50, %case7 ], [ 65, %case8 ], [ 82, %case9 ], [ 101, %case10 ],
    [ 122, %case11 ], [ 145, %case12 ], [ 170, %case13 ], [ 197, %case14 ], [ 226, %case15 ], [ 257, %case16 ],
    [ 290, %case17 ], [ 325, %case18 ], [ 362, %case19 ], [ 401, %case20 ], [ 442, %case21 ], [ 485, %case22 ],
    [ 530, %case23 ], [ 577, %case24 ], [ 626, %case25 ], [ 677, %case26 ], [ 730, %case27 ], [ 785, %case28 ],
    [ 842, %case29 ], [ 901, %case30 ], [ 962, %case31 ], [ 1025, %case32 ], [ 1090, %case33 ], [ 1157, %case34 ],
    [ 1226, %case35 ], [ 1297, %case36 ], [ 1370, %case37 ], [ 1445, %case38 ], [ 1522, %case39 ], [ 1601, %case40 ],
    [ 1682, %case41 ], [ 1765, %case42 ], [ 1850, %case43 ], [ 1937, %case44 ], [ 2026, %case45 ]
  ret i32 %r
}

define i32 @sparse(i8 %x, i32 %a) {
entry:
  switch i8 %x, label %done [
    i8 -120, label %case0  i8 -111, label %case1  i8 -102, label %case2  i8 -93, label %case3
    i8 -84, label %case4  i8 -75, label %case0  i8 -66, label %case1  i8 -57, label %case2
    i8 -48, label %case3  i8 -39, label %case4  i8 -30, label %case0  i8 -21, label %case1
    i8 -12, label %case2  i8 -3, label %case3  i8 6, label %case4  i8 15, label %case0
    i8 24, label %case1  i8 33, label %case2  i8 42, label %case3  i8 51, label %case4
    i8 60, label %case0  i8 69, label %case1  i8 78, label %case2  i8 87, label %case3
    i8 96, label %case4  i8 105, label %case0  i8 114, label %case1
  ]
case0:
  br label %done
case1:
  br label %done
case2:
  br label %done
case3:
  br label %done
case4:
  br label %done
done:
  %r = phi i32 [ %a, %entry ], [ 1, %case0 ], [ 2, %case1 ], [ 5, %case2 ], [ 10, %case3 ], [ 17, %case4 ]
  ret i32 %r
}

define i32 @wide(i64 %x, i32 %a) {
entry:
  switch i64 %x, label %done [
    i64 1099511627776, label %case0  i64 1099511627777, label %case1  i64 1099511627778, label %case2
    i64 1099511627779, label %case0  i64 1099511627780, label %case1  i64 1099511627781, label %case2
    i64 1099511627782, label %case0  i64 1099511627783, label %case1  i64 1099511627784, label %case2
    i64 1099511627785, label %case0  i64 1099511627786, label %case1  i64 1099511627787, label %case2
    i64 1099511627788, label %case0  i64 1099511627789, label %case1  i64 1099511627790, label %case2
    i64 1099511627791, label %case0  i64 1099511627792, label %case1  i64 1099511627793, label %case2
    i64 1099511627794, label %case0  i64 1099511627795, label %case1  i64 1099511627796, label %case2
    i64 1099511627797, label %case0  i64 1099511627798, label %case1  i64 1099511627799, label %case2
    i64 1099511627800, label %case0  i64 1099511627801, label %case1  i64 1099511627802, label %case2
    i64 1099511627803, label %case0  i64 1099511627804, label %case1  i64 1099511627805, label %case2
    i64 1099511627806, label %case0  i64 1099511627807, label %case1  i64 1099511627808, label %case2
    i64 1099511627809, label %case0  i64 1099511627810, label %case1  i64 1099511627811, label %case2
    i64 1099511627812, label %case0  i64 1099511627813, label %case1  i64 1099511627814, label %case2
    i64 1099511627815, label %case0  i64 1099511627816, label %case1  i64 1099511627817, label %case2
    i64 1099511627818, label %case0  i64 1099511627819, label %case1  i64 1099511627820, label %case2
    i64 1099511627821, label %case0  i64 1099511627822, label %case1  i64 1099511627823, label %case2
    i64 1099511627824, label %case0  i64 1099511627825, label %case1  i64 1099511627826, label %case2
    i64 1099511627827, label %case0  i64 1099511627828, label %case1  i64 1099511627829, label %case2
    i64 1099511627830, label %case0  i64 1099511627831, label %case1  i64 1099511627832, label %case2
    i64 1099511627833, label %case0  i64 1099511627834, label %case1  i64 1099511627835, label %case2
  ]
case0:
  br label %done
case1:
  br label %done
case2:
  br label %done
done:
  %r = phi i32 [ %a, %entry ], [ 1, %case0 ], [ 2, %case1 ], [ 5, %case2 ]
  ret i32 %r
}
