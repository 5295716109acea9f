/* The builtin and func dialects. */
OP(BUILTIN_MODULE, module_schema, "builtin.module",
   PLAIT_TRAIT_ISOLATED | PLAIT_TRAIT_SYMBOL | PLAIT_TRAIT_SYMBOL_TABLE | GRAPH, MEANS(NONE))
OP(BUILTIN_UNREALIZED_CONVERSION_CAST, unrealized_cast_schema, "builtin.unrealized_conversion_cast", TOTAL,
   MEANS(NONE))

OP(FUNC_FUNC, function_schema, "func.func", FUNCTION, MEANS(NONE))
OP(FUNC_RETURN, return_schema, "func.return", TERMINATOR, MEANS(RETURN))
OP(FUNC_CALL, call_schema, "func.call", 0, MEANS(CALL))
OP(FUNC_CALL_INDIRECT, call_indirect_schema, "func.call_indirect", 0, MEANS(CALL))
OP(FUNC_CONSTANT, function_constant_schema, "func.constant", TOTAL, MEANS(ADDRESS_OF))
