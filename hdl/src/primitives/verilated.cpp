// Runs operations on the verilated units, one after another, for verilated.rs.
#include <cstdint>
#include <cstdio>

#include "Vtop.h"

struct Request { uint32_t is_wide, op, unit, kind, a, b; };
struct Reply { uint32_t result, kind, cycles; };

static void cycle(Vtop& top) {
  top.clock = 0;
  top.eval();
  top.clock = 1;
  top.eval();
}

int main() {
  Vtop top;
  top.enable = 1;
  Request request;
  while (fread(&request, sizeof request, 1, stdin) == 1) {
    top.start = !request.is_wide;
    top.start_wide = request.is_wide;
    top.op = request.op;
    top.select = request.unit;
    top.a_kind = top.b_kind = request.kind;
    top.a = request.a;
    top.b = request.b;
    uint32_t cycles = 0;
    do {
      cycle(top);
      top.start = top.start_wide = 0;
      top.a = ~request.a;
      top.b = ~request.b;
    } while (++cycles < 300 && !top.done);
    Reply reply = {top.result, top.result_kind, cycles};
    fwrite(&reply, sizeof reply, 1, stdout);
  }
}
