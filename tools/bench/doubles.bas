10 REM Double precision: compound interest, laid out by PRINT USING.
20 N=1
30 DEFDBL B,R,T
40 FOR N1=1 TO N
50 B=1000#: T=0
60 FOR K=1 TO 200
70 R=B*.0425#/12: B=B+R-3.5#: T=T+R
80 IF K MOD 20=0 THEN PRINT USING "### ##,###.## #,###.####";K;B;T
90 NEXT K
100 NEXT N1
110 PRINT USING "#####.########";B: SYSTEM
