define ptr @f(i1 %c, ptr captures(ret: address, provenance) %q, ptr captures(none) %p) {
%s = select i1 %c, ptr %q, ptr %p
ret ptr %s
}

