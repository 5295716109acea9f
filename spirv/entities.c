/* Converts between instructions and the entities that passes understand. */
#include "spirv/entities.h"

#include "ir/query.h"

enum {
    FEW_OPERANDS = 32,
    MOST_RECORD_ARGUMENTS = 8
};

static plait_ref finish(plait_module *module, const spirv_form *form, const entity_key *key)
{
    return form->is_distinct ? entity_ref(entity_create_nominal(module, key)) : entity_intern(module, key);
}

static bool is_number_width(uint32_t width)
{
    return width == 8 || width == 16 || width == 32 || width == 64;
}

static void describe_number_type(const plait_module *module, const spirv_form *form, entity_key *key)
{
    key->extent = spirv_word_of(module, form->operands[0]);
    key->flags = key->extent < 32 ? SPIRV_ENTITY_NARROW : 0;
    if (!is_number_width(key->extent))
        key->kind = TYPE_OTHER;
    else if (form->opcode == SpvOpTypeInt)
        key->kind = TYPE_INTEGER;
    else
        key->kind = form->count == 1 && key->extent > 8 ? TYPE_FLOAT : TYPE_ODD_FLOAT;
}

static bool is_scalar_kind(entity_kind kind)
{
    return kind == TYPE_INTEGER || kind == TYPE_FLOAT || kind == TYPE_ODD_FLOAT;
}

uint32_t spirv_array_length(const plait_module *module, plait_ref length)
{
    if (entity_kind_of(module, length) != CONSTANT_SCALAR)
        return 0;
    uint64_t bits = entity_bits(entity_at(module, length));
    return bits <= UINT32_MAX ? (uint32_t)bits : 0;
}

static void describe_type(const plait_module *module, const spirv_form *form, entity_key *key)
{
    switch (form->opcode) {
    case SpvOpTypeVoid:
        key->kind = TYPE_VOID;
        break;
    case SpvOpTypeBool:
        key->kind = TYPE_INTEGER;
        key->extent = 1;
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        describe_number_type(module, form, key);
        break;
    case SpvOpTypeVector:
        key->extent = spirv_word_of(module, form->operands[1]);
        key->kind = key->extent && is_scalar_kind(entity_kind_of(module, form->operands[0])) ? TYPE_VECTOR
                                                                                             : TYPE_OTHER;
        break;
    case SpvOpTypeMatrix:
        key->kind = TYPE_ARRAY;
        key->extent = spirv_word_of(module, form->operands[1]);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        key->kind = TYPE_ARRAY;
        key->extent = form->count > 1 ? spirv_array_length(module, form->operands[1]) : 0;
        break;
    case SpvOpTypeStruct:
        key->kind = TYPE_STRUCT;
        key->extent = form->count;
        break;
    case SpvOpTypeUntypedPointerKHR:
        key->kind = TYPE_POINTER;
        key->flags = SPIRV_ENTITY_POINTER;
        key->extent = spirv_word_of(module, form->operands[0]);
        break;
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
    case SpvOpTypeVectorIdEXT:
    case SpvOpTypeTensorLayoutNV:
    case SpvOpTypeTensorViewNV:
        key->kind = TYPE_OTHER;
        break;
    default:
        key->kind = TYPE_OTHER;
        key->flags = SPIRV_ENTITY_OPAQUE;
    }
}

/* The first operand of a pointer or function type is its last child. */
static plait_ref rotated_type(plait_module *module, const spirv_form *form, entity_key *key)
{
    plait_ref few[FEW_OPERANDS];
    plait_ref *children = form->count <= FEW_OPERANDS ? few : memory_allocate(form->count * sizeof *few);
    copy_bytes(children, form->operands + 1, (form->count - 1) * sizeof *few);
    children[form->count - 1] = form->operands[0];
    bool is_pointer = form->opcode == SpvOpTypePointer;
    entity_key rotated = *key;
    rotated.kind = is_pointer ? TYPE_POINTER : TYPE_FUNCTION;
    rotated.extent = is_pointer ? spirv_word_of(module, form->operands[0]) : form->count - 1;
    rotated.flags = is_pointer ? SPIRV_ENTITY_POINTER : 0;
    rotated.children = children;
    plait_ref type = finish(module, form, &rotated);
    if (children != few)
        free(children);
    return type;
}

