; run: opt --passes= --emit=ptx --arch=sm_35
; The message lists what may be written instead.
; error: unknown architecture `sm_35`: expected one of sm_50, sm_52
