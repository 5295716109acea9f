/* Ranges of independent items, by lazy binary splitting (Tzannes et al., 2010) on their weights: a worker
 * runs a grain at a time, and halves what is left only when thieves have nothing else to take from it. */
#include "runtime/scheduler/worker.h"

enum {
    GRAINS_PER_THREAD = 64,
    /* Bounds what a caller accumulates in one call, and how long a thief may wait for a split. */
    GREATEST_GRAIN = 16384,
    /* An item of this many grains must not keep the rest of its share from thieves while it runs. */
    HEAVY_ITEM_GRAINS = 2,
    /* Weighing an item usually misses the cache. */
    FEWEST_TO_WEIGH_IN_PARALLEL = 2048,
    /* A recorded range is cut as finely as for this many threads, so that larger machines can be predicted.
     */
    RECORDED_THREADS = 16
};

typedef struct {
    const parallel_range *range;
    uint64_t *weight_before; /* by item, and once more for the end; NULL if each weighs 1 */
    uint64_t grain;
} range_plan;

static uint64_t weight_before(const range_plan *plan, size_t item)
{
    return plan->weight_before ? plan->weight_before[item] : item;
}

/* The end of the longest run from `begin` that weighs at most `weight`, but of at least one item. */
static size_t take_weight(const range_plan *plan, size_t begin, size_t end, uint64_t weight)
{
    if (!plan->weight_before)
        return begin + MIN(end - begin, MAX(weight, 1));
    uint64_t limit = plan->weight_before[begin] + weight;
    size_t low = begin + 1;
    size_t high = MIN(end, low + weight); /* no item weighs less than 1 */
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (plan->weight_before[middle] <= limit)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static void run_items(worker *self, const parallel_range *range, size_t begin, size_t end)
{
    arena_mark mark = arena_save(&self->scratch);
    range->run(self, range->context, begin, end);
    arena_restore(&self->scratch, mark);
}

static bool is_heavy(const range_plan *plan, size_t begin, size_t stop)
{
    return weight_before(plan, stop) - weight_before(plan, begin) >= HEAVY_ITEM_GRAINS * plan->grain;
}

static size_t run_range_share(worker *self, job_share share)
{
    const range_plan *plan = share.whole->plan;
    recorded_fork *record = share.whole->record;
    if (UNLIKELY(self->pool->perturbed))
        share = perturb_share(self, share, plan->range->count);
    size_t begin = share.begin;
    size_t end = share.end;
    while (begin < end) {
        size_t stop = take_weight(plan, begin, end, plan->grain);
        uint64_t start = weight_before(plan, begin);
        bool heavy = is_heavy(plan, begin, stop);
        if (stop < end && self->pool->thread_count > 1 && (heavy || deque_looks_empty(&self->deque))) {
            size_t middle = MAX(stop, take_weight(plan, begin, end, (weight_before(plan, end) - start) / 2));
            job_offer(self, (job_share){share.whole, middle, end});
            end = middle;
            if (heavy)
                continue;
        }
        if (record)
            recording_begin_strand(self, record, begin);
        run_items(self, plan->range, begin, stop);
        if (record)
            recording_end_strand(self, record);
        begin = stop;
    }
    return end - share.begin;
}

static void weigh_items(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const range_plan *plan = context;
    for (size_t item = begin; item < end; item++) {
        uint64_t weight = plan->range->weight(plan->range->context, item);
        plan->weight_before[item + 1] = MAX(weight, 1);
    }
}

static void weigh(worker *self, range_plan *plan)
{
    size_t count = plan->range->count;
    plan->weight_before = ARENA_ARRAY(&self->scratch, uint64_t, count + 1);
    plan->weight_before[0] = 0;
    if (count < FEWEST_TO_WEIGH_IN_PARALLEL)
        weigh_items(self, plan, 0, count);
    else
        parallel_for(self, &(parallel_range){.count = count, .run = weigh_items, .context = plan});
    for (size_t item = 0; item < count; item++)
        plan->weight_before[item + 1] += plan->weight_before[item];
}

/* While thieves have something else to take from this worker, a range needs no job. Returns how far it got.
 */
static size_t run_unshared(worker *self, const range_plan *plan)
{
    size_t begin = 0, count = plan->range->count;
    while (begin < count) {
        size_t stop = take_weight(plan, begin, count, plan->grain);
        if (stop < count && (deque_looks_empty(&self->deque) || is_heavy(plan, begin, stop)))
            break;
        run_items(self, plan->range, begin, stop);
        begin = stop;
    }
    return begin;
}

static uint64_t choose_grain(const worker *self, uint64_t total, bool cuts_finely)
{
    const scheduler *pool = self->pool;
    unsigned threads = cuts_finely ? MAX(pool->thread_count, RECORDED_THREADS) : pool->thread_count;
    uint64_t even_grain = threads == 1 ? total : total / GRAINS_PER_THREAD;
    if (threads > 1 && even_grain > pool->policy.least_grain)
        even_grain /= threads;
    return MAX(MIN(even_grain, GREATEST_GRAIN), pool->policy.least_grain);
}

void parallel_for(worker *self, const parallel_range *range)
{
    if (range->count <= 1) {
        if (range->count)
            run_items(self, range, 0, 1);
        return;
    }
    arena_mark mark = arena_save(&self->scratch);
    range_plan plan = {.range = range};
    if (range->weight)
        weigh(self, &plan);
    uint64_t total = weight_before(&plan, range->count);
    bool cuts_finely = self->strand || self->pool->perturbed;
    plan.grain = choose_grain(self, total, cuts_finely);
    size_t count = range->count, done = cuts_finely && total > plan.grain ? 0 : run_unshared(self, &plan);
    if (done < count)
        job_run(self, &(job_request){run_range_share, &plan, total, done, count, count - done, NULL});
    arena_restore(&self->scratch, mark);
}
