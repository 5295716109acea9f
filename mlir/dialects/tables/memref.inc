/* The memref dialect. */
OP(MEMREF_LOAD, load_schema, "memref.load", PLAIT_TRAIT_INDEXED, MEANS(LOAD), .effects = READS)
OP(MEMREF_STORE, store_schema, "memref.store", PLAIT_TRAIT_INDEXED, MEANS(STORE), .effects = WRITES,
   .address = 1)
OP(MEMREF_COPY, copy_schema, "memref.copy", 0, MEANS(COPY_MEMORY), .effects = READS | WRITES, .address = 1)
OP(MEMREF_ALLOCA, alloca_schema, "memref.alloca", 0, MEANS(LOCAL), .effects = PLAIT_EFFECT_ALLOCATE,
   .value = NO_OPERAND)
OP(MEMREF_ALLOC, alloc_schema, "memref.alloc", 0, MEANS(ALLOCATE), .effects = PLAIT_EFFECT_ALLOCATE,
   .value = NO_OPERAND)
OP(MEMREF_DEALLOC, dealloc_schema, "memref.dealloc", 0, MEANS(FREE), .effects = PLAIT_EFFECT_FREE)
OP(MEMREF_REALLOC, realloc_schema, "memref.realloc", 0, MEANS(NONE))
OP(MEMREF_ALLOCA_SCOPE, alloca_scope_schema, "memref.alloca_scope", RECURSIVE | ALLOCATION_SCOPE, MEANS(NONE))
OP(MEMREF_ALLOCA_SCOPE_RETURN, alloca_scope_return_schema, "memref.alloca_scope.return", TERMINATOR | PURE,
   MEANS(NONE))
OP(MEMREF_GLOBAL, global_schema, "memref.global", PLAIT_TRAIT_SYMBOL, MEANS(NONE))
OP(MEMREF_GET_GLOBAL, get_global_schema, "memref.get_global", TOTAL, MEANS(ADDRESS_OF))

OP(MEMREF_CAST, memref_cast_schema, "memref.cast", TOTAL, MEANS(SAME_ADDRESS))
OP(MEMREF_ASSUME_ALIGNMENT, assume_alignment_schema, "memref.assume_alignment", PURE, MEANS(VIEW))
OP(MEMREF_MEMORY_SPACE_CAST, memory_space_cast_schema, "memref.memory_space_cast", TOTAL, MEANS(VIEW))
OP(MEMREF_SUBVIEW, subview_schema, "memref.subview", TOTAL, MEANS(VIEW))
OP(MEMREF_REINTERPRET_CAST, reinterpret_cast_schema, "memref.reinterpret_cast", TOTAL, MEANS(VIEW))
OP(MEMREF_VIEW, view_schema, "memref.view", TOTAL, MEANS(VIEW))
OP(MEMREF_TRANSPOSE, transpose_schema, "memref.transpose", TOTAL, MEANS(VIEW))
OP(MEMREF_EXPAND_SHAPE, expand_shape_schema, "memref.expand_shape", TOTAL, MEANS(VIEW))
OP(MEMREF_COLLAPSE_SHAPE, collapse_shape_schema, "memref.collapse_shape", TOTAL, MEANS(VIEW))
OP(MEMREF_RESHAPE, reshape_schema, "memref.reshape", 0, MEANS(VIEW), .effects = READS)
OP(MEMREF_EXTRACT_STRIDED_METADATA, strided_metadata_schema, "memref.extract_strided_metadata", TOTAL,
   MEANS(VIEW))
OP(MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, aligned_pointer_schema,
   "memref.extract_aligned_pointer_as_index", TOTAL, MEANS(NONE))
OP(MEMREF_DISTINCT_OBJECTS, distinct_objects_schema, "memref.distinct_objects", PURE, MEANS(NONE))
OP(MEMREF_DIM, dimension_schema, "memref.dim", PURE, MEANS(NONE))
OP(MEMREF_RANK, rank_schema, "memref.rank", TOTAL, MEANS(NONE))

OP(MEMREF_ATOMIC_RMW, atomic_schema, "memref.atomic_rmw", 0, MEANS(NONE))
OP(MEMREF_GENERIC_ATOMIC_RMW, generic_atomic_schema, "memref.generic_atomic_rmw", 0, MEANS(NONE))
OP(MEMREF_ATOMIC_YIELD, atomic_yield_schema, "memref.atomic_yield", TERMINATOR | PURE, MEANS(NONE))
OP(MEMREF_PREFETCH, prefetch_schema, "memref.prefetch", 0, .effects = PLAIT_EFFECT_OTHER)
OP(MEMREF_DMA_START, dma_start_schema, "memref.dma_start", 0, MEANS(NONE))
OP(MEMREF_DMA_WAIT, dma_wait_schema, "memref.dma_wait", 0, MEANS(NONE))
