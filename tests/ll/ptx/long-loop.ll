; run: opt --passes= --emit=ptx
; ptxas may make several copies of the long loop, to save one branch in 200 instructions.
; check: short(
; check-not: nounroll
; check: long(
; check: .pragma "nounroll";
define i32 @short(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %x, %entry ], [ %square, %loop ]
  %square = mul i32 %v, %v
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 %square
}

define i32 @long(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v0 = phi i32 [ %x, %entry ], [ %v200, %loop ]
  %v1 = mul i32 %v0, %v0
  %v2 = mul i32 %v1, %v1
  %v3 = mul i32 %v2, %v2
  %v4 = mul i32 %v3, %v3
  %v5 = mul i32 %v4, %v4
  %v6 = mul i32 %v5, %v5
  %v7 = mul i32 %v6, %v6
  %v8 = mul i32 %v7, %v7
  %v9 = mul i32 %v8, %v8
  %v10 = mul i32 %v9, %v9
  %v11 = mul i32 %v10, %v10
  %v12 = mul i32 %v11, %v11
  %v13 = mul i32 %v12, %v12
  %v14 = mul i32 %v13, %v13
  %v15 = mul i32 %v14, %v14
  %v16 = mul i32 %v15, %v15
  %v17 = mul i32 %v16, %v16
  %v18 = mul i32 %v17, %v17
  %v19 = mul i32 %v18, %v18
  %v20 = mul i32 %v19, %v19
  %v21 = mul i32 %v20, %v20
  %v22 = mul i32 %v21, %v21
  %v23 = mul i32 %v22, %v22
  %v24 = mul i32 %v23, %v23
  %v25 = mul i32 %v24, %v24
  %v26 = mul i32 %v25, %v25
  %v27 = mul i32 %v26, %v26
  %v28 = mul i32 %v27, %v27
  %v29 = mul i32 %v28, %v28
  %v30 = mul i32 %v29, %v29
  %v31 = mul i32 %v30, %v30
  %v32 = mul i32 %v31, %v31
  %v33 = mul i32 %v32, %v32
  %v34 = mul i32 %v33, %v33
  %v35 = mul i32 %v34, %v34
  %v36 = mul i32 %v35, %v35
  %v37 = mul i32 %v36, %v36
  %v38 = mul i32 %v37, %v37
  %v39 = mul i32 %v38, %v38
  %v40 = mul i32 %v39, %v39
  %v41 = mul i32 %v40, %v40
  %v42 = mul i32 %v41, %v41
  %v43 = mul i32 %v42, %v42
  %v44 = mul i32 %v43, %v43
  %v45 = mul i32 %v44, %v44
  %v46 = mul i32 %v45, %v45
  %v47 = mul i32 %v46, %v46
  %v48 = mul i32 %v47, %v47
  %v49 = mul i32 %v48, %v48
  %v50 = mul i32 %v49, %v49
  %v51 = mul i32 %v50, %v50
  %v52 = mul i32 %v51, %v51
  %v53 = mul i32 %v52, %v52
  %v54 = mul i32 %v53, %v53
  %v55 = mul i32 %v54, %v54
  %v56 = mul i32 %v55, %v55
  %v57 = mul i32 %v56, %v56
  %v58 = mul i32 %v57, %v57
  %v59 = mul i32 %v58, %v58
  %v60 = mul i32 %v59, %v59
  %v61 = mul i32 %v60, %v60
  %v62 = mul i32 %v61, %v61
  %v63 = mul i32 %v62, %v62
  %v64 = mul i32 %v63, %v63
  %v65 = mul i32 %v64, %v64
  %v66 = mul i32 %v65, %v65
  %v67 = mul i32 %v66, %v66
  %v68 = mul i32 %v67, %v67
  %v69 = mul i32 %v68, %v68
  %v70 = mul i32 %v69, %v69
  %v71 = mul i32 %v70, %v70
  %v72 = mul i32 %v71, %v71
  %v73 = mul i32 %v72, %v72
  %v74 = mul i32 %v73, %v73
  %v75 = mul i32 %v74, %v74
  %v76 = mul i32 %v75, %v75
  %v77 = mul i32 %v76, %v76
  %v78 = mul i32 %v77, %v77
  %v79 = mul i32 %v78, %v78
  %v80 = mul i32 %v79, %v79
  %v81 = mul i32 %v80, %v80
  %v82 = mul i32 %v81, %v81
  %v83 = mul i32 %v82, %v82
  %v84 = mul i32 %v83, %v83
  %v85 = mul i32 %v84, %v84
  %v86 = mul i32 %v85, %v85
  %v87 = mul i32 %v86, %v86
  %v88 = mul i32 %v87, %v87
  %v89 = mul i32 %v88, %v88
  %v90 = mul i32 %v89, %v89
  %v91 = mul i32 %v90, %v90
  %v92 = mul i32 %v91, %v91
  %v93 = mul i32 %v92, %v92
  %v94 = mul i32 %v93, %v93
  %v95 = mul i32 %v94, %v94
  %v96 = mul i32 %v95, %v95
  %v97 = mul i32 %v96, %v96
  %v98 = mul i32 %v97, %v97
  %v99 = mul i32 %v98, %v98
  %v100 = mul i32 %v99, %v99
  %v101 = mul i32 %v100, %v100
  %v102 = mul i32 %v101, %v101
  %v103 = mul i32 %v102, %v102
  %v104 = mul i32 %v103, %v103
  %v105 = mul i32 %v104, %v104
  %v106 = mul i32 %v105, %v105
  %v107 = mul i32 %v106, %v106
  %v108 = mul i32 %v107, %v107
  %v109 = mul i32 %v108, %v108
  %v110 = mul i32 %v109, %v109
  %v111 = mul i32 %v110, %v110
  %v112 = mul i32 %v111, %v111
  %v113 = mul i32 %v112, %v112
  %v114 = mul i32 %v113, %v113
  %v115 = mul i32 %v114, %v114
  %v116 = mul i32 %v115, %v115
  %v117 = mul i32 %v116, %v116
  %v118 = mul i32 %v117, %v117
  %v119 = mul i32 %v118, %v118
  %v120 = mul i32 %v119, %v119
  %v121 = mul i32 %v120, %v120
  %v122 = mul i32 %v121, %v121
  %v123 = mul i32 %v122, %v122
  %v124 = mul i32 %v123, %v123
  %v125 = mul i32 %v124, %v124
  %v126 = mul i32 %v125, %v125
  %v127 = mul i32 %v126, %v126
  %v128 = mul i32 %v127, %v127
  %v129 = mul i32 %v128, %v128
  %v130 = mul i32 %v129, %v129
  %v131 = mul i32 %v130, %v130
  %v132 = mul i32 %v131, %v131
  %v133 = mul i32 %v132, %v132
  %v134 = mul i32 %v133, %v133
  %v135 = mul i32 %v134, %v134
  %v136 = mul i32 %v135, %v135
  %v137 = mul i32 %v136, %v136
  %v138 = mul i32 %v137, %v137
  %v139 = mul i32 %v138, %v138
  %v140 = mul i32 %v139, %v139
  %v141 = mul i32 %v140, %v140
  %v142 = mul i32 %v141, %v141
  %v143 = mul i32 %v142, %v142
  %v144 = mul i32 %v143, %v143
  %v145 = mul i32 %v144, %v144
  %v146 = mul i32 %v145, %v145
  %v147 = mul i32 %v146, %v146
  %v148 = mul i32 %v147, %v147
  %v149 = mul i32 %v148, %v148
  %v150 = mul i32 %v149, %v149
  %v151 = mul i32 %v150, %v150
  %v152 = mul i32 %v151, %v151
  %v153 = mul i32 %v152, %v152
  %v154 = mul i32 %v153, %v153
  %v155 = mul i32 %v154, %v154
  %v156 = mul i32 %v155, %v155
  %v157 = mul i32 %v156, %v156
  %v158 = mul i32 %v157, %v157
  %v159 = mul i32 %v158, %v158
  %v160 = mul i32 %v159, %v159
  %v161 = mul i32 %v160, %v160
  %v162 = mul i32 %v161, %v161
  %v163 = mul i32 %v162, %v162
  %v164 = mul i32 %v163, %v163
  %v165 = mul i32 %v164, %v164
  %v166 = mul i32 %v165, %v165
  %v167 = mul i32 %v166, %v166
  %v168 = mul i32 %v167, %v167
  %v169 = mul i32 %v168, %v168
  %v170 = mul i32 %v169, %v169
  %v171 = mul i32 %v170, %v170
  %v172 = mul i32 %v171, %v171
  %v173 = mul i32 %v172, %v172
  %v174 = mul i32 %v173, %v173
  %v175 = mul i32 %v174, %v174
  %v176 = mul i32 %v175, %v175
  %v177 = mul i32 %v176, %v176
  %v178 = mul i32 %v177, %v177
  %v179 = mul i32 %v178, %v178
  %v180 = mul i32 %v179, %v179
  %v181 = mul i32 %v180, %v180
  %v182 = mul i32 %v181, %v181
  %v183 = mul i32 %v182, %v182
  %v184 = mul i32 %v183, %v183
  %v185 = mul i32 %v184, %v184
  %v186 = mul i32 %v185, %v185
  %v187 = mul i32 %v186, %v186
  %v188 = mul i32 %v187, %v187
  %v189 = mul i32 %v188, %v188
  %v190 = mul i32 %v189, %v189
  %v191 = mul i32 %v190, %v190
  %v192 = mul i32 %v191, %v191
  %v193 = mul i32 %v192, %v192
  %v194 = mul i32 %v193, %v193
  %v195 = mul i32 %v194, %v194
  %v196 = mul i32 %v195, %v195
  %v197 = mul i32 %v196, %v196
  %v198 = mul i32 %v197, %v197
  %v199 = mul i32 %v198, %v198
  %v200 = mul i32 %v199, %v199
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 %v200
}
