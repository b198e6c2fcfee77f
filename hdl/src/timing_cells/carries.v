// Yosys times a carry cell without the wires that lead to it, and its ripple as quicker than nextpnr does.
module CCU2C(input CIN, A0, B0, C0, D0, A1, B1, C1, D1, output S0, S1, COUT);
    parameter [15:0] INIT0 = 0, INIT1 = 0;
    parameter INJECT1_0 = "YES", INJECT1_1 = "YES";
    wire a0, b0, a1, b1, cin;
    one_nanosecond to_a0(.a(A0), .y(a0)), to_b0(.a(B0), .y(b0)), to_a1(.a(A1), .y(a1)), to_b1(.a(B1), .y(b1));
    along_chain ripple(.a(CIN), .y(cin));
    CCU2C #(.INIT0(INIT0), .INIT1(INIT1), .INJECT1_0(INJECT1_0), .INJECT1_1(INJECT1_1)) _TECHMAP_REPLACE_(
        .CIN(cin), .A0(a0), .B0(b0), .C0(C0), .D0(D0), .A1(a1), .B1(b1), .C1(C1), .D1(D1),
        .S0(S0), .S1(S1), .COUT(COUT)
    );
endmodule
