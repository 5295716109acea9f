/* memref.dma_start, whose operands are told apart by the ranks of the three memrefs among them: source,
 * target, number of elements, tag, and perhaps a stride and a number of elements per stride. */
#include "mlir/dialects/syntax.h"

enum {
    PLACES = 3,
    TAG = 2
};

static bool parse_dma_start(op_parser *self)
{
    mlir_parser *parser = self->parser;
    uint32_t memrefs[PLACES];
    for (uint32_t place = 0; place < PLACES; place++) {
        if ((place && !mlir_expect(parser, ",")) ||
            (place == TAG && !(parse_operand(self, &self->operands) && mlir_expect(parser, ","))))
            return false;
        memrefs[place] = self->operands.count;
        if (!parse_operand(self, &self->operands) || !parse_bracketed_operands(self, "[]", &self->operands))
            return false;
    }
    u32_vector types = {0};
    if ((mlir_accept(parser, ",") && !parse_operands(self, &self->operands)) || !parse_attributes(self) ||
        !mlir_expect(parser, ":") || !mlir_parse_types(parser, &types))
        return false;
    if (types.count != PLACES)
        return mlir_error(parser, mlir_op_position(parser), "fewer/more types expected");
    give_operands_type(self, mlir_index_type(self->module));
    for (uint32_t place = 0; place < PLACES; place++)
        self->operand_types.items[memrefs[place]] = types.items[place];
    return true;
}

static void print_dma_start(op_printer *self)
{
    plait_ref types[PLACES];
    uint32_t at = 0;
    for (uint32_t place = 0; place < PLACES; place++) {
        if (place == TAG)
            print_operand(self, ", ", at++);
        types[place] = self->op->operand_types[at];
        print_operand(self, place ? ", " : " ", at++);
        print_text(self, "[");
        print_operands(self, (value_range){at, mlir_rank(self->module, types[place])});
        print_text(self, "]");
        at += mlir_rank(self->module, types[place]);
    }
    while (at < self->op->operand_count)
        print_operand(self, ", ", at++);
    print_text(self, " : ");
    mlir_print_types(self->printer, types, PLACES);
}

static const char *check_dma_start(const op_instance *self)
{
    const mlir_op *op = self->op;
    uint32_t at = 0, indices = 0;
    for (uint32_t place = 0; place < PLACES; place++) {
        at += place == TAG;
        if (at >= op->operand_count || mlir_kind_of(self->module, op->operand_types[at]) != MLIR_MEMREF_TYPE)
            return problem(self, "expected %s to be of memref type",
                           (const char *[]){"source", "destination", "tag"}[place]);
        at += 1 + mlir_rank(self->module, op->operand_types[at]);
    }
    if (op->operand_count != at && op->operand_count != at + 2)
        return "incorrect number of operands";
    for (uint32_t i = 0; i < op->operand_count; i++)
        indices += mlir_kind_of(self->module, op->operand_types[i]) == MLIR_INDEX_TYPE;
    return indices == op->operand_count - PLACES ? NULL
                                                 : "expected indices, counts and strides to be of index type";
}

const op_schema dma_start_schema = {
    .operands = {{"operands", &any_type, VARIADIC}},
    .parse = parse_dma_start,
    .print = print_dma_start,
    .check = check_dma_start,
};
