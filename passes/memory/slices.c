#include "passes/memory/slices.h"

#include "passes/local_accesses.h"

enum {
    /* Taking aggregates apart may make this many accesses, and as many more for each that there was. */
    FREE_LEAVES = 256,
    LEAVES_PER_SLICE = 8,
    /* A longer copy is better left as one than turned into a value. */
    LONGEST_COPY = 1024
};

/* Copies. */

static bool has_padding(layouts *sizes, plait_ref type)
{
    const plait_module *module = sizes->module;
    uint32_t count = type_element_count(module, type);
    bool is_struct = entity_kind_of(module, type) == TYPE_STRUCT;
    uint64_t filled = 0;
    for (uint32_t i = 0; i < (is_struct ? count : MIN(count, 1)); i++) {
        if (has_padding(sizes, type_element(module, type, i)))
            return true;
        filled += (uint64_t)layout_size(sizes, type_element(module, type, i)) * (is_struct ? 1 : count);
    }
    return count && filled != layout_size(sizes, type);
}

/* The outermost part of a `whole` that fills exactly these bytes; none if there is none. */
static plait_ref type_of_bytes(layouts *sizes, plait_ref whole, int32_t offset, uint32_t size)
{
    int32_t start = 0;
    while (start != offset || layout_size(sizes, whole) != size)
        if (offset < start || layout_size(sizes, whole) < size ||
            !layout_enter(sizes, &whole, layout_element_at(sizes, whole, (uint32_t)(offset - start)), &start))
            return 0;
    /* Bytes between members may matter to another member of a union. */
    return has_padding(sizes, whole) ? 0 : whole;
}

static address other_address(split_plan *plan, const slice *copy)
{
    const plait_body *body = plan->aliases.body;
    return alias_address(&plan->aliases,
                         copy->kind == SLICE_READ ? op_address(body, copy->op) : op_value(body, copy->op));
}

bool plan_other_end(split_plan *plan, const slice *copy, copy_end *end)
{
    const plait_body *body = plan->aliases.body;
    address other = other_address(plan, copy);
    end->constant =
        copy->kind == SLICE_WRITTEN ? known_contents(plan->state, &plan->aliases, other, copy->type) : 0;
    if (end->constant || other.root == plan->local)
        return end->constant != 0;
    if (layouts_are_abstract(&plan->aliases.layouts)) {
        *end = (copy_end){.root = copy->kind == SLICE_READ ? op_address(body, copy->op)
                                                           : op_value(body, copy->op)};
        return op_operand_count(body, copy->op) == 2 &&
               type_pointee(body->module, value_type(body, end->root)) == copy->type;
    }
    /* Only a declared object is sure to be aligned for its type. */
    end->root = other.root;
    return other.base == other.root &&
           (!ref_is_local(other.root) || meaning_of(body, other.root) == PLAIT_MEANING_LOCAL) &&
           find_part(&plan->aliases.layouts, type_pointee(body->module, value_type(body, other.root)),
                     other.offset, copy->type, &end->path);
}

static bool choose_copied_type(split_plan *plan, slice *copy)
{
    const plait_body *body = plan->aliases.body;
    layouts *sizes = &plan->aliases.layouts;
    copy_end end;
    if (copy->size > LONGEST_COPY)
        return false;
    if (!copy->type)
        copy->type = type_of_bytes(sizes, plan->type, copy->offset, copy->size);
    if (copy->type && plan_other_end(plan, copy, &end))
        return true;
    address other = other_address(plan, copy);
    copy->type = type_of_bytes(sizes, type_pointee(body->module, value_type(body, other.root)), other.offset,
                               copy->size);
    return copy->type && plan_other_end(plan, copy, &end);
}

/* Slices. */

static bool add_slice(split_plan *plan, slice added)
{
    if (added.type)
        added.size = layout_size(&plan->aliases.layouts, added.type);
    VECTOR_PUSH(plan->aliases.memory, &plan->slices, added);
    return added.size && added.offset >= 0;
}

static bool add_access(split_plan *plan, plait_ref op, slice_kind kind)
{
    bool is_copy = meaning_copies_memory(meaning_of(plan->aliases.body, op));
    memory_access access =
        (is_copy && kind == SLICE_READ ? alias_copy_source : alias_access)(&plan->aliases, op);
    slice added = {access.place.offset, access.size, access.type, kind, op, 0};
    plan->has_detours |= is_copy;
    return access.place.base == plan->local && access.size &&
           (!is_copy || choose_copied_type(plan, &added)) && add_slice(plan, added);
}

