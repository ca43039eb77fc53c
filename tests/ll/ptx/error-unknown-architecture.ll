; run: opt --passes= --emit=ptx --arch=sm_60
; The message lists what may be written instead.
; error: unknown architecture `sm_60`: expected one of sm_70, sm_72