static plait_ref scalar_with_bits(plait_module *module, const spirv_form *form, uint64_t bits)
{
    entity_key key = {.kind = CONSTANT_SCALAR,
                      .code = (uint16_t)form->opcode,
                      .type = form->type,
                      .decorations = form->decorations,
                      .data = &bits,
                      .data_size = sizeof bits};
    return finish(module, form, &key);
}

/* False for a constant whose type is too wide, or does not fit its words. */
static bool bits_of_constant(const plait_module *module, const spirv_form *form, uint64_t *bits)
{
    const entity *type = entity_at(module, form->type);
    if (form->opcode != SpvOpConstant) {
        *bits = form->opcode == SpvOpConstantTrue;
        return type->code == SpvOpTypeBool;
    }
    if (!is_scalar_kind((entity_kind)type->kind) || type->extent == 1 ||
        form->count != (type->extent + 31) / 32)
        return false;
    *bits = spirv_word_of(module, form->operands[0]) & low_bits(type->extent);
    if (form->count == 2)
        *bits |= (uint64_t)spirv_word_of(module, form->operands[1]) << 32;
    return true;
}

static entity_kind constant_kind(uint32_t opcode)
{
    if (opcode == SpvOpConstantComposite)
        return CONSTANT_COMPOSITE;
    if (opcode == SpvOpConstantCompositeReplicateEXT)
        return CONSTANT_SPLAT;
    return opcode == SpvOpConstantNull ? CONSTANT_ZERO : CONSTANT_OTHER;
}

plait_ref spirv_entity(plait_module *module, const spirv_form *form)
{
    entity_key key = {.code = (uint16_t)form->opcode,
                      .type = form->type,
                      .decorations = form->decorations,
                      .children = form->operands,
                      .child_count = form->count};
    uint32_t opcode = form->opcode, flags = spirv_core_instruction(opcode)->flags;
    uint64_t bits;
    if (opcode == SpvOpTypePointer || opcode == SpvOpTypeFunction)
        return rotated_type(module, form, &key);
    if (opcode >= SpvOpConstantTrue && opcode <= SpvOpConstant && bits_of_constant(module, form, &bits))
        return scalar_with_bits(module, form, bits);

    if (flags & SPIRV_DECLARES_TYPE && flags & SPIRV_HAS_RESULT)
        describe_type(module, form, &key);
    else if (flags & SPIRV_DECLARES_CONSTANT && flags & SPIRV_HAS_TYPE)
        key.kind = constant_kind(opcode);
    else if (opcode == SpvOpUndef)
        key.kind = CONSTANT_UNDEF;
    else if (opcode == SpvOpExtInstImport)
        key.extent = spirv_set_named(spirv_text_of(module, form->operands[0]));
    else if (opcode == SpvOpExtInst)
        key.extent = spirv_record_extent((spirv_set)entity_at(module, form->operands[0])->extent,
                                         spirv_word_of(module, form->operands[1]));
    return finish(module, form, &key);
}

static void unpack_scalar(plait_module *module, const entity *constant, spirv_form *form, arena *memory)
{
    const entity *type = entity_at(module, constant->type);
    uint64_t bits = entity_bits(constant);
    if (spirv_type_is_signed(type))
        bits = (uint64_t)sign_extend(bits, type->extent);
    plait_ref *words = ARENA_ARRAY(memory, plait_ref, 2);
    form->operands = words;
    form->count = (type->extent + 31) / 32;
    for (uint32_t i = 0; i < form->count; i++)
        words[i] = spirv_word(module, (uint32_t)(bits >> 32 * i));
}

