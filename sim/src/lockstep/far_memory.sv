    // The bench's far memory. An odd line keeps the core waiting for a clock, as `bench_wait` says.
    // Several cores wait for as long as the model tells the harness.
    reg [127:0] lines [LINES];
    reg [15:0] waited = 0, far_wait = 0;
    always @(posedge strobe) far_wait <= next_far_wait;
    wire memory$valid, memory$write;
    wire [23:0] memory$address;
    wire [127:0] memory$write_data;
    wire memory$ready = waited >= (CORES > 1 ? far_wait : 16'(memory$address[0]));
    assign far_is_new = memory$valid && waited == 0;
    wire [$clog2(LINES)-1:0] line = preload ? preload_address[$clog2(LINES)-1:0] : memory$address[$clog2(LINES)-1:0];
    wire [127:0] memory$read_data = memory$valid && memory$ready ? lines[memory$address[$clog2(LINES)-1:0]] : 0;
    assign far_request = {memory$write_data, 32'(memory$address), 32'(memory$write), 32'(memory$valid)};
    if (HAS_PORT == 0) assign {memory$valid, memory$write, memory$address, memory$write_data} = 0;
    always @(posedge clock) begin
        waited <= memory$valid && !memory$ready ? waited + 1 : 0;
        if (preload || memory$valid && memory$ready && memory$write)
            lines[line] <= preload ? preload_data : memory$write_data;
    end
