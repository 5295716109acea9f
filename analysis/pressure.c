#include "analysis/pressure.h"

#include "plait/rematerializer.h"

enum {
    LARGEST_VALUE = 1 << 20,
    DEEPEST_TYPE = 256 /* what is nested deeper takes one register */
};

static uint64_t scalar_bits(const entity *type)
{
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_ODD_FLOAT;
    return is_number && type->extent > 1 ? type->extent : 32;
}

static uint32_t type_registers(register_sizes *sizes, const plait_module *module, plait_ref ref,
                               uint32_t depth);

static uint64_t aggregate_registers(register_sizes *sizes, const plait_module *module, const entity *type,
                                    uint32_t depth)
{
    uint32_t known = hash_map_get(&sizes->by_type, entity_ref(type));
    if (known || depth == DEEPEST_TYPE)
        return known ? known - 1 : 1;
    uint64_t total = 0;
    if (type->kind == TYPE_ARRAY)
        total = (uint64_t)MAX(type->extent, 1) * type_registers(sizes, module, type->children[0], depth + 1);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->extent; i++)
        total += type_registers(sizes, module, type->children[i], depth + 1);
    total = MIN(total, LARGEST_VALUE);
    *hash_map_at(sizes->memory, &sizes->by_type, entity_ref(type)) = (uint32_t)total + 1;
    return total;
}

static uint32_t type_registers(register_sizes *sizes, const plait_module *module, plait_ref ref,
                               uint32_t depth)
{
    if (!ref_is_entity(ref))
        return 0;
    const entity *type = entity_at(module, ref);
    uint64_t bits = scalar_bits(type);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT)
        bits = 32 * aggregate_registers(sizes, module, type, depth);
    else if (type->kind == TYPE_VECTOR)
        bits = type->extent * scalar_bits(entity_at(module, type->children[0]));
    else if (type->kind == TYPE_POINTER && module->format->pointer_size)
        bits = MAX(8 * module->format->pointer_size(module), 32);
    else if (type->kind == TYPE_VOID)
        bits = 0;
    return (uint32_t)MIN((bits + 31) / 32, LARGEST_VALUE);
}

uint32_t value_registers(register_sizes *sizes, const plait_body *body, plait_ref value)
{
    if (meaning_of(body, value) == PLAIT_MEANING_LOCAL)
        return 0;
    plait_ref type = value_type(body, value);
    uint32_t slot = type % COUNT_OF(sizes->recent);
    if (sizes->recent[slot].type != type) {
        sizes->recent[slot].registers = type_registers(sizes, body->module, type, 0);
        sizes->recent[slot].type = type;
    }
    return sizes->recent[slot].registers;
}

register_pressure pressure_compute(const plait_body *body, const liveness *live, register_sizes *sizes,
                                   arena *memory)
{
    register_pressure pressure = {.at_point = ARENA_ZEROED(memory, int64_t, live->point_count + 1),
                                  .block_peaks = ARENA_ZEROED(memory, int64_t, body_block_limit(body)),
                                  .block_limit = body_block_limit(body),
                                  .peak_point = live->point_count ? 0 : NO_POINT};
    for (plait_ref value = 1; value < live->node_limit; value++) {
        live_range range = live->ranges[value];
        uint32_t registers = range.count ? value_registers(sizes, body, value) : 0;
        for (uint32_t i = 0; i < range.count; i++) {
            pressure.at_point[range.intervals[i].begin] += registers;
            pressure.at_point[range.intervals[i].end] -= registers;
        }
    }
    for (uint32_t point = 0; point < live->point_count; point++) {
        int64_t here = pressure.at_point[point];
        pressure.at_point[point + 1] += here;
        int64_t *block_peak = &pressure.block_peaks[live->segments[live->segment_at[point]].block];
        *block_peak = MAX(*block_peak, here);
        if (here > pressure.peak) {
            pressure.peak = here;
            pressure.peak_point = point;
        }
    }
    return pressure;
}

static const void *compute(plait_analysis_state *state)
{
    const liveness *live = plait_analysis_require(state, &liveness_analysis);
    register_sizes sizes = {.memory = analysis_scratch(state)};
    register_pressure *pressure = plait_analysis_allocate(state, sizeof *pressure);
    *pressure = pressure_compute(plait_analysis_anchor(state), live, &sizes, analysis_memory(state));
    return pressure;
}

const plait_analysis_info pressure_analysis = {.name = "register-pressure", .compute = compute};

uint64_t plait_peak_pressure(plait_pass_state *state, plait_block block)
{
    const register_pressure *pressure = plait_get_analysis(state, &pressure_analysis);
    if (block >= pressure->block_limit)
        return 0;
    return (uint64_t)(block ? pressure->block_peaks[block] : pressure->peak);
}
