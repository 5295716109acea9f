/* Checks the lock-free protocols' C source under Relacy's model of C11 memory, at context bound 3 for two
 * threads and 2 for three. Then it weakens each release in turn to relaxed, and some model must fail. */

#include "c11_shim.hpp"

/* In place of Concurrency Kit's headers. */
#define CK_EC_H
#define CK_PR_H
#define ck_pr_stall()
struct ck_ec32 {
    model_atomic<uint32_t> count;
};

#include "deque_models.hpp"
#include "parking_models.hpp"
#include "table_models.hpp"

template <typename Model> static bool holds(bool is_verbose)
{
    std::ostream ignored(NULL);
    rl::test_params settings;
    settings.search_type = rl::fair_context_bound_scheduler_type;
    settings.context_bound = Model::params::thread_count == 2 ? 3 : 2;
    settings.output_stream = is_verbose ? &std::cout : &ignored;
    settings.progress_stream = &ignored;
    return rl::simulate<Model>(settings);
}

static const struct {
    const char *sources;
    bool (*holds)(bool is_verbose);
} models[] = {
    {"deque.h", holds<deque_last_share>},        {"deque.h", holds<deque_growth>},
    {"deque.h", holds<deque_two_thieves>},       {"intern_table.h", holds<intern_growth<2>>},
    {"intern_table.h", holds<intern_growth<3>>}, {"analysis_slots.h", holds<slot_race<2>>},
    {"analysis_slots.h", holds<slot_race<3>>},   {"deque.h jobs.c", holds<offer_wakes<2>>},
    {"jobs.c", holds<awaited_is_relinked>},      {"jobs.c", holds<parent_is_relinked>},
    {"deque.h", holds<slot_is_relinked>},        {"jobs.c", holds<join_wakes<2>>},
    {"jobs.c", holds<stop_wakes>},               {"jobs.c", holds<join_wakes<3>>},
    {"jobs.c", holds<offer_wakes<3>>},
};

static bool weakening_is_caught(const ordering_site *site)
{
    weakened = site;
    const char *file = strrchr(site->file, '/') + 1;
    bool caught = false;
    for (const auto &model : models)
        caught = caught || (strstr(model.sources, file) && !model.holds(false));
    printf("%s:%u, relaxed: %s\n", file, site->line, caught ? "caught" : "NOT CAUGHT");
    return caught;
}

int main()
{
    for (const auto &model : models)
        if (!model.holds(true))
            return 1;
    bool all_caught = site_count > 0;
    for (unsigned i = 0; i < site_count; i++)
        if (sites[i].releases)
            all_caught &= weakening_is_caught(&sites[i]);
    return !all_caught;
}
