// Clocks a board, and plays the other end of its serial line.
//
// Standard input and output are pairs of bytes: a Tag, and what it describes. Before the first pair
// comes one byte, once the memory files have been read.

#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>

#include "Vbench.h"
#include "verilated.h"

namespace {

// As in lib.rs.
enum Tag { kSerial, kReset, kButtons, kLeds };

constexpr int kClocksBetweenPolls = 1024;
constexpr int kResetClocks = 16;
// Longer than a reset, so that a board about to boot is not taken for idle.
constexpr int kSettleClocks = 1024;

// Moves requests into the queue. Ends the process when the other side has gone.
void take_requests(std::deque<unsigned char>& requests, bool wait) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, wait ? -1 : 0) <= 0) return;
    unsigned char buffer[4096];
    const ssize_t count = read(STDIN_FILENO, buffer, sizeof buffer);
    if (count <= 0) std::exit(0);
    requests.insert(requests.end(), buffer, buffer + count);
}

void report(Tag tag, int byte) {
    std::putchar(tag);
    std::putchar(byte);
}

uint32_t wall_microseconds() {
    using namespace std::chrono;
    return duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count();
}

}  // namespace

int main(int, char** arguments) {
    const int bit_clocks = std::atoi(arguments[1]);
    // The SDRAM may have several clocks in each of the core's.
    const int rate = std::atoi(arguments[2]);
    VerilatedContext context;
    Vbench board{&context};
    board.serial_in = 1;
    board.reset = 0;
    board.buttons = 0;
    board.clock = 0;
    board.eval();
    std::putchar(0);

    std::deque<unsigned char> requests;
    // Clocks left of a byte each way, and of a press.
    int sending = 0, receiving = 0, pressing = 0;
    unsigned sent = 0, received = 0;
    long quiet = 0;
    int leds = 0;
    for (;;) {
        if (board.leds != leds) report(kLeds, leds = board.leds);
        if (std::fflush(stdout) != 0) return 0;
        if (requests.size() < 4096) take_requests(requests, quiet > kSettleClocks + 20 * bit_clocks);
        board.wall_microseconds = wall_microseconds();
        for (int clock = 0; clock < kClocksBetweenPolls; clock++) {
            if (sending == 0 && pressing == 0 && requests.size() >= 2) {
                if (requests[0] == kSerial) {
                    sent = 0x200 | requests[1] << 1;
                    sending = 10 * bit_clocks;
                } else if (requests[0] == kButtons) {
                    board.buttons = requests[1];
                } else {
                    pressing = kResetClocks;
                }
                requests.erase(requests.begin(), requests.begin() + 2);
            }
            board.reset = pressing > 0;
            if (pressing > 0) pressing--;
            if (sending > 0) board.serial_in = sent >> (9 - --sending / bit_clocks) & 1;

            for (int edge = 0; edge < 2 * rate; edge++) {
                board.clock = !board.clock;
                board.eval();
            }

            if (receiving > 0) {
                if (--receiving % bit_clocks == 0) received = received >> 1 | board.serial_out << 8;
                if (receiving == 0 && received >> 8) report(kSerial, received & 0xff);
            } else if (!board.serial_out) {
                receiving = 9 * bit_clocks + bit_clocks / 2;
            }
            quiet = board.idle && !sending && !receiving && !pressing ? quiet + 1 : 0;
        }
    }
}
