/* What the stages of reading a binary share. Each runs in parallel, and all join before the next starts:
 *
 *     frames.c        finds the functions, and cuts what lies outside them into segments
 *     index.c         notes where each global id is defined, and chains its names and decorations
 *     declarations.c  makes the entities, and the ops of global variables
 *     functions.c     makes and verifies the bodies
 *
 * A parallel stage only notes that it failed. The module is then read again on one thread, which reports the
 * same first fault every time. */
#pragma once

#include "spirv/decorations.h"
#include "spirv/descriptions.h"
#include "spirv/spirv.h"

/* A run of whole instructions outside the functions. */
typedef struct {
    uint32_t begin, end;
    uint32_t functions_before;

    /* Counted by the index, then turned into sums over the segments before this one. */
    uint32_t declarations;
    uint32_t variables;
    uint32_t variable_operands;

    bool has_declarations;
    uint32_t first_type; /* an offset, or 0 */
    uint32_t last_line;  /* the offset of the last OpLine or OpNoLine, or 0 */
    uint32_t line_before;
    u32_vector deferred; /* instructions that annotate ids in roundabout ways; on malloc */
} segment;

typedef struct {
    uint32_t begin, end; /* from OpFunction to after OpFunctionEnd */
    uint32_t line_before;
} function_range;

typedef struct {
    /* None; an entity, which a release here publishes; an immediate, the offset of a global definition not
     * yet decoded; or a node or, tagged as an edge, a block, plus the offset of its function. */
    _Atomic plait_ref value;
    /* The offset of one of the instructions that annotate it. Read only after a join. */
    _Atomic uint32_t annotations;
} id_entry;

enum {
    UNUSABLE_ID = 1, /* the value of an id that no instruction may use */
    FUNCTION_OPERANDS = 3
};

/* The words of an OpExtInst. */
enum {
    EXTENDED_SET = 3,
    EXTENDED_NUMBER,
    EXTENDED_ARGUMENTS
};

typedef enum {
    ROLE_DECLARATION,
    ROLE_VARIABLE,
    ROLE_ANNOTATION,
    ROLE_GROUP,
    ROLE_LINE,
    ROLE_CONTINUATION /* of the composite before it */
} instruction_role;

instruction_role role_outside_functions(uint32_t opcode);

/* Whether it may be nowhere else. */
bool belongs_outside_functions(const spirv_instruction *grammar);

typedef struct {
    const spirv_input *input;
    plait_module *module;
    const uint32_t *words;
    uint32_t word_count;
    uint32_t bound;

    VECTOR(segment) segments; /* all on malloc */
    VECTOR(function_range) functions;
    id_entry *ids;
    uint32_t *links;     /* by a third of an annotation's offset: the next of the same id */
    u32_vector expanded; /* decorations from groups, each after its link; offsets go on from the input's */
    uint64_t expansion_cost; /* the words of the groups' annotations, once for each target */

    uint32_t first_type;
    bool has_globals; /* the segments from there on are decoded */
    uint32_t variable_count;
    uint32_t function_operands; /* where the operands of the functions' ops start */

    /* These publish nothing. */
    _Atomic bool has_volatile;
    _Atomic uint32_t volatile_storage; /* by storage_bit: something volatile lives there */
    _Atomic bool has_blank_declarations;
    _Atomic int status; /* spirv_read_status */

    bool is_serial;
    plait_diagnostics *out; /* used only if serial */
} reader;

static inline bool reader_is_well(const reader *self)
{
    return atomic_load_explicit(&self->status, memory_order_relaxed) == SPIRV_READ_OK;
}

/* Both note a fault in an instruction and return false. The message follows the instruction's name. */
PRINTF_LIKE(3, 4) bool reader_fail(reader *self, const uint32_t *instruction, const char *format, ...);
PRINTF_LIKE(3, 4) bool reader_give_up(reader *self, const uint32_t *instruction, const char *format, ...);

/* Notes that something is missing at the end of the input, and returns false. */
bool reader_fail_at_end(reader *self, const char *message);

/* Runs a stage, whose context is the reader, and returns whether all is still well. */
bool reader_run(worker *thread, reader *self, parallel_range stage);

/* The stages. */
bool read_frames(worker *thread, reader *self);
bool read_index(worker *thread, reader *self);
bool read_declarations(worker *thread, reader *self);
bool read_functions(worker *thread, reader *self);

uint64_t segment_weight(void *context, size_t index);

static inline uint32_t offset_of(const reader *self, const uint32_t *instruction)
{
    return (uint32_t)(instruction - self->words);
}

/* None for an id out of bounds. */
static inline plait_ref id_value(const reader *self, uint32_t id)
{
    return LIKELY(id < self->bound) ? atomic_load_explicit(&self->ids[id].value, memory_order_acquire) : 0;
}

static inline uint32_t storage_bit(uint32_t storage_class)
{
    return 1U << MIN(storage_class, 31);
}

/* Operands (operands.c). */

/* NULL, after a fault, unless the grammar has the opcode and there is room for its type and result. */
const spirv_instruction *reader_grammar_fault(reader *self, const uint32_t *instruction);

static inline const spirv_instruction *reader_grammar(reader *self, const uint32_t *instruction)
{
    const spirv_instruction *grammar = spirv_core_instruction(instruction_opcode(instruction));
    bool fits = grammar && instruction_length(instruction) > spirv_result_words(grammar);
    return LIKELY(fits) ? grammar : reader_grammar_fault(self, instruction);
}

bool reader_definition_fault(reader *self, const uint32_t *instruction, uint32_t id);

static inline bool reader_define(reader *self, const uint32_t *instruction, uint32_t id, plait_ref value)
{
    plait_ref none = 0;
    return LIKELY(id - 1 < self->bound - 1 &&
                  atomic_compare_exchange_strong_explicit(&self->ids[id].value, &none, value,
                                                          memory_order_relaxed, memory_order_relaxed)) ||
           reader_definition_fault(self, instruction, id);
}

/* Says why an instruction cannot use an id. */
bool reader_use_fault(reader *self, const uint32_t *instruction, uint32_t id);

/* Turns an instruction's words from `first` on into operands, at most one for each word, except that ids stay
 * as they are and so look like local references. Returns how many, or UINT32_MAX after a fault. */
uint32_t classify_operands(reader *self, const uint32_t *instruction, const spirv_instruction *grammar,
                           uint32_t first, plait_ref *operands);

/* What an OpExtInst of a set is: its entry in the grammar, or else that of OpExtInst if the set is not
 * semantic. NULL after a fault. */
const spirv_instruction *extended_grammar(reader *self, const uint32_t *instruction, spirv_set set);

/* The entity for an OpLine, once its file is decoded. False after a fault; none for OpNoLine. */
bool read_line(reader *self, const uint32_t *instruction, plait_ref *line);

/* Root ops (root.c). Variables come first, then functions; threads fill in different ones. */

void reserve_root_ops(reader *self, uint32_t variable_operands);
void place_root_op(reader *self, plait_ref op, ir_use operands, const op_state *state);
