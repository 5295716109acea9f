#include "passes/rematerialize/model.h"

static void refresh(pressure_model *self, uint32_t node)
{
    self->maxima[node] =
        self->added[node] + MAX(self->maxima[2 * (size_t)node], self->maxima[2 * (size_t)node + 1]);
}

pressure_model model_create(const plait_body *body, const liveness *live, const register_pressure *pressure,
                            int64_t goal, arena *memory)
{
    pressure_model self = {body,         memory,         live, range_finder_create(live, memory),
                           .goal = goal, .leaf_count = 2};
    self.points = (u32_vector){live->points, live->node_limit, live->node_limit};
    self.ranges.items = ARENA_ZEROED(memory, live_range, live->node_limit);
    self.ranges.count = self.ranges.capacity = live->node_limit;
    while (self.leaf_count < 2 * live->point_count)
        self.leaf_count *= 2;
    self.added = ARENA_ZEROED(memory, int32_t, 2 * (size_t)self.leaf_count);
    self.maxima = ARENA_ZEROED(memory, int32_t, 2 * (size_t)self.leaf_count);
    self.heat = ARENA_ARRAY(memory, uint64_t, live->point_count + 1);
    self.heat[0] = 0;
    for (uint32_t point = 0; point < live->point_count; point++) {
        int64_t here = pressure->at_point[point];
        self.heat[point + 1] = self.heat[point] + (uint64_t)MAX(here - goal, 0);
        self.maxima[self.leaf_count + 2 * point] = self.maxima[self.leaf_count + 2 * point + 1] =
            (int32_t)here;
    }
    for (uint32_t node = self.leaf_count; --node;)
        refresh(&self, node);
    return self;
}

/* Ranges. */

static live_interval *in_slots(live_range range, arena *memory)
{
    live_interval *intervals = ARENA_ARRAY(memory, live_interval, range.count);
    for (uint32_t i = 0; i < range.count; i++)
        intervals[i] = (live_interval){2 * range.intervals[i].begin, 2 * range.intervals[i].end};
    return intervals;
}

live_range model_range(pressure_model *self, plait_ref value)
{
    live_range *range = &self->ranges.items[value];
    if (!range->intervals && value < self->live->node_limit)
        *range =
            (live_range){in_slots(self->live->ranges[value], self->memory), self->live->ranges[value].count};
    return *range;
}

void model_set_range(pressure_model *self, plait_ref value, live_range range)
{
    self->ranges.items[value] = range;
}

bool is_live_before_copies(const pressure_model *self, plait_ref value, uint32_t point)
{
    if (self->ranges.items[value].intervals || value >= self->live->node_limit)
        return range_has(self->ranges.items[value], slot_before_copies(point));
    return range_has(self->live->ranges[value], point);
}

void model_place_copy(pressure_model *self, plait_ref op, uint32_t point)
{
    /* Numbers in between are those of copies that were rolled back. */
    while (self->points.count <= op) {
        VECTOR_PUSH(self->memory, &self->points, point);
        VECTOR_PUSH(self->memory, &self->ranges, (live_range){0});
    }
}

static live_start start_of(const pressure_model *self, plait_ref value)
{
    if (value < self->live->node_limit)
        return value_start(self->live, self->body, value);
    uint32_t point = self->points.items[value];
    return (live_start){self->live->segment_at[point], point};
}

live_range range_for_uses(pressure_model *self, plait_ref value, const uint32_t *uses, uint32_t count)
{
    live_range range = find_range(&self->finder, start_of(self, value), uses, count, self->memory);
    return (live_range){in_slots(range, self->memory), range.count};
}

live_range range_of_copy(pressure_model *self, const uint32_t *uses, uint32_t count)
{
    live_start start = {self->live->segment_at[uses[0]], uses[0]};
    live_range range = find_range(&self->finder, start, uses, count, self->memory);
    live_interval *intervals = in_slots(range, self->memory);
    for (uint32_t i = 0; i < range.count; i++)
        intervals[i].begin += intervals[i].begin == slot_before_copies(uses[0]);
    return (live_range){intervals, range.count};
}

