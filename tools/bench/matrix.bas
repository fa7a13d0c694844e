10 REM Two-dimensional arrays: the product of two matrices.
20 N=1
30 DIM A(8,8),B(8,8),C(8,8)
40 FOR I=1 TO 8: FOR J=1 TO 8: A(I,J)=I+J/4: B(I,J)=I-J: NEXT J,I
50 FOR N1=1 TO N
60 FOR I=1 TO 8: FOR J=1 TO 8: S=0
70 FOR K=1 TO 8: S=S+A(I,K)*B(K,J): NEXT K
80 C(I,J)=S: NEXT J,I
90 NEXT N1
100 PRINT C(3,7): SYSTEM
