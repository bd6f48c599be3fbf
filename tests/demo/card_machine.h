// The machine that the test card runs on.
#pragma once

// Sets the CUDA mock up as CARD_MACHINE says.
void card_machine_set_up(void);

// The allocations that the project's own code has made. The sanitizers have their own malloc, so
// under them it stays 0.
extern long card_allocations;