live_range range_extension(pressure_model *self, plait_ref value, const uint32_t *copies, uint32_t count)
{
    live_range range = find_range(&self->finder, start_of(self, value), copies, count, self->memory);
    live_interval *intervals = in_slots(range, self->memory);
    for (uint32_t i = 0; i < range.count; i++)
        for (uint32_t k = 0; k < count; k++)
            intervals[i].end -= intervals[i].end == slot_before_copies(copies[k] + 1);
    self->finder.steps += model_range(self, value).count;
    return range_without((live_range){intervals, range.count}, model_range(self, value), self->memory);
}

live_range range_without(live_range range, live_range removed, arena *memory)
{
    live_interval *rest = ARENA_ARRAY(memory, live_interval, range.count + removed.count);
    uint32_t count = 0;
    for (uint32_t i = 0, k = 0; i < range.count; i++) {
        live_interval left = range.intervals[i];
        for (; k < removed.count && removed.intervals[k].begin < left.end; k++) {
            live_interval hole = removed.intervals[k];
            if (hole.begin > left.begin)
                rest[count++] = (live_interval){left.begin, hole.begin};
            left.begin = MAX(left.begin, hole.end);
            if (hole.end > left.end)
                break;
        }
        if (left.begin < left.end)
            rest[count++] = left;
    }
    return (live_range){rest, count};
}

live_range range_union(live_range a, live_range b, arena *memory)
{
    live_interval *both = ARENA_ARRAY(memory, live_interval, a.count + b.count);
    uint32_t count = 0;
    for (uint32_t i = 0, k = 0; i < a.count || k < b.count;) {
        bool takes_a = k == b.count || (i < a.count && a.intervals[i].begin < b.intervals[k].begin);
        live_interval next = takes_a ? a.intervals[i++] : b.intervals[k++];
        if (count && both[count - 1].end == next.begin)
            both[count - 1].end = next.end;
        else
            both[count++] = next;
    }
    return (live_range){both, count};
}

uint64_t range_heat(const pressure_model *self, live_range range)
{
    uint64_t heat = 0;
    for (uint32_t i = 0; i < range.count; i++)
        heat += heat_between(self, range.intervals[i].begin / 2, range.intervals[i].end / 2);
    return heat;
}

bool is_kept_while_hot(const pressure_model *self, plait_ref value)
{
    if (self->ranges.items[value].intervals || value >= self->live->node_limit)
        return range_heat(self, self->ranges.items[value]) != 0;
    live_range range = self->live->ranges[value];
    for (uint32_t i = 0; i < range.count; i++)
        if (heat_between(self, range.intervals[i].begin, range.intervals[i].end - (range.count == 1)))
            return true;
    return false;
}

/* The tree. */

static void add_to_node(pressure_model *self, uint32_t node, int64_t registers)
{
    self->added[node] += (int32_t)registers;
    self->maxima[node] += (int32_t)registers;
}

void model_add(pressure_model *self, live_range range, int64_t registers)
{
    for (uint32_t i = 0; i < range.count; i++) {
        uint32_t first = self->leaf_count + range.intervals[i].begin;
        uint32_t last = self->leaf_count + range.intervals[i].end - 1;
        for (uint32_t low = first, high = last + 1; low < high; low /= 2, high /= 2) {
            if (low % 2)
                add_to_node(self, low++, registers);
            if (high % 2)
                add_to_node(self, --high, registers);
        }
        for (first /= 2, last /= 2; first; first /= 2, last /= 2) {
            refresh(self, first);
            refresh(self, last);
        }
    }
}

static int64_t interval_peak(const pressure_model *self, live_interval interval)
{
    uint32_t low = self->leaf_count + interval.begin;
    uint32_t high = self->leaf_count + interval.end - 1;
    int64_t from_low = self->maxima[low];
    int64_t from_high = self->maxima[high];
    while (low > 1) {
        if (low / 2 != high / 2 && low % 2 == 0)
            from_low = MAX(from_low, self->maxima[low + 1]);
        if (low / 2 != high / 2 && high % 2 == 1)
            from_high = MAX(from_high, self->maxima[high - 1]);
        from_low += self->added[low /= 2];
        from_high += self->added[high /= 2];
    }
    return MAX(from_low, from_high);
}

int64_t model_peak(const pressure_model *self, live_range range)
{
    int64_t peak = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        int64_t here = interval_peak(self, range.intervals[i]);
        peak = MAX(peak, here);
    }
    return peak;
}
