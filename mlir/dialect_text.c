/* Classifies dialects and their text. */
#include "mlir/dialect_text.h"

/* Sorted. */
static const char *const upstream_dialects[] = {
    "acc",       "affine",     "amdgpu",        "amx",     "arith",     "arm_neon", "arm_sme",
    "arm_sve",   "async",      "bufferization", "builtin", "cf",        "complex",  "dlti",
    "emitc",     "func",       "gpu",           "index",   "irdl",      "linalg",   "llvm",
    "math",      "memref",     "ml_program",    "mpi",     "nvgpu",     "nvvm",     "omp",
    "pdl",       "pdl_interp", "ptr",           "quant",   "rocdl",     "scf",      "shape",
    "shard",     "smt",        "sparse_tensor", "spirv",   "tensor",    "test",     "tosa",
    "transform", "ub",         "vector",        "wasmssa", "x86vector", "xegpu",    "xevm",
};

text_span dialect_of_name(text_span name)
{
    size_t length = 0;
    while (length < name.length && name.bytes[length] != '.' && name.bytes[length] != '<')
        length++;
    return (text_span){name.bytes, length};
}

static int compare_dialect(const void *key, const void *item)
{
    const text_span *dialect = key;
    const char *name = *(const char *const *)item;
    size_t length = strlen(name);
    int order = memcmp(dialect->bytes, name, MIN(dialect->length, length));
    return order ? order : (dialect->length > length) - (dialect->length < length);
}

bool dialect_is_upstream(text_span dialect)
{
    return bsearch(&dialect, upstream_dialects, COUNT_OF(upstream_dialects), sizeof *upstream_dialects,
                   compare_dialect) != NULL;
}

bool dialect_is_core(text_span dialect)
{
    static const char *const names[] = {"arith", "builtin", "cf", "func", "math", "memref", "scf"};
    return bsearch(&dialect, names, COUNT_OF(names), sizeof *names, compare_dialect) != NULL;
}

static uint32_t address_space(text_span pointer)
{
    uint32_t space = 0;
    for (size_t i = 0; i < pointer.length; i++)
        if (pointer.bytes[i] >= '0' && pointer.bytes[i] <= '9')
            space = space * 10 + (uint32_t)(pointer.bytes[i] - '0');
    return space;
}

entity_key dialect_text_key(text_span text)
{
    entity_key key = {.data = text.bytes, .data_size = (uint32_t)text.length};
    if (text.bytes[0] == '#') {
        /* mlir-opt prints some attributes of the dialects that it knows by way of aliases. Those that came
         * with one keep it. */
        text_span dialect = dialect_of_name((text_span){text.bytes + 1, text.length - 1});
        key.code = MLIR_DIALECT_ATTRIBUTE;
        key.flags = !text_is(dialect, "arith") && dialect_is_upstream(dialect) ? MLIR_HAS_ALIASES : 0;
        return key;
    }
    key.code = MLIR_DIALECT_TYPE;
    key.kind = TYPE_OTHER;
    if (text_is(text, "!llvm.ptr") || text_starts_with(text, "!llvm.ptr<")) {
        key.kind = TYPE_POINTER;
        key.extent = address_space(text);
    }
    return key;
}
