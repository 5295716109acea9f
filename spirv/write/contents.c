/* Lists what a module's root holds, and summarizes its functions in parallel. */
#include "spirv/write/contents.h"

#include "spirv/descriptions.h"

typedef struct {
    spirv_contents *contents;
    summary_policy policy;
} summarizing;

static uint64_t function_weight(void *context, size_t index)
{
    const summarizing *work = context;
    return 4 + body_weight(work->contents->functions.items[index].body) / 2;
}

static void summarize_functions(worker *self, void *context, size_t begin, size_t end)
{
    const summarizing *work = context;
    spirv_contents *contents = work->contents;
    arena *memory = per_thread_get(&contents->arenas, sizeof(arena));
    for (size_t i = begin; i < end; i++) {
        summarized_function *function = &contents->functions.items[i];
        if (work->policy == SUMMARIES_FRESH)
            function->summary = spirv_fresh_summary(function->body, memory);
        else if (work->policy == SUMMARIES_CACHED)
            function->summary = spirv_cached_summary(self, function->body, memory);
        else
            function->summary = spirv_summary_of(function->body, memory, worker_scratch(self));
        function->size = function->summary->size;
        contents->summaries[function->body->child_index] = function->summary;
    }
}

/* A stable partition. */
static void put_declarations_first(spirv_contents *contents)
{
    summarized_function *functions = contents->functions.items;
    uint32_t next = 0, count = contents->functions.count;
    while (next < count && !functions[next].size.has_code)
        next++;
    summarized_function *later = NULL;
    uint32_t later_count = 0;
    for (uint32_t i = next; i < count; i++) {
        if (!later && !functions[i].size.has_code) {
            later_count = i - next;
            later = memcpy(ARENA_ARRAY(&contents->memory, summarized_function, count), functions + next,
                           later_count * sizeof *later);
        }
        if (later && functions[i].size.has_code)
            later[later_count++] = functions[i];
        else if (later)
            functions[next++] = functions[i];
    }
    if (later)
        memcpy(functions + next, later, later_count * sizeof *later);
}

void spirv_contents_gather(worker *self, spirv_contents *contents, plait_module *module,
                           summary_policy policy)
{
    const plait_body *root = module_root(module);
    *contents = (spirv_contents){.module = module, .root = root};
    arena *memory = &contents->memory;
    u32_vector_extend(memory, &contents->definitions, entity_index_limit(module));
    contents->summaries = ARENA_ZEROED(memory, const spirv_summary *, root->child_size.count);
    VECTOR_RESERVE(memory, &contents->functions, root->child_size.count);
    VECTOR_RESERVE(memory, &contents->variables, body_node_limit(root));
    FOR_EACH_OP(op, root, spirv_root_block(root)) {
        contents->definitions.items[ref_index(op_operand(root, op, 0))] = op;
        if (node_at(root, op)->code == SPIRV_CODE_FUNCTION)
            VECTOR_PUSH(memory, &contents->functions,
                        (summarized_function){.body = op_body(root, op), .symbol = op_operand(root, op, 0)});
        else
            VECTOR_PUSH(memory, &contents->variables, op);
    }
    summarizing work = {contents, policy};
    run_range(self,
              &(parallel_range){contents->functions.count, function_weight, summarize_functions, &work});
    put_declarations_first(contents);
}

void spirv_contents_release(spirv_contents *contents)
{
    free_thread_arenas(&contents->arenas);
    arena_free(&contents->memory);
}

u32_vector contents_reached_variables(const spirv_contents *contents, plait_ref function_symbol,
                                      bool with_debug, arena *memory)
{
    u32_vector variables = {0}, waiting = {0};
    hash_map seen = {0};
    VECTOR_PUSH(memory, &waiting, function_symbol);
    for (uint32_t next = 0; next < waiting.count; next++) {
        plait_ref op = contents_definition(contents, waiting.items[next]);
        const spirv_summary *summary = contents_summary(contents, op);
        if (op && !summary)
            VECTOR_PUSH(memory, &variables, waiting.items[next]);
        for (uint32_t i = 0; summary && i < summary->symbols.count; i++)
            if (!(*hash_map_at(memory, &seen, summary->symbols.items[i]))++)
                VECTOR_PUSH(memory, &waiting, summary->symbols.items[i]);
        for (uint32_t i = 0; summary && with_debug && i < summary->uses[USE_BY_DEBUG].count; i++) {
            plait_ref used = summary->uses[USE_BY_DEBUG].items[i],
                      definition = contents_definition(contents, used);
            if (definition && !contents_summary(contents, definition) &&
                !(*hash_map_at(memory, &seen, used))++)
                VECTOR_PUSH(memory, &waiting, used);
        }
    }
    return variables;
}
