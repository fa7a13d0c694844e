10 REM RIPPLE - a surface in three dimensions, with hidden lines removed
20 DEFINT C, H, I, N, P: DIM HIGHEST(639), HUE(27)
30 DEF FNWAVE(R) = 95 * COS(R * 13) * EXP(-R * 2.6)
40 KEY OFF: SCREEN 9
50 FOR I = 0 TO 13: READ HUE(I): HUE(I + 14) = HUE(I): NEXT
60 DATA 63,31,59,27,43,11,25,9,41,13,45,61,47,55
70 GOSUB 400
80 LOCATE 1, 29: PRINT "Z = COS(13R) * EXP(-2.6R)";
90 VIEW (8, 18)-(631, 328), , 15: WINDOW (-312, -125)-(311, 185)
100 REM Work from front to back. A point shows if it is above all before it
110 FOR P = 0 TO 639: HIGHEST(P) = -999: NEXT
120 FOR Y = -.98 TO 1 STEP .04
130   EDGE = 300 * SQR(1 - Y * Y): HIDDEN = -1
140   FOR P = -3 * INT(EDGE / 3) TO EDGE STEP 3
150     R = SQR(P * P / 90000! + Y * Y): H = FNWAVE(R) + Y * 115 + 15
160     IF H < HIGHEST(P + 320) THEN HIDDEN = -1: GOTO 200
170     C = 1 + INT(R * 28) MOD 14
180     IF HIDDEN THEN PSET (P, H), C ELSE LINE -(P, H), C
190     HIGHEST(P + 320) = H: HIDDEN = 0
200   NEXT P
210   IF INKEY$ <> "" THEN 350
220 NEXT Y
300 REM Each ring has its own attribute, so turning the palette makes them flow
310 LOCATE 25, 34: PRINT "Press any key";
320 FOR TURN = 1 TO 700: N = (N + 13) MOD 14: GOSUB 400
330   FOR I = 1 TO 50: NEXT: IF INKEY$ <> "" THEN 350
340 NEXT: K$ = INPUT$(1)
350 SCREEN 0: END
400 FOR I = 0 TO 13: PALETTE I + 1, HUE(I + N): NEXT: RETURN
