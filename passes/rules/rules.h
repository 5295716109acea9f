/* Algebraic rules, by family, and what they share.
 *
 * A rule looks at one op whose operands are already simple. It returns what replaces the op (a value or a
 * constant entity), the op itself if it changed or erased it, or none. It may build ops and then give up;
 * they are taken back. A rule must make progress, and never undo another.
 *
 * When no rule fits, none is tried again until the op or the definition of an operand changes. A rule may
 * look further back only through what rules_see_through lists, and at uses only by has_one_use. */
#pragma once

#include "ir/meaning.h"
#include "passes/values.h"

typedef struct {
    plait_rewriter *rewriter; /* inserts before the op */
    plait_body *body;
    plait_module *module;
    arena *scratch;
    plait_ref op;
    plait_ref type;
    plait_meaning meaning;
    plait_ref a, b, c; /* the first operands */
} rule_site;

static inline rule_site rule_site_at(plait_rewriter *rewriter, plait_ref op, arena *scratch)
{
    plait_body *body = rewriter->body;
    const ir_node *node = node_at(body, op);
    const plait_ref *operands = op_operands(body, op);
    return (rule_site){rewriter,
                       body,
                       body->module,
                       scratch,
                       op,
                       node->type,
                       meaning_of(body, op),
                       .a = node->operand_count > 0 ? operands[0] : 0,
                       .b = node->operand_count > 1 ? operands[1] : 0,
                       .c = node->operand_count > 2 ? operands[2] : 0};
}

/* Folds the op or applies the first rule that fits. The result is a value of the op's type, or as above. */
plait_ref apply_rules(plait_rewriter *rewriter, plait_ref op, arena *scratch);

plait_ref simplify_integer(const rule_site *site);
plait_ref simplify_comparison(const rule_site *site);
plait_ref simplify_float(const rule_site *site);
plait_ref simplify_conversion(const rule_site *site);
plait_ref simplify_select(const rule_site *site);
plait_ref simplify_branch(const rule_site *site);
plait_ref simplify_composite(const rule_site *site);
plait_ref simplify_vector(const rule_site *site);
plait_ref simplify_memory(const rule_site *site);
plait_ref simplify_regions(const rule_site *site);

/* Looking. */

/* By meaning: whether a rule may follow an operand past such an op, to the definitions of its own. */
extern const bool rules_see_through[PLAIT_MEANING_COUNT];

/* The meaning of a value's op if a rule may look through it, otherwise none. */
static inline plait_meaning made_by(const rule_site *site, plait_ref value)
{
    uint16_t opaque = NODE_VOLATILE | NODE_MODIFIED | NODE_MARKED;
    return ref_is_local(value) && !(node_at(site->body, value)->flags & opaque)
               ? meaning_of(site->body, value)
               : PLAIT_MEANING_NONE;
}

static inline plait_ref operand_of(const rule_site *site, plait_ref value, uint32_t index)
{
    return op_operand(site->body, value, index);
}

static inline plait_ref type_of(const rule_site *site, plait_ref value)
{
    return value_type(site->body, value);
}

/* Of an integer value's lanes; 0 for any other value. */
static inline uint32_t width_of(const rule_site *site, plait_ref value)
{
    return type_integer_width(site->module, type_of(site, value));
}

/* Whether it is a constant with one number in every lane. */
static inline bool number_of(const rule_site *site, plait_ref value, uint64_t *bits)
{
    return value_uniform_bits(site->body, value, bits);
}

/* Whether it is this integer, cut to its width, in every lane. */
static inline bool is_integer(const rule_site *site, plait_ref value, int64_t integer)
{
    uint64_t bits;
    return number_of(site, value, &bits) && width_of(site, value) &&
           bits == ((uint64_t)integer & low_bits(width_of(site, value)));
}

/* Uses come and go unnoticed, so a rule that asks this will be tried again. */
static inline bool has_one_use(const rule_site *site, plait_ref value)
{
    node_at(site->body, site->op)->flags &= (uint16_t)~NODE_SETTLED;
    return value_has_one_use(site->body, value);
}

/* What the value is the bitwise or logical complement of; none if it is no complement. */
plait_ref complemented(const rule_site *site, plait_ref value);

/* The bits of an integer value that may be set, in any lane. */
uint64_t possible_bits(const rule_site *site, plait_ref value);

/* Whether two types are integers, or vectors of them, of one shape and width, and yet not the same. */
bool differ_only_in_sign(const rule_site *site, plait_ref a, plait_ref b);

/* Whether an op with this meaning takes and gives integers of either signedness alike. */
bool meaning_ignores_sign(plait_meaning meaning);

/* A rule for such ops: uses what an operand was cast from. */
plait_ref skip_sign_casts(const rule_site *site);

/* An INSERT's operands. */
static inline plait_ref inserted_value(const rule_site *site, plait_ref insert)
{
    return operand_of(site, insert, op_description(site->body, insert)->value);
}

static inline plait_ref insertion_base(const rule_site *site, plait_ref insert)
{
    return operand_of(site, insert, 1 - op_description(site->body, insert)->value);
}

enum {
    LANE_IS_SCALAR = -1
};

/* A lane of a vector, or a scalar itself. */
typedef struct {
    plait_ref value;
    int64_t index;
} vector_lane;

/* Moves to the operand that a lane of a CONSTRUCT, INSERT or SHUFFLE came from, if it is one of those. */
bool step_back_lane(const rule_site *site, vector_lane *lane);

/* Making. Each takes constant entities for values, and gives none if an operand is none. */

/* A new op, or the constant entity that it folds to. */
plait_ref make_op(const rule_site *site, plait_meaning meaning, plait_ref type, const plait_ref *operands,
                  uint32_t count);

/* These two have the type of the op at hand. */
static inline plait_ref make_unary(const rule_site *site, plait_meaning meaning, plait_ref a)
{
    return make_op(site, meaning, site->type, &a, 1);
}

static inline plait_ref make_binary(const rule_site *site, plait_meaning meaning, plait_ref a, plait_ref b)
{
    return make_op(site, meaning, site->type, (plait_ref[]){a, b}, 2);
}

static inline plait_ref make_number(const rule_site *site, uint64_t bits)
{
    return constant_uniform(site->module, site->type, bits);
}

plait_ref make_complement(const rule_site *site, plait_ref value);

/* Changes one operand of the op at hand, and returns the op. */
static inline plait_ref change_operand(const rule_site *site, uint32_t index, plait_ref value)
{
    rewriter_set_operand(site->rewriter, site->op, index, value);
    return site->op;
}
