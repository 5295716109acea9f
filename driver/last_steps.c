#include "driver/last_steps.h"

#include "ir/module.h"

#include <malloc.h>

enum {
    INPUT_PARTS = 8,

    STEP_COMMIT = 0,
    STEP_TRIM,
    STEP_FIRST_PART,
    STEP_FIRST_BLOCK = STEP_FIRST_PART + INPUT_PARTS,

    STEP_WEIGHT = 512
};

typedef struct {
    job_item *item;
    const input_file *input;
    block_list blocks;
    bool was_committed;
} last_steps;

/* The first two may each be as long as all the others. */
static uint64_t weigh_step(void *context, size_t step)
{
    const last_steps *steps = context;
    return (uint64_t)STEP_WEIGHT * (step < STEP_FIRST_PART ? INPUT_PARTS + steps->blocks.count : 1);
}

static void take_steps(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    last_steps *steps = context;
    for (size_t step = begin; step < end; step++) {
        if (step == STEP_COMMIT)
            steps->was_committed = commit_output(&steps->item->sink, steps->item->diagnostics);
        else if (step == STEP_TRIM)
            malloc_trim(0);
        else if (step < STEP_FIRST_BLOCK)
            input_drop_part(steps->input, step - STEP_FIRST_PART, INPUT_PARTS);
        else
            free(steps->blocks.items[step - STEP_FIRST_BLOCK]);
    }
}

bool commit_and_return_memory(worker *self, job_item *item, input_file *input)
{
    last_steps steps = {item, .input = input};
    input_file owned = input_of_module(item->module);
    module_dismantle(item->module, &steps.blocks);
    input_close(&owned);
    parallel_for(self,
                 &(parallel_range){STEP_FIRST_BLOCK + steps.blocks.count, weigh_step, take_steps, &steps});
    free(steps.blocks.items);
    input_close(input);
    return steps.was_committed;
}
