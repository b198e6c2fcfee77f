// No two cores claim one thunk.
//
// A core claims a far thunk by reading its line and writing it back as a hole, between an instruction
// that takes the lock and one that gives it up. The tests in `microcode/src/program/cores` show that
// every path through the routines does so. This shows that the hardware then lets only one core
// succeed, whatever the three pagers' instructions are and however long far memory takes. It supposes
// the worst: that every access is to the same line.

// in core$sharing$ports core$crew$others$0$sharing$ports core$crew$others$1$sharing$ports
reg holds = 0;
always @(posedge clock)
    if (step$reset) holds <= 0;
    else if (step$enable && executes && extension$input == `LOCK) holds <= 1;
    else if (step$enable && pending$q == `UNLOCK) holds <= 0;

// in core
wire [2:0] holds = {
    crew.others$1.sharing.ports.holds, crew.others$0.sharing.ports.holds, sharing.ports.holds
};
wire [2:0] served = memory$valid && memory$ready ? 3'b1 << crew.hub.port.turn : 3'b0;
// The line is still a thunk, and which cores have seen so since they took the lock.
reg is_thunk = 1;
reg [2:0] saw_thunk = 0;
wire claims = memory$write && |(served & saw_thunk & holds);
always @(posedge clock) begin
    saw_thunk <= holds & (saw_thunk & ~served | (is_thunk && !memory$write ? served : 3'b0));
    if (claims) is_thunk <= 0;
    assert (!claims || is_thunk);
end
