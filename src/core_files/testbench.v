// Loads a program into the core, runs it, and prints its output and then its result.
// The program reads standard input, and has no arguments. With Icarus: iverilog *.v && vvp a.out
module testbench;
    // @parameters
    localparam STDIN = 32'h8000_0000, STDERR = 32'h8000_0002, EOF = -1;

    reg clock = 0, run = 0;
    always #5 clock = !clock;

    // The timer follows the clock of the machine's configuration, and not this one's period.
    reg [63:0] cycles = 0;
    always @(posedge clock) if (run) cycles <= cycles + 1;

    // A pin that is not an output is pulled high.
    localparam [7:0] PRESENT = (1 << PINS) - 1;
    reg [7:0] outputs = 0, directions = 0;
    wire [7:0] levels = (outputs | ~directions) & PRESENT;

    // The devices answer in the clock after each request.
    wire request, writes;
    wire [31:0] address, written;
    reg answers = 0, unmapped = 0, ends = 0;
    reg [31:0] answer = 0;
    reg [7:0] leds = 0, status = 0;
    reg [7:0] result [0:(1 << 20) - 1];
    integer result_bytes = 0, next_input, ignored;
    always @(posedge clock) begin
        answers <= request && !answers;
        {unmapped, ends, answer} <= 0;
        if (request && !answers && writes) case (address)
            SERIAL: $write("%c", written[7:0]);
            LEDS: leds <= written[7:0];
            RESULT: begin
                result[result_bytes] <= written[7:0];
                result_bytes <= result_bytes + 1;
            end
            STANDARD_ERROR, MESSAGE: $fwrite(STDERR, "%c", written[7:0]);
            EXIT: {ends, status} <= {1'b1, written[7:0]};
            PIN_OUTPUTS: {unmapped, outputs} <= {PINS == 0, written[7:0] & PRESENT};
            PIN_DIRECTIONS: {unmapped, directions} <= {PINS == 0, written[7:0] & PRESENT};
            BUTTONS, ARGUMENTS: ;
            default: unmapped <= 1;
        endcase
        else if (request && !answers) case (address)
            // Verilog cannot read without waiting, so here a look for input waits too.
            SERIAL, INPUT_ENDED, INPUT_WAITING: begin
                $fflush;
                next_input = $fgetc(STDIN);
                if (address == SERIAL) {ends, answer} <= {next_input == EOF, next_input};
                else begin
                    answer <= (next_input == EOF) + (address == INPUT_WAITING);
                    if (next_input != EOF) ignored = $ungetc(next_input, STDIN);
                end
            end
            LEDS: answer <= leds;
            TIMER: answer <= cycles * RATE_MICROSECONDS / RATE_CYCLES;
            PIN_LEVELS: {unmapped, answer[7:0]} <= {PINS == 0, levels};
            PIN_OUTPUTS: {unmapped, answer[7:0]} <= {PINS == 0, outputs};
            PIN_DIRECTIONS: {unmapped, answer[7:0]} <= {PINS == 0, directions};
            ARGUMENTS: answer <= -1;
            BUTTONS, RESULT: ;
            default: unmapped <= 1;
        endcase
    end

    // @memory

    // Each word of the load port is {target, column, address, data}.
    reg [55:0] words [0:LOAD_WORDS - 1];
    reg [55:0] load_word = 0;
    reg loads = 0;
    wire stopped;
    wire [3:0] code;
    wire [15:0] template;
    @name core (
        .clock(clock), .run(run), .spine(SPINE[1:0]), .counters$select(5'd0),
        .load$write(loads), .load$target(load_word[55:54]), .load$column(load_word[53:48]),
        .load$address(load_word[47:32]), .load$data(load_word[31:0]),
        .status$stopped(stopped), .status$code(code), .status$template(template),
        @ports
    );

    integer i;
    initial begin
        $readmemh("@name_load.hex", words);
        for (i = 0; i < LOAD_WORDS; i = i + 1) @(negedge clock) {loads, load_word} = {1'b1, words[i]};
        @(negedge clock) loads = 0;
        repeat (RESET_CLOCKS) @(negedge clock);
        run = 1;
        while (!stopped) @(negedge clock);
        if (code == 0 && result_bytes > 0) begin
            for (i = 0; i < result_bytes; i = i + 1) $write("%c", result[i]);
            $write("\n");
        end
        if (code > 1) begin
            $fdisplay(STDERR, "fault: stop code %0d in template %0d", code, template);
            status = 3;
        end
`ifdef __ICARUS__
        $finish_and_return(status);
`else
        $finish;
`endif
    end
endmodule
