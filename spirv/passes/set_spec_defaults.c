/* Sets the defaults of specialization constants from text. A value is read once its constant's type is known.
 */
#include "spirv/entities.h"
#include "spirv/passes/passes.h"
#include "spirv/passes/specialize.h"
#include "spirv/text/numbers.h"
#include "support/hash_map.h"
#include "support/vector.h"

#define WHITE_SPACE " \t\r\n"

typedef struct {
    plait_pass_state *state;
    VECTOR(text_span) texts;
    hash_map by_id; /* from one more than a SpecId to one more than its place in `texts` */
    bool failed;
} default_values;

static bool add_pair(default_values *self, text_span pair, arena *memory)
{
    const char *colon = memchr(pair.bytes, ':', pair.length), *end = pair.bytes + pair.length;
    uint64_t id;
    if (!colon || colon + 1 == end ||
        number_parse((text_span){pair.bytes, (size_t)(colon - pair.bytes)}, NUMBER_FORMAT_WORD, &id) !=
            NUMBER_OK) {
        plait_report(self->state, PLAIT_ERROR, 0, "'%.*s' is not of the form ID:VALUE", TEXT_ARGUMENTS(pair));
        return false;
    }
    uint32_t *place = hash_map_at(memory, &self->by_id, id + 1);
    if (*place) {
        plait_report(self->state, PLAIT_ERROR, 0, "specialization constant %u is given twice", (uint32_t)id);
        return false;
    }
    VECTOR_PUSH(memory, &self->texts, (text_span){colon + 1, (size_t)(end - colon - 1)});
    *place = self->texts.count;
    return true;
}

static bool read_pairs(default_values *self, arena *memory)
{
    for (const char *text = plait_option_string(self->state, 0); *(text += strspn(text, WHITE_SPACE));) {
        text_span pair = {text, strcspn(text, WHITE_SPACE)};
        if (!add_pair(self, pair, memory))
            return false;
        text += pair.length;
    }
    return true;
}

static bool parse_value(const plait_module *module, const entity *type, text_span text, uint64_t *bits)
{
    if (type->code == SpvOpTypeBool) {
        *bits = text_is(text, "true") || text_is(text, "1");
        return *bits || text_is(text, "false") || text_is(text, "0");
    }
    uint32_t words[2] = {0}, count = MIN(type->child_count, 2);
    for (uint32_t i = 0; i < count; i++)
        words[i] = spirv_word_of(module, type->children[i]);
    number_format format = number_format_of_type(type->code, words, count);
    return format.kind != NUMBER_NONE && number_parse(text, format, bits) == NUMBER_OK;
}

static const char *kind_of_value(const entity *type)
{
    if (type->code == SpvOpTypeInt)
        return spirv_type_is_signed(type) ? "signed integer" : "unsigned integer";
    return type->code == SpvOpTypeBool ? "boolean" : "float";
}

static bool value_of(void *context, uint32_t id, const entity *type, uint64_t *bits)
{
    default_values *self = context;
    uint32_t place = hash_map_get(&self->by_id, (uint64_t)id + 1);
    if (!place)
        return false;
    text_span text = self->texts.items[place - 1];
    if (parse_value(plait_pass_anchor(self->state)->module, type, text, bits))
        return true;
    plait_report(self->state, PLAIT_ERROR, 0,
                 "specialization constant %u is a %u-bit %s, and cannot be '%.*s'", id, type->extent,
                 kind_of_value(type), TEXT_ARGUMENTS(text));
    self->failed = true;
    return false;
}

static bool initialize(plait_pass_state *state, void **shared)
{
    (void)shared;
    arena memory = {0};
    bool is_valid = read_pairs(&(default_values){.state = state}, &memory);
    arena_free(&memory);
    return is_valid;
}

static plait_pass_result run(plait_pass_state *state)
{
    default_values values = {.state = state};
    read_pairs(&values, pass_scratch(state));
    spirv_specialization request = {.value_of = value_of, .context = &values};
    spirv_specialize(pass_worker(state), state, plait_pass_anchor(state)->module, &request);
    return values.failed ? PLAIT_FAILED : pass_outcome(state);
}

static const plait_option_info options[] = {
    {"values", PLAIT_OPTION_STRING, "",
     "ID:VALUE pairs, separated by spaces; an id that the module lacks is passed over"},
};

const plait_pass_info spirv_set_spec_defaults_pass = {
    .name = "spirv-set-spec-defaults",
    .summary = "Set the default values of specialization constants",
    .anchor = "spirv.module",
    .options = options,
    .option_count = COUNT_OF(options),
    .initialize = initialize,
    .run = run,
};
