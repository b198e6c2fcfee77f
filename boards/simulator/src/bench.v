/* verilator lint_off PINMISSING */
// Whatever the wiring, a bit is set while its button is pressed or its LED is lit.
module bench(
    input clock, input serial_in, input reset, input [7:0] buttons, input [31:0] wall_microseconds,
    output serial_out, output [7:0] leds, output idle
);
    @wires
    @top board(.oscillator(clock), .serial_in(serial_in), .serial_out(serial_out)
        @ports);
    assign idle = @idle;

    // The computer's time takes the place of the timer's count.
`ifdef WALL_CLOCK
    reg [31:0] started = 0;
    always @(posedge clock) begin
        if (!board.shell.devices.timer.run) started <= wall_microseconds;
        force board.shell.devices.timer.microseconds = wall_microseconds - started;
    end
`endif
endmodule
