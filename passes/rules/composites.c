/* Rules for taking composites apart and putting them together. What is particular to vectors is in vectors.c.
 */
#include "passes/rules/rules.h"

enum {
    MOST_DEPTH = 16,
    MOST_STEPS = 256, /* back along a chain of insertions */
    MOST_ELEMENTS = 64
};

/* A part of a value. The indices are literals, and fill the end of the array so that more can go in front. */
typedef struct {
    plait_ref whole;
    uint32_t first;
    plait_ref indices[MOST_DEPTH];
} value_part;

static uint32_t part_depth(const value_part *part)
{
    return MOST_DEPTH - part->first;
}

/* Takes in an EXTRACT, or with `from` 2 the place that an INSERT writes. */
static bool prepend_indices(const rule_site *site, value_part *part, plait_ref op, uint32_t from)
{
    uint32_t count = op_operand_count(site->body, op) - from;
    if (count > part->first)
        return false;
    part->first -= count;
    copy_bytes(part->indices + part->first, op_operands(site->body, op) + from, count * sizeof(plait_ref));
    return true;
}

/* How many leading indices the part shares with an insertion. */
static uint32_t shared_depth(const rule_site *site, const value_part *part, plait_ref insert)
{
    uint32_t depth = 0, limit = MIN(part_depth(part), op_operand_count(site->body, insert) - 2);
    while (depth < limit && part->indices[part->first + depth] == operand_of(site, insert, 2 + depth))
        depth++;
    return depth;
}

static bool step_through_insert(const rule_site *site, value_part *part)
{
    plait_ref insert = part->whole;
    uint32_t shared = shared_depth(site, part, insert);
    if (shared == op_operand_count(site->body, insert) - 2) {
        part->whole = inserted_value(site, insert);
        part->first += shared;
        return true;
    }
    if (shared < part_depth(part))
        part->whole = insertion_base(site, insert);
    return part->whole != insert;
}

/* Moves to an earlier value that has the same part. */
static bool step_back(const rule_site *site, value_part *part)
{
    plait_ref whole = part->whole;
    plait_meaning meaning = made_by(site, whole);
    int64_t index = literal_value(site->module, part->indices[part->first]);
    if (meaning == PLAIT_MEANING_INSERT)
        return step_through_insert(site, part);
    if (meaning == PLAIT_MEANING_EXTRACT) {
        if (!prepend_indices(site, part, whole, 1))
            return false;
        part->whole = operand_of(site, whole, 0);
        return true;
    }
    if (entity_kind_of(site->module, type_of(site, whole)) == TYPE_VECTOR) {
        vector_lane lane = {whole, index};
        if (!step_back_lane(site, &lane))
            return false;
        part->whole = lane.value;
        part->indices[part->first] = literal_make(site->module, lane.index);
        part->first += lane.index == LANE_IS_SCALAR;
        return true;
    }
    uint32_t count = type_element_count(site->module, type_of(site, whole));
    if (meaning != PLAIT_MEANING_CONSTRUCT || op_operand_count(site->body, whole) != count || index < 0 ||
        index >= count)
        return false;
    part->whole = operand_of(site, whole, (uint32_t)index);
    part->first++;
    return true;
}

static plait_ref make_part(const rule_site *site, const value_part *part)
{
    plait_ref operands[1 + MOST_DEPTH] = {part->whole};
    copy_bytes(operands + 1, part->indices + part->first, part_depth(part) * sizeof(plait_ref));
    if (value_is_undef(site->body, part->whole))
        return site->module->format->undef_constant(site->module, site->type);
    return part_depth(part) ? make_op(site, PLAIT_MEANING_EXTRACT, site->type, operands, 1 + part_depth(part))
                            : part->whole;
}

static plait_ref simplify_extract(const rule_site *site)
{
    value_part part = {site->a, .first = MOST_DEPTH};
    if (!prepend_indices(site, &part, site->op, 1))
        return 0;
    for (uint32_t steps = 0; steps < MOST_STEPS && part_depth(&part) && step_back(site, &part); steps++)
        continue;
    return part.whole != site->a || !part_depth(&part) || value_is_undef(site->body, site->a)
               ? make_part(site, &part)
               : 0;
}

/* Whether a value is an EXTRACT from `whole` with just these indices. */
static bool is_part_of(const rule_site *site, plait_ref value, plait_ref whole, const plait_ref *indices,
                       uint32_t depth)
{
    return made_by(site, value) == PLAIT_MEANING_EXTRACT && operand_of(site, value, 0) == whole &&
           op_operand_count(site->body, value) == 1 + depth &&
           (!depth || memcmp(op_operands(site->body, value) + 1, indices, depth * sizeof *indices) == 0);
}

/* Putting together all the elements of one part of a value gives that part. */
static plait_ref reassemble(const rule_site *site, const plait_ref *elements, uint32_t count)
{
    value_part part = {.first = MOST_DEPTH};
    if (made_by(site, elements[0]) != PLAIT_MEANING_EXTRACT ||
        !prepend_indices(site, &part, elements[0], 1) || !part_depth(&part))
        return 0;
    part.whole = operand_of(site, elements[0], 0);
    for (uint32_t i = 0; i < count; i++) {
        part.indices[MOST_DEPTH - 1] = literal_make(site->module, i);
        if (!is_part_of(site, elements[i], part.whole, part.indices + part.first, part_depth(&part)))
            return 0;
    }
    plait_ref type = type_of(site, part.whole);
    for (uint32_t i = MOST_DEPTH - 1; i-- > part.first;)
        part.indices[i + 1] = part.indices[i];
    for (uint32_t i = ++part.first; i < MOST_DEPTH; i++)
        type = type_element(site->module, type, literal_value(site->module, part.indices[i]));
    return type == site->type ? make_part(site, &part) : 0;
}