/* Where no pointer can be cast, one that starts in some part of the local stays in it. */
static bool add_kept_part(split_plan *plan, plait_ref pointer, plait_ref user, uint32_t operand)
{
    const plait_body *body = plan->aliases.body;
    slice kept = {.offset = alias_address(&plan->aliases, pointer).offset,
                  .type = type_pointee(body->module, value_type(body, pointer)),
                  .op = user,
                  .operand = operand};
    if (!layouts_are_abstract(&plan->aliases.layouts) || op_is_volatile(body, user))
        return false;
    if (operand != 0 || !op_derives_pointer(body, user))
        return add_slice(plan, kept);
    kept.kind = SLICE_INDEXED;
    int64_t index;
    for (kept.operand = 1; kept.operand < op_operand_count(body, user); kept.operand++)
        if (!value_integer(body, op_operand(body, user, kept.operand), &index) ||
            !layout_enter(&plan->aliases.layouts, &kept.type, index, &kept.offset))
            break;
    return meaning_of(body, user) == PLAIT_MEANING_ACCESS_CHAIN && add_slice(plan, kept);
}

static bool add_use(split_plan *plan, plait_ref pointer, plait_ref user, uint32_t operand)
{
    const plait_body *body = plan->aliases.body;
    pointer_use use = pointer_use_of(body, user, operand);
    if (use == POINTER_READ || use == POINTER_WRITTEN)
        return add_access(plan, user, use == POINTER_READ ? SLICE_READ : SLICE_WRITTEN);
    if (use == POINTER_DERIVED && alias_address(&plan->aliases, user).base == plan->local) {
        plan->has_detours |= meaning_of(body, user) != PLAIT_MEANING_ACCESS_CHAIN;
        return true;
    }
    if (use != POINTER_ENDED && use != POINTER_DESCRIBED)
        return add_kept_part(plan, pointer, user, operand);
    if (use == POINTER_ENDED ||
        (pointer == plan->local && meaning_of(body, user) == PLAIT_MEANING_DEBUG_DECLARE))
        VECTOR_PUSH(plan->aliases.memory, &plan->markers, user);
    plan->has_detours |= use == POINTER_ENDED;
    return true;
}

