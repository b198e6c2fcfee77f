// Prints what a board sends up to its first newline, presses reset, and does so again.
module power_on;
    // These are the oscillator's clocks, and RATE of them make one of the core's.
    parameter CLOCKS_PER_BIT = 12, RATE = 1;
    reg clock = 0, pressed = 0;
    reg [7:0] received;
    wire line;
    bench bench(.clock(clock), .serial_in(1'b1), .serial_out(line), .reset(pressed), .buttons(8'b0));
    always #1 clock = !clock;

    initial begin
        repeat (2) begin
            received = 0;
            while (received !== "\n") begin
                @(posedge clock);
                while (line !== 0) @(posedge clock);
                repeat (CLOCKS_PER_BIT / 2) @(posedge clock);
                repeat (8) begin
                    repeat (CLOCKS_PER_BIT) @(posedge clock);
                    received = {line, received[7:1]};
                end
                repeat (CLOCKS_PER_BIT) @(posedge clock);
                $write("%c", received);
            end
            pressed <= 1;
            repeat (4 * RATE) @(posedge clock);
            pressed <= 0;
        end
        $finish(0);
    end

    initial #(200000 * RATE) $finish(0);
endmodule
