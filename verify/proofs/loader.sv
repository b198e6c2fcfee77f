// The core runs just when the last transfer ended with the right CRC-32, and nothing is written
// outside a transfer. The checksum is worked out here a second time, a byte at once.

// in loader
function [31:0] crc_with(input [31:0] crc, input [7:0] octet);
    integer index;
    begin
        crc_with = crc;
        for (index = 0; index < 8; index = index + 1)
            if (octet[7:4] != `CONTROL && (octet[7:4] != `CHECK || index < 4))
                crc_with = (crc_with >> 1) ^ (crc_with[0] != octet[index] ? 32'hedb88320 : 32'h0);
    end
endfunction

reg [31:0] crc = 0;
reg [7:0] latest = 0;
reg in_transfer = 0, passed = 0, had_passed = 0;
always @(posedge clock) begin
    if (ready) had_passed <= passed;
    if (valid && ready) begin
        latest <= data;
        crc <= crc_with(crc, data);
        if (data == `START && in_transfer) {in_transfer, passed} <= {1'b0, crc == 32'hdebb20e3};
    end
    if (reset || (valid && ready && data == `STOP)) {crc, in_transfer, passed} <= {~32'h0, 2'b10};
end

always @* begin
    // A byte takes effect when the loader is next ready.
    if (load$run) assert (ready ? passed : had_passed);
    if (ready && passed) assert (load$run);
    if (load$write) assert (in_transfer && !load$run && latest[7:4] == `WRITE);
    `ifdef LEMMAS
    if (ready) assert (checksum$value == crc && loading == in_transfer && place$q == 0);
    assert (!(passed && in_transfer));
    `endif
end
