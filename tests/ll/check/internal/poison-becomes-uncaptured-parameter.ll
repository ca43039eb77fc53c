; run: check
; verdict: refuted | unknown
; The parameter may now be returned.

define ptr @f(i1 %c, ptr captures(ret: address, provenance) %q, ptr captures(none) %p) {
%s = select i1 %c, ptr %q, ptr poison
ret ptr %s
}