static bool collect_slices(split_plan *plan)
{
    plait_body *body = plan->aliases.body;
    uint32_t uses = alias_collect_pointers(&plan->aliases, plan->local, &plan->pointers);
    if (uses & 1u << POINTER_ESCAPES && !layouts_are_abstract(&plan->aliases.layouts))
        return false;
    if (op_value(body, plan->local) &&
        !add_slice(plan, (slice){.type = plan->type, .kind = SLICE_WRITTEN, .op = plan->local}))
        return false;
    for (uint32_t i = 0; i < plan->pointers.count; i++) {
        plait_ref pointer = plan->pointers.items[i];
        if (alias_address(&plan->aliases, pointer).base != plan->local)
            continue;
        FOR_EACH_USE(use, body, pointer)
            if (!add_use(plan, pointer, use_user(body, use), use_index(body, use)))
                return false;
    }
    return plan->slices.count != 0;
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* A slice comes before those inside it. */
static int compare_slices(const void *first, const void *second)
{
    const slice *a = first, *b = second;
    if (a->offset != b->offset || a->size != b->size)
        return a->offset != b->offset ? compare_numbers(a->offset, b->offset)
                                      : compare_numbers(b->size, a->size);
    if (a->kind != b->kind)
        return compare_numbers(a->kind, b->kind);
    return a->op != b->op ? compare_numbers(a->op, b->op) : compare_numbers(a->operand, b->operand);
}

static int compare_words(const void *first, const void *second)
{
    return compare_numbers(*(const uint32_t *)first, *(const uint32_t *)second);
}

/* Cuts and pieces. */

static bool is_divisible(const split_plan *plan, const slice *part)
{
    return part->kind >= SLICE_READ && type_is_aggregate(plan->aliases.body->module, part->type);
}

static void find_cuts(split_plan *plan)
{
    int32_t whole_end = 0;
    for (uint32_t i = 0; i < plan->slices.count; i++) {
        const slice *part = &plan->slices.items[i];
        int32_t end = part->offset + (int32_t)part->size;
        if (end <= whole_end)
            continue;
        VECTOR_PUSH(plan->aliases.memory, &plan->cuts, (uint32_t)part->offset);
        VECTOR_PUSH(plan->aliases.memory, &plan->cuts, (uint32_t)end);
        if (!is_divisible(plan, part))
            whole_end = end;
    }
    qsort(plan->cuts.items, plan->cuts.count, sizeof *plan->cuts.items, compare_words);
}

bool plan_cuts(split_plan *plan, int32_t offset, plait_ref type)
{
    if (!type_is_aggregate(plan->aliases.body->module, type))
        return false;
    uint32_t low = 0;
    for (uint32_t high = plan->cuts.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (plan->cuts.items[middle] <= (uint32_t)offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < plan->cuts.count &&
           plan->cuts.items[low] < (uint32_t)offset + layout_size(&plan->aliases.layouts, type);
}

static bool add_leaves(split_plan *plan, slice part)
{
    const plait_body *body = plan->aliases.body;
    if (!is_divisible(plan, &part) || !plan_cuts(plan, part.offset, part.type)) {
        VECTOR_PUSH(plan->aliases.memory, &plan->leaves, part);
        return plan->leaves.count <= FREE_LEAVES + (uint64_t)LEAVES_PER_SLICE * plan->slices.count;
    }
    if (node_at(body, part.op)->flags & NODE_MARKED ||
        !can_build(body, part.op, PLAIT_MEANING_CONSTRUCT, part.type))
        return false;
    for (uint32_t i = 0; i < type_element_count(body->module, part.type); i++) {
        slice element = part;
        if (!layout_enter(&plan->aliases.layouts, &element.type, i, &element.offset))
            return false;
        element.size = layout_size(&plan->aliases.layouts, element.type);
        if (!add_leaves(plan, element))
            return false;
    }
    return true;
}

static bool fits_in(split_plan *plan, const slice *leaf, const piece *holder)
{
    const plait_body *body = plan->aliases.body;
    part_path path;
    if (find_part(&plan->aliases.layouts, holder->type, leaf->offset - holder->offset, leaf->type, &path))
        return path.depth == 0 || can_build(body, plan->local, PLAIT_MEANING_ACCESS_CHAIN, leaf->type);
    return leaf->kind >= SLICE_READ && leaf->offset == holder->offset &&
           can_reinterpret(body, leaf->op, leaf->type, holder->type) &&
           can_reinterpret(body, leaf->op, holder->type, leaf->type);
}

static bool find_pieces(split_plan *plan)
{
    int32_t end = 0;
    for (uint32_t i = 0; i < plan->leaves.count; i++) {
        const slice *leaf = &plan->leaves.items[i];
        if (leaf->offset >= end) {
            end = leaf->offset + (int32_t)leaf->size;
            VECTOR_PUSH(plan->aliases.memory, &plan->pieces,
                        (piece){leaf->offset, leaf->size, leaf->type, 0});
            if (!can_build(plan->aliases.body, plan->local, PLAIT_MEANING_LOCAL, leaf->type))
                return false;
        } else if (!fits_in(plan, leaf, &VECTOR_LAST(&plan->pieces))) {
            return false;
        }
        plan->has_detours |=
            leaf->size == VECTOR_LAST(&plan->pieces).size && leaf->type != VECTOR_LAST(&plan->pieces).type;
    }
    return true;
}

piece *plan_piece_at(split_plan *plan, int32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = plan->pieces.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(plan->pieces.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return &plan->pieces.items[low];
}

/* Most locals are, and they cost no more than this. */
static bool is_only_accessed_whole(plait_body *body, plait_ref local, plait_ref type)
{
    FOR_EACH_USE(use, body, local) {
        plait_ref user = use_user(body, use);
        plait_meaning meaning = meaning_of(body, user);
        plait_ref accessed = meaning == PLAIT_MEANING_STORE ? op_value(body, user) : user;
        if (!op_has(body, user, PLAIT_TRAIT_DEBUG) &&
            ((meaning != PLAIT_MEANING_LOAD && meaning != PLAIT_MEANING_STORE) ||
             value_type(body, accessed) != type))
            return false;
    }
    return true;
}

bool plan_split(split_plan *plan, plait_ref local)
{
    plait_body *body = plan->aliases.body;
    const format_interface *format = body->module->format;
    plan->local = local;
    plan->type = format->local_type(body, local);
    plan->has_detours = false;
    plan->markers.count = plan->slices.count = plan->leaves.count = plan->cuts.count = plan->pieces.count = 0;
    if (op_is_volatile(body, local) || is_only_accessed_whole(body, local, plan->type) ||
        local_is_indexed_array(body, local, plan->type) ||
        (format->has_typed_memory && !layout_size(&plan->aliases.layouts, plan->type)) ||
        !collect_slices(plan))
        return false;
    qsort(plan->slices.items, plan->slices.count, sizeof(slice), compare_slices);
    find_cuts(plan);
    for (uint32_t i = 0; i < plan->slices.count; i++)
        if (!add_leaves(plan, plan->slices.items[i]))
            return false;
    if (plan->leaves.count != plan->slices.count)
        qsort(plan->leaves.items, plan->leaves.count, sizeof(slice), compare_slices);
    if (!find_pieces(plan))
        return false;
    if (plan->markers.count)
        qsort(plan->markers.items, plan->markers.count, sizeof(uint32_t), compare_words);
    piece *first = plan->pieces.items;
    if (plan->pieces.count > 1 || first->offset != 0 || first->type != plan->type)
        return true;
    first->local = local;
    return plan->has_detours;
}
