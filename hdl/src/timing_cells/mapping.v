module from_block_ram(input a, output y);
    assign y = a;
endmodule

module one_nanosecond(input a, output y);
    assign y = a;
endmodule

module along_chain(input a, output y);
    assign y = a;
endmodule

// One tile: its eight LUTs, and the three levels of multiplexer behind them.
module select_16(
    input d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, d10, d11, d12, d13, d14, d15,
    input s0, s1, s2, s3,
    output y
);
    wire [15:0] d = {d15, d14, d13, d12, d11, d10, d9, d8, d7, d6, d5, d4, d3, d2, d1, d0};
    wire [7:0] of_2;
    wire [3:0] of_4;
    wire [1:0] of_8;
    genvar i;
    generate
        for (i = 0; i < 8; i = i + 1) begin : pair
            LUT4 #(.INIT(16'hccaa)) lut(.A(d[2*i]), .B(d[2*i+1]), .C(1'b0), .D(s0), .Z(of_2[i]));
        end
        for (i = 0; i < 4; i = i + 1) begin : four
            PFUMX mux(.BLUT(of_2[2*i]), .ALUT(of_2[2*i+1]), .C0(s1), .Z(of_4[i]));
        end
        for (i = 0; i < 2; i = i + 1) begin : eight
            L6MUX21 mux(.D0(of_4[2*i]), .D1(of_4[2*i+1]), .SD(s2), .Z(of_8[i]));
        end
    endgenerate
    L6MUX21 last(.D0(of_8[0]), .D1(of_8[1]), .SD(s3), .Z(y));
endmodule
