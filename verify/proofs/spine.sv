// Every write to the heap lands in the redex or in a cell at the front of the free queue. There are
// two exceptions. A hint's repair changes one field of the node just matched, and the collector can
// turn the node that it names into an indirection, or repair fields of it.

// in core$datapath$heap
wire [15:0] port_0 = header_ram.address_0;
wire [15:0] port_1 = header_ram.address_1;
wire writes_header_0 = header_ram.write_0;
wire writes_header_1 = header_ram.write_1;
wire [2:0] writes_fields_0 = {field_rams$2.write_0, field_rams$1.write_0, field_rams$0.write_0};
wire [2:0] writes_fields_1 = {field_rams$2.write_1, field_rams$1.write_1, field_rams$0.write_1};
wire writes_indirection = header_0$kind == `INDIRECTION;

always @* if (step$enable && !step$reset) begin
    assert ({3{port_0}} == {field_rams$0.address_0, field_rams$1.address_0, field_rams$2.address_0});
    assert ({3{port_1}} == {field_rams$0.address_1, field_rams$1.address_1, field_rams$2.address_1});
end

// in core
wire [15:0] port_0 = datapath.heap.port_0, port_1 = datapath.heap.port_1;
wire header_0 = datapath.heap.writes_header_0, header_1 = datapath.heap.writes_header_1;
wire [2:0] fields_0 = datapath.heap.writes_fields_0, fields_1 = datapath.heap.writes_fields_1;
wire takes_0 = allocator.free_queue.take_one, takes_1 = allocator.free_queue.take_another;
wire [33:0] value = datapath.environment.value, matched = spine_unit.datapath$updated_value;

reg [33:0] parent = 0;
always @(posedge clock) if (control.step$enable) parent <= matched;

wire [2:0] free_cells = allocator.free_queue.length;
wire fills_fresh_cell =
    free_cells > 0 && port_0 == allocator.free_cells$first && header_0 && &fields_0;
wire fills_first = header_1 && free_cells > 0 && port_1 == allocator.free_cells$first;
wire fills_second = header_1 && free_cells > 1 && port_1 == allocator.free_cells$second;
wire claims_redex =
    datapath.updates.push && port_0 == value[`ADDRESS] && value[`THUNK] && !fields_0;
wire updates_redex = datapath.updates.pop && port_0 == datapath.updates.tag$redex && header_0;
wire repairs_hint = control.read_check.just_read && parent[`KIND] == `POINTER && parent[`SHARED]
    && port_0 == parent[`ADDRESS] && !header_0 && !(fields_0 & (fields_0 - 3'd1));
wire redirects = collector.redirect$has_port && port_0 == collector.redirect$address
    && header_0 == collector.redirect$writes_header && datapath.heap.writes_indirection
    && fields_0 == collector.redirect$writes_fields[2:0];

always @* begin
    // The environment is cut out, so these stand in for it.
    if (control.read_check.just_read) assume (value[`KIND] == `POINTER);
    if (trace$unboxed) assume (value[`KIND] == `CONSTRUCTOR);
    // Reduction waits for the collector.
    if (datapath.heap.collecting) assume (!header_1);
    // The collector writes only in a step in which reduction leaves the heap's ports idle.
    if (collector.redirect$has_port) begin
        assume (!datapath.heap.decision$fills_first && !header_1);
        assume (!spine_unit.action$busy && !control.read_check.just_read);
    end

    if (run && control.step$enable) begin
        if (header_0 || fields_0)
            assert (fills_fresh_cell || claims_redex || updates_redex || repairs_hint || redirects);
        if (header_1 || fields_1) assert ((fills_first || fills_second) && &fields_1);
        // A cell leaves the queue only once it is filled.
        if (takes_0) assert (fills_fresh_cell);
        if (takes_1) assert (takes_0 ? fills_second : fills_first);
    end
end
