// Delays are in picoseconds, and include typical routing on an LFE5U-85F of speed grade 6.

(* abc9_box, lib_whitebox *)
module from_block_ram(input a, output y);
    assign y = a;
    specify
        (a => y) = 5800;
    endspecify
endmodule

(* abc9_box, lib_whitebox *)
module one_nanosecond(input a, output y);
    assign y = a;
    specify
        (a => y) = 1000;
    endspecify
endmodule

(* abc9_box, lib_whitebox *)
module along_chain(input a, output y);
    assign y = a;
    specify
        (a => y) = 100;
    endspecify
endmodule

(* abc9_box, lib_whitebox *)
module select_16(
    input d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, d10, d11, d12, d13, d14, d15,
    input s0, s1, s2, s3,
    output y
);
    wire [15:0] d = {d15, d14, d13, d12, d11, d10, d9, d8, d7, d6, d5, d4, d3, d2, d1, d0};
    assign y = d[{s3, s2, s1, s0}];
    specify
        (d0 => y) = 2000; (d1 => y) = 2000; (d2 => y) = 2000; (d3 => y) = 2000;
        (d4 => y) = 2000; (d5 => y) = 2000; (d6 => y) = 2000; (d7 => y) = 2000;
        (d8 => y) = 2000; (d9 => y) = 2000; (d10 => y) = 2000; (d11 => y) = 2000;
        (d12 => y) = 2000; (d13 => y) = 2000; (d14 => y) = 2000; (d15 => y) = 2000;
        (s0 => y) = 2200; (s1 => y) = 2000; (s2 => y) = 1700; (s3 => y) = 1400;
    endspecify
endmodule
