/* How SPIR-V's instructions outside functions are entities, and how operands are references.
 *
 * Operands, of ops and of entities alike, are the instruction's own after its type and result:
 *
 *     an id              a local value, an edge, or the entity that it names
 *     a literal word     literal_make of the word taken as signed; enumerants and masks too
 *     a case label       one literal, sign-extended from the selector's width
 *     a literal string   one SPIRV_ENTITY_TEXT
 *
 * An entity's `code` is its opcode and its children are its operands, except where ir/entity.h wants them
 * otherwise (pointers, function types, scalar constants); spirv_entity and spirv_form_of hide that. So an
 * OpEntryPoint has the children model, function, name and interface, and a global OpExtInst (a record) has
 * import, number and arguments.
 *
 * The reader makes these nominal: structs, arrays, forward-declared pointers, OpSpecConstant with its True
 * and False, records, symbols, and whatever else has a result and is no type, constant, string or import. */
#pragma once

#include "ir/entity.h"
#include "spirv/grammar/grammar.h"

/* Codes that are no opcode. */
enum {
    SPIRV_ENTITY_TEXT = 0xFF00, /* data: the text */
    SPIRV_ENTITY_NAMES,         /* data: OpName and OpMemberName instructions */
    SPIRV_ENTITY_DECORATIONS,   /* spirv/decorations.h */
    SPIRV_ENTITY_LOCATION,      /* spirv/locations.h */
    SPIRV_ENTITY_LOOP_CONTROL   /* a block's `control` where a literal will not do. children: mask, parameters
                                 */
};

/* Inherited by whatever is made from the entity. */
enum {
    SPIRV_ENTITY_VOLATILE = ENTITY_FIRST_FORMAT_FLAG, /* Volatile or Coherent decorates it or a part of it */
    SPIRV_ENTITY_OPAQUE = ENTITY_FIRST_FORMAT_FLAG << 1, /* an image, a ray query or another opaque type */
    SPIRV_ENTITY_NARROW = ENTITY_FIRST_FORMAT_FLAG << 2, /* a number of fewer than 32 bits */
    SPIRV_ENTITY_POINTER = ENTITY_FIRST_FORMAT_FLAG << 3
};

/* An instruction without its result. */
typedef struct {
    uint32_t opcode;
    plait_ref type;
    plait_ref decorations;
    const plait_ref *operands;
    uint32_t count;
    bool is_distinct; /* nominal */
} spirv_form;

/* The operands must fit the grammar. Not for symbols. */
plait_ref spirv_entity(plait_module *module, const spirv_form *form);

/* The reverse. Operands that are not the entity's own children go in `memory`. */
spirv_form spirv_form_of(plait_module *module, const entity *source, arena *memory);

/* A new symbol for OpFunction, OpVariable or OpUntypedVariableKHR, which is its `code`. Its type is the
 * function type or the pointer type. It keeps a variable's decorations, and in `extent` the name key, for
 * code that has only the symbol at hand; those on the defining op are the ones written. */
plait_ref spirv_symbol(plait_module *module, uint32_t opcode, plait_ref type, plait_ref decorations,
                       uint32_t name);

static inline plait_ref spirv_word(plait_module *module, uint32_t word)
{
    return literal_make(module, (int32_t)word);
}

static inline uint32_t spirv_word_of(const plait_module *module, plait_ref literal)
{
    return (uint32_t)literal_value(module, literal);
}

plait_ref spirv_text(plait_module *module, text_span text);

/* The text of a SPIRV_ENTITY_TEXT, or of the first operand of an OpString, OpExtension or OpExtInstImport. */
text_span spirv_text_of(const plait_module *module, plait_ref ref);

/* OpNop for what is not an entity. */
static inline uint32_t spirv_entity_code(const plait_module *module, plait_ref ref)
{
    return ref_is_entity(ref) ? entity_at(module, ref)->code : SpvOpNop;
}

/* A pointer type's `extent` is its storage class. */
plait_ref spirv_pointer_type(plait_module *module, uint32_t storage_class, plait_ref pointee);
plait_ref spirv_integer_type(plait_module *module, uint32_t width, bool is_signed);
plait_ref spirv_vector_type(plait_module *module, plait_ref lane_type, uint32_t lanes);

/* An array type's `extent`, given its length operand. */
uint32_t spirv_array_length(const plait_module *module, plait_ref length);

/* A type with no operands, such as OpTypeBool and OpTypeVoid. */
plait_ref spirv_plain_type(plait_module *module, uint32_t opcode);

/* OpConstant, OpConstantTrue or OpConstantFalse. The type is a number of up to 64 bits or a boolean. */
plait_ref spirv_scalar(plait_module *module, plait_ref type, uint64_t bits);

static inline bool spirv_type_is_signed(const entity *type)
{
    return type->code == SpvOpTypeInt && type->children[1] != ref_make(REF_IMMEDIATE, 0);
}

/* What an array, or an array of arrays, holds; any other type itself. */
static inline plait_ref spirv_array_base(const plait_module *module, plait_ref type)
{
    while (entity_kind_of(module, type) == TYPE_ARRAY)
        type = entity_at(module, type)->children[0];
    return type;
}

/* Images, samplers and sampled images. */
static inline bool spirv_type_is_handle(const entity *type)
{
    return type->code >= SpvOpTypeImage && type->code <= SpvOpTypeSampledImage;
}

/* Where the interface starts among an entry point's children. The function and the name come right before. */
static inline uint32_t spirv_first_interface_variable(const entity *entry_point)
{
    return entry_point->code == SpvOpEntryPoint ? 3 : 4;
}

static inline plait_ref spirv_entry_function(const entity *entry_point)
{
    return entry_point->children[spirv_first_interface_variable(entry_point) - 2];
}

/* The opcode that carries on a long composite, or OpNop. The entity has the operands of all its instructions.
 */
static inline uint32_t spirv_continuation_of(uint32_t opcode)
{
    if (opcode == SpvOpTypeStruct)
        return SpvOpTypeStructContinuedINTEL;
    if (opcode == SpvOpConstantComposite)
        return SpvOpConstantCompositeContinuedINTEL;
    return opcode == SpvOpSpecConstantComposite ? SpvOpSpecConstantCompositeContinuedINTEL : SpvOpNop;
}

/* Records. An import's `extent` is its spirv_set; a record's is this. */

static inline uint32_t spirv_record_extent(spirv_set set, uint32_t number)
{
    return (uint32_t)set << 16 | MIN(number, 0xFFFF);
}

static inline spirv_set spirv_record_set(const entity *record)
{
    return (spirv_set)(record->extent >> 16);
}

static inline uint32_t spirv_record_number(const entity *record)
{
    return record->extent & 0xFFFF;
}

/* The three sets number the instructions that they share alike. */
static inline bool spirv_set_is_debug_info(spirv_set set)
{
    return set == SPIRV_SET_SHADER_DEBUG_INFO || set == SPIRV_SET_OPENCL_DEBUG_INFO ||
           set == SPIRV_SET_LEGACY_DEBUG_INFO;
}

static inline bool spirv_is_debug_record(const entity *candidate)
{
    return candidate->code == SpvOpExtInst && spirv_set_is_debug_info(spirv_record_set(candidate));
}

/* An interned record of type void with up to 8 arguments. */
plait_ref spirv_record(plait_module *module, plait_ref import, uint32_t number, const plait_ref *arguments,
                       uint32_t count);
