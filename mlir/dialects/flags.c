/* Fast-math and overflow flags: attributes that plait keeps as text, but spells canonically and can read. */
#include "mlir/characters.h"
#include "mlir/dialects/constraints.h"
#include "support/arena_printf.h"

static const flag_set fast_math = {
    "#arith.fastmath",
    (const char *const[]){"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", NULL}, ",", "fast"};
static const flag_set llvm_fast_math = {
    "#llvm.fastmath",
    (const char *const[]){"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", NULL}, ", ", "fast"};
static const flag_set overflow = {"#arith.overflow", (const char *const[]){"nsw", "nuw", NULL}, ", ", NULL};

const attribute_kind fast_math_attribute = {"Floating point fast math flags", MLIR_DIALECT_ATTRIBUTE,
                                            .flags = &fast_math};
const attribute_kind llvm_fast_math_attribute = {"LLVM fastmath flags", MLIR_DIALECT_ATTRIBUTE,
                                                 .flags = &llvm_fast_math};
const attribute_kind overflow_attribute = {"Integer overflow arith flags", MLIR_DIALECT_ATTRIBUTE,
                                           .flags = &overflow};

static uint32_t every_flag(const flag_set *set)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; set->words[i]; i++)
        bits |= 1u << i;
    return bits;
}

static bool add_flag(const flag_set *set, text_span word, uint32_t *bits)
{
    uint32_t flag = set->all && text_is(word, set->all) ? every_flag(set) : 0;
    for (uint32_t i = 0; set->words[i]; i++)
        if (text_is(word, set->words[i]))
            flag = 1u << i;
    *bits |= flag;
    return flag || text_is(word, "none");
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

/* From `<a, b>`. */
static bool read_flags(const flag_set *set, const char *at, const char *end, uint32_t *bits)
{
    for (char expected = '<'; at < end && *at == expected; expected = ',') {
        const char *word = at = skip_space(at + 1, end);
        while (at < end && *at >= 'a' && *at <= 'z')
            at++;
        if (!add_flag(set, (text_span){word, (size_t)(at - word)}, bits))
            return false;
        at = skip_space(at, end);
        if (at + 1 == end && *at == '>')
            return true;
    }
    return false;
}

static const char *spell_flags(const flag_set *set, uint32_t bits, arena *scratch)
{
    if (!bits || (set->all && bits == every_flag(set)))
        return bits ? set->all : "none";
    const char *words = "";
    for (uint32_t i = 0; set->words[i]; i++)
        if (bits >> i & 1)
            words = arena_printf(scratch, "%s%s%s", words, *words ? set->separator : "", set->words[i]);
    return words;
}

const char *refine_flags(arena *scratch, entity_key *key)
{
    static const flag_set *const sets[] = {&fast_math, &overflow, &llvm_fast_math};
    text_span text = {key->data, key->data_size};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const flag_set *set = sets[i];
        if (!text_starts_with(text, set->prefix))
            continue;
        if (!read_flags(set, text.bytes + strlen(set->prefix), text.bytes + text.length, &key->extent))
            return arena_printf(
                scratch, "expected '%s<...>' to hold 'none' or some of: %s", set->prefix,
                spell_flags(&(flag_set){.words = set->words, .separator = ", "}, every_flag(set), scratch));
        key->data = arena_printf(scratch, "%s<%s>", set->prefix, spell_flags(set, key->extent, scratch));
        key->data_size = (uint32_t)strlen(key->data);
        key->flags = 0; /* never printed by way of an alias */
    }
    return NULL;
}

uint32_t rules_of_fast_math(const plait_module *module, plait_ref flags)
{
    static const struct {
        const char *word;
        uint32_t rule;
    } grants[] = {{"nnan", FLOAT_NO_NAN},
                  {"ninf", FLOAT_NO_INFINITY},
                  {"nsz", FLOAT_NO_SIGNED_ZERO},
                  {"reassoc", FLOAT_REASSOCIATE},
                  {"arcp", FLOAT_RECIPROCAL}};
    const flag_set *set =
        text_starts_with(mlir_text(module, flags), fast_math.prefix) ? &fast_math : &llvm_fast_math;
    uint32_t rules = 0;
    for (size_t i = 0; i < COUNT_OF(grants); i++) {
        uint32_t bit = 0;
        add_flag(set, text_of(grants[i].word), &bit);
        rules |= entity_at(module, flags)->extent & bit ? grants[i].rule : 0;
    }
    return rules;
}
