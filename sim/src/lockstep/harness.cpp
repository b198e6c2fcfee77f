// Runs the core, and streams its signals to standard output. `verilated.rs` is the other end, and
// defines the upper-case names.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "Vbench.h"

static Vbench* core;

static uint64_t receive() {
    uint64_t word;
    if (fread(&word, sizeof word, 1, stdin) != 1) exit(1);
    return word;
}

static void send(const uint64_t* words, size_t bytes) {
    if (fwrite(words, bytes, 1, stdout) != 1) exit(1);
}

static void apply_inputs() {
    core->strobe = 0;
    core->eval();
    core->strobe = 1;
    core->eval();
}

static void clocks(int count) {
    for (int i = 0; i < count; i++) {
        core->clock = 0;
        core->eval();
        core->clock = 1;
        core->eval();
    }
}

static void load_and_start() {
    core->next_run = 0;
    apply_inputs();
    core->next_spine = receive();
    for (uint64_t left = receive(); left > 0; left--) {
        core->next_load_write = 1;
        core->next_load_target = receive();
        core->next_load_address = receive();
        core->next_load_column = receive();
        core->next_load_data = receive();
        apply_inputs();
        clocks(1);
    }
    core->next_load_write = 0;
    // The core must ignore the data from here on.
    core->next_load_data ^= 0xff;
    apply_inputs();
    for (uint64_t left = receive(); left > 0; left--) {
        core->preload = 1;
        core->preload_address = receive();
        for (int word = 0; word < 4; word++) core->preload_data[word] = receive();
        clocks(1);
    }
    core->preload = 0;
    clocks(RESET_CLOCKS);
    core->next_run = 1;
    apply_inputs();
}

// Gives the waveform's inner signals, if it has any, and says whether this clock is a step's last.
static bool is_step_due() {
    const uint64_t is_due = core->trace_step_due;
#if INNER_WORDS
    send(&core->inner[0], INNER_WORDS * sizeof is_due);
    send(&is_due, sizeof is_due);
#endif
    return is_due;
}

int main() {
    static char buffer[1 << 15];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    core = new Vbench;

    load_and_start();
    while (const uint64_t rehearsal = receive()) {
        core->next_bus_ready = 1;
        apply_inputs();
        clocks(rehearsal);
        core->next_bus_ready = 0;
        load_and_start();
    }

    for (;;) {
        while (!is_step_due()) clocks(1);
        const uint64_t sample[] = {SAMPLE};
        send(sample, sizeof sample);
        if (core->status_stopped) break;
        if (CORES > 1 && core->far_is_new) {
            fflush(stdout);
            const uint64_t wait = receive();
            if (wait != core->next_far_wait) {
                core->next_far_wait = wait;
                apply_inputs();
            }
        }
        if (core->bus_valid) {
            fflush(stdout);
            if (CORES == 1) clocks(1);
            core->next_bus_read_data = receive();
            core->next_bus_unmapped = receive();
            core->next_bus_end_of_input = receive();
            core->next_bus_ready = 1;
            apply_inputs();
            clocks(1);
            core->next_bus_ready = 0;
            apply_inputs();
        } else {
            clocks(1);
        }
    }

    clocks(SETTLE_CLOCKS);
    for (int index = 0; index < COUNTER_WORDS; index++) {
        core->next_counters_select = index;
        apply_inputs();
        clocks(1);
        const uint64_t word = core->counters_word;
        send(&word, sizeof word);
    }
    return 0;
}
