/* The ub dialect, and the affine ops that passes need to see through. */
OP(UB_POISON, poison_schema, "ub.poison", TOTAL, MEANS(UNDEF))
OP(UB_UNREACHABLE, no_values_schema, "ub.unreachable", TERMINATOR, MEANS(UNREACHABLE))

/* What may be an affine op's operand depends on where the op stands, so these are never copied or hoisted. */
OP(AFFINE_FOR, affine_for_schema, "affine.for", RECURSIVE | UNIQUE | ALLOCATION_SCOPE, MEANS(LOOP))
OP(AFFINE_YIELD, any_operands_schema, "affine.yield", TERMINATOR, MEANS(YIELD))
OP(AFFINE_IF, affine_if_schema, "affine.if", RECURSIVE | UNIQUE, MEANS(NONE))
OP(AFFINE_PARALLEL, affine_parallel_schema, "affine.parallel", RECURSIVE | UNIQUE | ALLOCATION_SCOPE,
   MEANS(NONE))
OP(AFFINE_LOAD, computed_schema, "affine.load", UNIQUE, .effects = READS)
OP(AFFINE_STORE, any_operands_schema, "affine.store", UNIQUE, .effects = WRITES)
OP(AFFINE_APPLY, computed_schema, "affine.apply", PURE | UNIQUE, MEANS(NONE))
OP(AFFINE_MIN, computed_schema, "affine.min", PURE | UNIQUE, MEANS(NONE))
OP(AFFINE_MAX, computed_schema, "affine.max", PURE | UNIQUE, MEANS(NONE))
