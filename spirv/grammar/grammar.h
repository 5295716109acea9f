/* The SPIR-V grammar as constant tables: instructions, operand kinds, enumerants and what each of them needs.
 *
 * generate.py makes the tables from the Khronos JSON files. They refer to each other by offset, so loading
 * them costs no relocation. Opcodes and enumerants have the names that Khronos's spirv.h gives them. */
#pragma once

#include "spirv/grammar/generated/enumerations.h"
#include "support/text.h"

enum {
    SPIRV_MAGIC = 0x07230203,
    SPIRV_HEADER_WORDS = 5,
    SPIRV_MAX_INSTRUCTION_WORDS = 0xFFFF,
    SPIRV_LATEST_MINOR_VERSION = 6,
    /* As a first version: in no version's core. As a last version: never removed. */
    SPIRV_NO_VERSION = 0xFF,
    /* Ends a list of capabilities or extensions. */
    SPIRV_LIST_END = 0xFFFF
};

/* Version 1.`minor`, as a binary's header holds it. */
static inline uint32_t spirv_version_word(uint32_t minor)
{
    return 1u << 16 | minor << 8;
}

/* What a module must have to use an instruction or enumerant. */
typedef struct {
    uint16_t capabilities; /* in spirv_lists: any one of these; for a capability, those that it implies */
    uint16_t extensions;   /* in spirv_lists: any one of these, unless the version is at least the first */
    uint8_t first_version; /* the minor number */
    uint8_t last_version;
} spirv_needs;

enum {
    SPIRV_HAS_TYPE = 1 << 0,
    SPIRV_HAS_RESULT = 1 << 1,
    SPIRV_DECLARES_TYPE = 1 << 2,
    SPIRV_DECLARES_CONSTANT = 1 << 3 /* specialization constants too */
};

/* A core or extended instruction. Its operands are the words after the result type and the result; for an
 * extended instruction, the words after the set and the number. */
typedef struct {
    uint32_t literal_mask; /* see spirv_is_simple */
    uint16_t simple_minimum;
    uint16_t simple_maximum;
    uint16_t opcode; /* for an extended instruction, its number in the set */
    uint8_t set;     /* spirv_set */
    uint8_t flags;
    uint16_t layout; /* in spirv_layouts */
    uint16_t needs;  /* in spirv_needs_table; 0 needs nothing */
    uint32_t name;   /* in spirv_strings */
} spirv_instruction;

typedef enum {
    SPIRV_ONCE,
    SPIRV_OPTIONAL,
    SPIRV_REPEATED
} spirv_quantifier;

/* One place in a layout. A layout ends with SPIRV_KIND_END. */
typedef struct {
    uint8_t kind; /* spirv_kind */
    uint8_t quantifier;
} spirv_slot;

typedef enum {
    SPIRV_OPERAND_END,
    SPIRV_OPERAND_ID,
    SPIRV_OPERAND_LITERAL,   /* one word: an integer, or a float if the kind is SPIRV_KIND_LITERAL_FLOAT */
    SPIRV_OPERAND_NUMBER,    /* as wide as a type says: the value of a constant, the label of a case */
    SPIRV_OPERAND_STRING,    /* NUL-terminated within its words */
    SPIRV_OPERAND_ENUMERANT, /* its parameters follow as operands of their own */
    SPIRV_OPERAND_MASK,      /* likewise, from the lowest bit up */
    SPIRV_OPERAND_OPCODE,    /* of OpSpecConstantOp; that instruction's operands follow */
    SPIRV_OPERAND_PAIR       /* only in layouts: a walk yields the two halves */
} spirv_operand_class;

typedef struct {
    uint32_t name;
    uint16_t
        first_enumerant; /* in spirv_enumerants, ordered by value; for a pair, the layout of its halves */
    uint16_t enumerant_count;
    uint8_t operand_class;
    bool has_parameters; /* some enumerant has */
} spirv_kind_info;

typedef struct {
    uint32_t value;
    uint32_t name;
    uint16_t layout; /* of its parameters; 0 for none */
    uint16_t needs;
} spirv_enumerant;

typedef struct {
    uint32_t name;       /* as imported; one that ends in a dot is followed by a version number */
    uint16_t first_slot; /* in spirv_opcode_slots */
    uint16_t opcode_limit;
} spirv_set_info;