spirv_form spirv_form_of(plait_module *module, const entity *source, arena *memory)
{
    spirv_form form = {.opcode = source->code,
                       .type = source->type,
                       .decorations = source->decorations,
                       .operands = source->children,
                       .count = source->child_count,
                       .is_distinct = source->flags & ENTITY_NOMINAL};
    if (source->code == SpvOpTypePointer || source->code == SpvOpTypeFunction) {
        plait_ref *operands = ARENA_ARRAY(memory, plait_ref, form.count);
        operands[0] = source->children[form.count - 1];
        copy_bytes(operands + 1, source->children, (form.count - 1) * sizeof *operands);
        form.operands = operands;
    } else if (source->code == SpvOpConstant && source->kind == CONSTANT_SCALAR) {
        unpack_scalar(module, source, &form, memory);
    }
    return form;
}

plait_ref spirv_symbol(plait_module *module, uint32_t opcode, plait_ref type, plait_ref decorations,
                       uint32_t name)
{
    entity_key key = {.kind = ENTITY_SYMBOL,
                      .code = (uint16_t)opcode,
                      .type = type,
                      .decorations = decorations,
                      .extent = name};
    return entity_ref(entity_create_nominal(module, &key));
}

plait_ref spirv_text(plait_module *module, text_span text)
{
    entity_key key = {.code = SPIRV_ENTITY_TEXT, .data = text.bytes, .data_size = (uint32_t)text.length};
    return entity_intern(module, &key);
}

text_span spirv_text_of(const plait_module *module, plait_ref ref)
{
    if (ref_is_entity(ref) && entity_at(module, ref)->child_count)
        ref = entity_at(module, ref)->children[0];
    return spirv_entity_code(module, ref) == SPIRV_ENTITY_TEXT ? entity_text(entity_at(module, ref))
                                                               : text_of("");
}

static plait_ref type_of_two(plait_module *module, uint32_t opcode, plait_ref first, plait_ref second)
{
    plait_ref operands[] = {first, second};
    return spirv_entity(module, &(spirv_form){.opcode = opcode, .operands = operands, .count = 2});
}

plait_ref spirv_pointer_type(plait_module *module, uint32_t storage_class, plait_ref pointee)
{
    return type_of_two(module, SpvOpTypePointer, spirv_word(module, storage_class), pointee);
}

plait_ref spirv_integer_type(plait_module *module, uint32_t width, bool is_signed)
{
    return type_of_two(module, SpvOpTypeInt, spirv_word(module, width), spirv_word(module, is_signed));
}

plait_ref spirv_vector_type(plait_module *module, plait_ref lane_type, uint32_t lanes)
{
    return type_of_two(module, SpvOpTypeVector, lane_type, spirv_word(module, lanes));
}

plait_ref spirv_plain_type(plait_module *module, uint32_t opcode)
{
    return spirv_entity(module, &(spirv_form){.opcode = opcode});
}

plait_ref spirv_scalar(plait_module *module, plait_ref type, uint64_t bits)
{
    uint32_t width = entity_at(module, type)->extent;
    bits &= low_bits(width);
    uint32_t opcode = bits ? SpvOpConstantTrue : SpvOpConstantFalse;
    return scalar_with_bits(module,
                            &(spirv_form){.opcode = width == 1 ? opcode : SpvOpConstant, .type = type}, bits);
}

plait_ref spirv_record(plait_module *module, plait_ref import, uint32_t number, const plait_ref *arguments,
                       uint32_t count)
{
    assert(count <= MOST_RECORD_ARGUMENTS);
    plait_ref operands[2 + MOST_RECORD_ARGUMENTS] = {import, spirv_word(module, number)};
    copy_bytes(operands + 2, arguments, count * sizeof *arguments);
    spirv_form form = {.opcode = SpvOpExtInst,
                       .type = spirv_plain_type(module, SpvOpTypeVoid),
                       .operands = operands,
                       .count = 2 + count};
    return spirv_entity(module, &form);
}
