/* Prints locations. */
#include "mlir/printer/printer.h"

/* Inlining makes chains of any length. They have aliases, except in a dump, which leaves out their far ends.
 */
static void print_inner_location(mlir_printer *printer, plait_ref ref)
{
    const entity *location = entity_at(printer->module, location_entity(printer->module, ref));
    if (print_alias(printer, location))
        return;
    if (enter_entity(printer))
        print_location_body(printer, location);
    else
        put(printer, "unknown");
    printer->entity_depth--;
}

static void print_file_range(mlir_printer *printer, const entity *location)
{
    mlir_file_range range;
    memcpy(&range, entity_data(location), sizeof range);
    print_quoted(printer->out, mlir_text(printer->module, location->children[0]));
    put(printer, ":");
    buffer_append_unsigned(printer->out, range.line);
    put(printer, ":");
    buffer_append_unsigned(printer->out, range.column);
    if (range.end_line != range.line)
        buffer_printf(printer->out, " to %u:%u", range.end_line, range.end_column);
    else if (range.end_column != range.column)
        buffer_printf(printer->out, " to :%u", range.end_column);
}

static void print_fused(mlir_printer *printer, const entity *location)
{
    put(printer, "fused");
    if (location->children[0]) {
        put(printer, "<");
        mlir_print_entity(printer, location->children[0]);
        put(printer, ">");
    }
    put(printer, "[");
    for (uint32_t i = 1; i < location->child_count; i++) {
        put(printer, i > 1 ? ", " : "");
        print_inner_location(printer, location->children[i]);
    }
    put(printer, "]");
}

void print_location_body(mlir_printer *printer, const entity *location)
{
    switch (location->code) {
    case MLIR_FILE_LOCATION:
        print_file_range(printer, location);
        break;
    case MLIR_NAME_LOCATION:
        print_quoted(printer->out, mlir_text(printer->module, location->children[0]));
        if (mlir_kind_of(printer->module, location->children[1]) == MLIR_UNKNOWN_LOCATION)
            break;
        put(printer, "(");
        print_inner_location(printer, location->children[1]);
        put(printer, ")");
        break;
    case MLIR_CALL_LOCATION:
        put(printer, "callsite(");
        print_inner_location(printer, location->children[0]);
        put(printer, " at ");
        print_inner_location(printer, location->children[1]);
        put(printer, ")");
        break;
    case MLIR_FUSED_LOCATION:
        print_fused(printer, location);
        break;
    case MLIR_UNKNOWN_LOCATION:
        put(printer, "unknown");
        break;
    default:
        print_in_full(printer, location);
    }
}

void print_location(mlir_printer *printer, plait_ref location, bool by_alias)
{
    put(printer, "loc(");
    if (by_alias)
        print_inner_location(printer, location);
    else
        print_location_body(printer, entity_at(printer->module, location_entity(printer->module, location)));
    put(printer, ")");
}