/* A name or alias. Its scope is a spirv_kind, or SPIRV_KIND_COUNT plus a spirv_set, or for an extension
 * SPIRV_KIND_END. */
typedef struct {
    uint32_t name;
    uint16_t scope;
    uint16_t index;
} spirv_spelling;

extern const char spirv_strings[];
extern const uint16_t spirv_lists[];
extern const spirv_slot spirv_layouts[];
extern const spirv_needs spirv_needs_table[];
extern const spirv_instruction spirv_instructions[SPIRV_INSTRUCTION_COUNT];
extern const uint16_t spirv_opcode_slots[]; /* an instruction's index plus one, or 0 */
extern const spirv_kind_info spirv_kinds[SPIRV_KIND_COUNT];
extern const spirv_enumerant spirv_enumerants[];
extern const spirv_set_info spirv_sets[SPIRV_SET_COUNT];
extern const uint32_t spirv_extension_names[SPIRV_EXTENSION_COUNT];
extern const spirv_spelling spirv_spellings[];
extern const uint16_t spirv_spelling_slots[SPIRV_SPELLING_SLOTS]; /* a spelling's index plus one, or 0 */

/* Instructions. Every look-up gives NULL for what the grammar does not have. */

static inline const spirv_instruction *spirv_instruction_in_slot(uint32_t slot)
{
    uint32_t entry = spirv_opcode_slots[slot];
    return entry ? &spirv_instructions[entry - 1] : NULL;
}

static inline const spirv_instruction *spirv_core_instruction(uint32_t opcode)
{
    return opcode < SPIRV_OPCODE_LIMIT ? spirv_instruction_in_slot(opcode) : NULL;
}

static inline const spirv_instruction *spirv_extended_instruction(spirv_set set, uint32_t number)
{
    const spirv_set_info *info = &spirv_sets[set];
    return number < info->opcode_limit ? spirv_instruction_in_slot(info->first_slot + number) : NULL;
}

/* "OpIAdd", "Sqrt". */
static inline const char *spirv_instruction_name(const spirv_instruction *instruction)
{
    return spirv_strings + instruction->name;
}

/* By its name or an alias. */
const spirv_instruction *spirv_instruction_named(spirv_set set, text_span name);

/* How many of the result type and the result it has. */
static inline uint32_t spirv_result_words(const spirv_instruction *instruction)
{
    return (instruction->flags & SPIRV_HAS_TYPE) + (instruction->flags >> 1 & 1u);
}

/* The set that an OpExtInstImport names. Failing that, SPIRV_SET_UNKNOWN_NON_SEMANTIC or SPIRV_SET_UNKNOWN,
 * which have no instructions. */
spirv_set spirv_set_named(text_span name);

/* Such a set's operands are all ids, even those of an instruction that the grammar does not have. */
static inline bool spirv_set_is_non_semantic(spirv_set set)
{
    return set >= SPIRV_SET_UNKNOWN_NON_SEMANTIC;
}

/* Enumerants. For a mask, `value` is one bit or zero. */

const spirv_enumerant *spirv_enumerant_of(spirv_kind kind, uint32_t value);
const spirv_enumerant *spirv_enumerant_named(spirv_kind kind, text_span name);

static inline const char *spirv_enumerant_name(const spirv_enumerant *enumerant)
{
    return spirv_strings + enumerant->name;
}

static inline const char *spirv_kind_name(spirv_kind kind)
{
    return spirv_strings + spirv_kinds[kind].name;
}

/* Lists hold capabilities and extensions as dense indices, below SPIRV_CAPABILITY_COUNT and
 * SPIRV_EXTENSION_COUNT. */

static inline const spirv_enumerant *spirv_capability_at(uint32_t index)
{
    return &spirv_enumerants[spirv_kinds[SPIRV_KIND_CAPABILITY].first_enumerant + index];
}

/* Both give SPIRV_LIST_END for one that the grammar does not have. */
uint32_t spirv_capability_index(uint32_t capability);
uint32_t spirv_extension_index(text_span name);

static inline const char *spirv_extension_name(uint32_t index)
{
    return spirv_strings + spirv_extension_names[index];
}
