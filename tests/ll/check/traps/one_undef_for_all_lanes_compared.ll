; run: check
; The lanes of the source are equal, and two scalar uses of the undef need not be.
; verdict: refuted | unknown

define i1 @src() {
  %slot = alloca i8
  %any = load i8, ptr %slot
  %c = trunc i8 %any to i1
  %lanes = select i1 %c, <2 x i1> zeroinitializer, <2 x i1> <i1 true, i1 true>
  %bits = bitcast <2 x i1> %lanes to i2
  %rises = icmp eq i2 %bits, 2
  ret i1 %rises
}

define i1 @tgt() {
  %slot = alloca i8
  %any = load i8, ptr %slot
  %c = trunc i8 %any to i1
  %low = select i1 %c, i1 false, i1 true
  %high = select i1 %c, i1 false, i1 true
  %rises = icmp ult i1 %low, %high
  ret i1 %rises
}
