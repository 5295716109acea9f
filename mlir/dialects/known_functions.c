/* What a function without a body does to memory, by its name in the C library or by its attributes. */
#include "mlir/dialects/memory.h"
#include "mlir/dialects/symbols.h"

typedef struct {
    const char *names; /* each between spaces */
    uint32_t effects;
} known_functions;

static const known_functions c_library[] = {
    {" malloc calloc aligned_alloc _Znwm _Znam ", PLAIT_EFFECT_ALLOCATE},
    {" free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm ", PLAIT_EFFECT_FREE},
    {" memcpy memmove memset realloc frexp frexpf modf modff sincos sincosf ",
     PLAIT_EFFECT_READ | PLAIT_EFFECT_WRITE},
    {" printf puts putchar strlen strcmp strncmp memcmp abort exit ", PLAIT_EFFECT_READ},
};

/* These may also end in f or l. */
static const char mathematics[] =
    " sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 "
    "log10 log1p pow sqrt cbrt hypot fabs fmin fmax fmod fma floor ceil trunc round rint erf "
    "erfc tgamma copysign ldexp ";

static bool is_listed(const char *names, text_span name)
{
    for (const char *word = names + 1; *word; word = strchr(word, ' ') + 1)
        if (text_equal((text_span){word, strcspn(word, " ")}, name))
            return true;
    return false;
}

/* From #llvm.memory_effects. Memory that only the callee can reach may carry a value to a later call. */
static uint32_t declared_effects(const plait_module *module, plait_ref effects)
{
    if (!mlir_text_has(module, effects, "other = none") ||
        !mlir_text_has(module, effects, "inaccessibleMem = none"))
        return PLAIT_EFFECT_UNKNOWN;
    if (mlir_text_has(module, effects, "argMem = none"))
        return 0;
    return mlir_text_has(module, effects, "argMem = read,") ? PLAIT_EFFECT_READ
                                                            : PLAIT_EFFECT_READ | PLAIT_EFFECT_WRITE;
}

uint32_t mlir_known_effects(const plait_body *body, plait_ref function)
{
    text_span name = mlir_symbol_definition(body, function).name;
    for (size_t i = 0; i < COUNT_OF(c_library); i++)
        if (is_listed(c_library[i].names, name))
            return c_library[i].effects;
    bool has_suffix =
        name.length && (name.bytes[name.length - 1] == 'f' || name.bytes[name.length - 1] == 'l');
    if (is_listed(mathematics, name) ||
        (has_suffix && is_listed(mathematics, (text_span){name.bytes, name.length - 1})))
        return 0;
    plait_ref effects = op_attribute(body, function, "memory_effects");
    return mlir_kind_of(body->module, effects) == MLIR_DIALECT_ATTRIBUTE
               ? declared_effects(body->module, effects)
               : PLAIT_EFFECT_UNKNOWN;
}