static plait_ref simplify_construct(const rule_site *site)
{
    uint32_t count = op_operand_count(site->body, site->op);
    return count && count == type_element_count(site->module, site->type)
               ? reassemble(site, op_operands(site->body, site->op), count)
               : 0;
}

/* Whether its one use is as the base of another insertion, which will speak for both. */
static bool insertion_continues(const rule_site *site, plait_ref insert)
{
    if (!has_one_use(site, insert))
        return false;
    plait_ref user = use_user(site->body, use_skip_debug(site->body, value_first_use(site->body, insert)));
    return made_by(site, user) == PLAIT_MEANING_INSERT && insertion_base(site, user) == insert;
}

/* A chain of insertions that leaves nothing of its base, or that starts from nothing, is a construction. */
static plait_ref construct_from_chain(const rule_site *site)
{
    plait_ref elements[MOST_ELEMENTS] = {0}, base = site->op;
    uint32_t count = type_element_count(site->module, site->type), missing = count, length = 0;
    if (count - 1 >= MOST_ELEMENTS)
        return 0;
    for (; missing && made_by(site, base) == PLAIT_MEANING_INSERT &&
           op_operand_count(site->body, base) == 3 && length < MOST_STEPS;
         length++) {
        int64_t index = literal_value(site->module, operand_of(site, base, 2));
        if (index < 0 || index >= count)
            return 0;
        missing -= !elements[index];
        elements[index] = elements[index] ? elements[index] : inserted_value(site, base);
        base = insertion_base(site, base);
    }
    bool is_built =
        made_by(site, base) == PLAIT_MEANING_CONSTRUCT && op_operand_count(site->body, base) == count;
    plait_ref constant = constant_of(site->body, base);
    if (missing && !(is_built && has_one_use(site, base)) && !(constant && length > missing))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (!elements[i])
            elements[i] = is_built ? operand_of(site, base, i) : constant_element(site->module, constant, i);
    return make_op(site, PLAIT_MEANING_CONSTRUCT, site->type, elements, count);
}

/* Skips an earlier insertion, seen by nothing else, that this one overwrites. */
static plait_ref skip_overwritten(const rule_site *site, const value_part *place)
{
    plait_ref later = site->op;
    for (uint32_t steps = 0; steps < MOST_ELEMENTS; steps++) {
        plait_ref earlier = insertion_base(site, later);
        if (made_by(site, earlier) != PLAIT_MEANING_INSERT)
            return 0;
        if (shared_depth(site, place, earlier) == part_depth(place)) {
            if (later != site->op)
                rewriter_forget_value(site->rewriter, later);
            rewriter_set_operand(site->rewriter, later, 1 - op_description(site->body, later)->value,
                                 insertion_base(site, earlier));
            return site->op;
        }
        if (!has_one_use(site, earlier))
            return 0;
        later = earlier;
    }
    return 0;
}

static plait_ref simplify_insert(const rule_site *site)
{
    plait_ref value = inserted_value(site, site->op), base = insertion_base(site, site->op), result;
    value_part place = {.first = MOST_DEPTH};
    if (!prepend_indices(site, &place, site->op, 2))
        return 0;
    if (!part_depth(&place))
        return value;
    if (is_part_of(site, value, base, place.indices + place.first, part_depth(&place)) ||
        (value_is_undef(site->body, value) && !site->module->format->has_poison))
        return base;
    if (!insertion_continues(site, site->op)) {
        bool is_vector = entity_kind_of(site->module, site->type) == TYPE_VECTOR;
        if ((result = is_vector ? simplify_vector(site) : construct_from_chain(site)))
            return result;
    }
    return skip_overwritten(site, &place);
}

static plait_ref simplify_dynamic(const rule_site *site)
{
    bool inserts = site->meaning == PLAIT_MEANING_INSERT_DYNAMIC;
    int64_t index;
    if (!value_integer(site->body, inserts ? site->c : site->b, &index) ||
        !type_element(site->module, type_of(site, site->a), index))
        return 0;
    plait_ref literal = literal_make(site->module, index);
    if (inserts)
        return make_op(site, PLAIT_MEANING_INSERT, site->type, (plait_ref[]){site->b, site->a, literal}, 3);
    return make_binary(site, PLAIT_MEANING_EXTRACT, site->a, literal);
}

plait_ref simplify_composite(const rule_site *site)
{
    plait_ref result;
    switch (site->meaning) {
    case PLAIT_MEANING_EXTRACT:
        return simplify_extract(site);
    case PLAIT_MEANING_INSERT:
        return simplify_insert(site);
    case PLAIT_MEANING_CONSTRUCT:
        result = simplify_construct(site);
        return result ? result : simplify_vector(site);
    case PLAIT_MEANING_SHUFFLE:
        return simplify_vector(site);
    default:
        return simplify_dynamic(site);
    }
}
