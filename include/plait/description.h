/* What passes know about an op, whatever its format: traits, memory effects and a meaning. */
#ifndef PLAIT_DESCRIPTION_H
#define PLAIT_DESCRIPTION_H

#include "plait/types.h"

typedef enum {
    /* No effects, and the results depend only on the operands and attributes. */
    PLAIT_TRAIT_PURE = 1 << 0,
    /* Harmless to execute with any operands, so it may run where it did not before. */
    PLAIT_TRAIT_SPECULATABLE = 1 << 1,
    PLAIT_TRAIT_COMMUTATIVE = 1 << 2,
    PLAIT_TRAIT_TERMINATOR = 1 << 3,
    /* Its regions use no value from outside, and live in a body of their own. */
    PLAIT_TRAIT_ISOLATED = 1 << 4,
    PLAIT_TRAIT_FUNCTION = 1 << 5,
    /* Defines a symbol. */
    PLAIT_TRAIT_SYMBOL = 1 << 6,
    /* The symbols defined directly inside it form a scope. */
    PLAIT_TRAIT_SYMBOL_TABLE = 1 << 7,
    /* Depends on which invocations execute it together: never moved or merged across blocks. */
    PLAIT_TRAIT_CONVERGENT = 1 << 8,
    /* Its result may be used only in its own block, and never by a select or a block argument. */
    PLAIT_TRAIT_PINNED = 1 << 9,
    /* Has the effects of the ops in its regions, and no others. */
    PLAIT_TRAIT_RECURSIVE_EFFECTS = 1 << 10,
    /* In its regions a use need not follow its definition. */
    PLAIT_TRAIT_GRAPH_REGIONS = 1 << 11,
    /* The blocks of its regions need no terminator. */
    PLAIT_TRAIT_NO_TERMINATOR = 1 << 12,
    /* Debug information: its uses keep nothing alive, and it goes when what it describes goes. */
    PLAIT_TRAIT_DEBUG = 1 << 13,
    /* Nothing is known. It may be a terminator, and its regions may be isolated or graphs. */
    PLAIT_TRAIT_OPAQUE = 1 << 14,
    /* A load or store whose operands after the address are indices into it. */
    PLAIT_TRAIT_INDEXED = 1 << 15,
    /* Must not be copied, so code that holds it is neither inlined nor unrolled. */
    PLAIT_TRAIT_UNIQUE = 1 << 16,
    /* Stack allocations made inside it end with it. */
    PLAIT_TRAIT_ALLOCATION_SCOPE = 1 << 17,
    /* Has no meaning, yet runs or reaches into code elsewhere, as a call that may throw or a ray trace does.
     * So it may touch memory that its operands do not lead to. */
    PLAIT_TRAIT_CALLS = 1 << 18,
    /* Picks a result that all its users then agree on, as a freeze does, so it is never computed twice. */
    PLAIT_TRAIT_ARBITRARY = 1 << 19,
} plait_trait;

typedef enum {
    PLAIT_EFFECT_READ = 1 << 0,
    PLAIT_EFFECT_WRITE = 1 << 1,
    PLAIT_EFFECT_ALLOCATE = 1 << 2,
    PLAIT_EFFECT_FREE = 1 << 3,
    /* Observable in some other way: output, synchronization, a trap, not returning. */
    PLAIT_EFFECT_OTHER = 1 << 4,
    PLAIT_EFFECT_UNKNOWN = (1 << 5) - 1,
} plait_effect;

/* The comments give the operands. Arithmetic works on scalars, or element by element on vectors; booleans
 * are integers of one bit, and signedness comes from the meaning, never from the type. */
typedef enum {
    PLAIT_MEANING_NONE,

    PLAIT_MEANING_ARGUMENT,     /* not an op: a block argument, with one operand for each incoming edge */
    PLAIT_MEANING_EXTRA_RESULT, /* not an op: a result after the first */
    PLAIT_MEANING_CONSTANT,     /* the constant entity */
    PLAIT_MEANING_UNDEF,        /* no operands: any value will do */
    PLAIT_MEANING_COPY,         /* value */

    /* Integers: a, b. Only a shift's amount may differ in width. */
    PLAIT_MEANING_ADD,
    PLAIT_MEANING_SUB,
    PLAIT_MEANING_MUL,
    PLAIT_MEANING_UDIV,
    PLAIT_MEANING_SDIV,
    PLAIT_MEANING_UREM,
    PLAIT_MEANING_SREM, /* takes the dividend's sign */
    PLAIT_MEANING_SMOD, /* takes the divisor's sign */
    PLAIT_MEANING_CEIL_UDIV,
    PLAIT_MEANING_CEIL_SDIV,
    PLAIT_MEANING_FLOOR_SDIV,
    PLAIT_MEANING_AND,
    PLAIT_MEANING_OR,
    PLAIT_MEANING_XOR,
    PLAIT_MEANING_UMIN,
    PLAIT_MEANING_UMAX,
    PLAIT_MEANING_SMIN,
    PLAIT_MEANING_SMAX,
    PLAIT_MEANING_ROTATE_LEFT,
    PLAIT_MEANING_SHL,
    PLAIT_MEANING_LSHR,
    PLAIT_MEANING_ASHR,

    /* Integers: a. */
    PLAIT_MEANING_NEG,
    PLAIT_MEANING_NOT,
    PLAIT_MEANING_ABS,
    PLAIT_MEANING_POPCOUNT,
    PLAIT_MEANING_LEADING_ZEROS,
    PLAIT_MEANING_TRAILING_ZEROS,
    PLAIT_MEANING_BIT_REVERSE,

    /* Integers: a, low, high. */
    PLAIT_MEANING_UCLAMP,
    PLAIT_MEANING_SCLAMP,

    /* Integer comparisons: a, b. */
    PLAIT_MEANING_EQ,
    PLAIT_MEANING_NE,
    PLAIT_MEANING_SLT,
    PLAIT_MEANING_SLE,
    PLAIT_MEANING_SGT,
    PLAIT_MEANING_SGE,
    PLAIT_MEANING_ULT,
    PLAIT_MEANING_ULE,
    PLAIT_MEANING_UGT,
    PLAIT_MEANING_UGE,

    /* Floats: a, b. */
    PLAIT_MEANING_FADD,
    PLAIT_MEANING_FSUB,
    PLAIT_MEANING_FMUL,
    PLAIT_MEANING_FDIV,
    PLAIT_MEANING_FREM,     /* takes the dividend's sign */
    PLAIT_MEANING_FMIN,     /* a NaN gives the other operand, or the format leaves it open */
    PLAIT_MEANING_FMAX,     /* likewise */
    PLAIT_MEANING_FMINIMUM, /* a NaN gives NaN */
    PLAIT_MEANING_FMAXIMUM, /* likewise */
    PLAIT_MEANING_COPYSIGN,
    PLAIT_MEANING_POW,
    PLAIT_MEANING_ATAN2,

    /* Floats: a. */
    PLAIT_MEANING_FNEG,
    PLAIT_MEANING_FABS,
    PLAIT_MEANING_FLOOR,
    PLAIT_MEANING_CEIL,
    PLAIT_MEANING_FTRUNC,
    PLAIT_MEANING_ROUND, /* halves away from zero */
    PLAIT_MEANING_ROUND_EVEN,
    PLAIT_MEANING_SQRT,
    PLAIT_MEANING_RSQRT,
    PLAIT_MEANING_EXP,
    PLAIT_MEANING_EXP2,
    PLAIT_MEANING_LOG,
    PLAIT_MEANING_LOG2,
    PLAIT_MEANING_LOG10,
    PLAIT_MEANING_SIN,
    PLAIT_MEANING_COS,
    PLAIT_MEANING_TAN,
    PLAIT_MEANING_ASIN,
    PLAIT_MEANING_ACOS,
    PLAIT_MEANING_ATAN,
    PLAIT_MEANING_TANH,

    /* Floats: three operands. */
    PLAIT_MEANING_FMA,
    PLAIT_MEANING_FCLAMP, /* a, low, high */
    PLAIT_MEANING_FMIX,   /* a, b, weight of b */

    /* Float comparisons: a, b. Counted from FFALSE, the bits say when it is true: 1 equal, 2 greater,
     * 4 less, 8 unordered. */
    PLAIT_MEANING_FFALSE,
    PLAIT_MEANING_FOEQ,
    PLAIT_MEANING_FOGT,
    PLAIT_MEANING_FOGE,
    PLAIT_MEANING_FOLT,
    PLAIT_MEANING_FOLE,
    PLAIT_MEANING_FONE,
    PLAIT_MEANING_FORD,
    PLAIT_MEANING_FUNO,
    PLAIT_MEANING_FUEQ,
    PLAIT_MEANING_FUGT,
    PLAIT_MEANING_FUGE,
    PLAIT_MEANING_FULT,
    PLAIT_MEANING_FULE,
    PLAIT_MEANING_FUNE,
    PLAIT_MEANING_FTRUE,

    /* Conversions: a. */
    PLAIT_MEANING_URESIZE, /* truncates or zero-extends */
    PLAIT_MEANING_SRESIZE, /* truncates or sign-extends */
    PLAIT_MEANING_FRESIZE,
    PLAIT_MEANING_U_TO_F,
    PLAIT_MEANING_S_TO_F,
    PLAIT_MEANING_F_TO_U,
    PLAIT_MEANING_F_TO_S,
    PLAIT_MEANING_BITCAST, /* of pointers too */

    PLAIT_MEANING_SELECT, /* condition, if true, if false */

    /* Composites. */
    PLAIT_MEANING_CONSTRUCT,       /* elements; a vector may be made from smaller vectors */
    PLAIT_MEANING_EXTRACT,         /* composite, literal indices */
    PLAIT_MEANING_INSERT,          /* the value operand and the composite, in either order; literal indices */
    PLAIT_MEANING_SHUFFLE,         /* vector, vector, literal lanes; -1 is undefined */
    PLAIT_MEANING_EXTRACT_DYNAMIC, /* vector, index */
    PLAIT_MEANING_INSERT_DYNAMIC,  /* vector, value, index */
    PLAIT_MEANING_VECTOR_SCALE,    /* float vector, scalar */
    PLAIT_MEANING_DOT,             /* float vector, float vector */
    PLAIT_MEANING_ANY,             /* boolean vector */
    PLAIT_MEANING_ALL,             /* boolean vector */

    /* Memory. The description says which operands are the address and the value. */
    PLAIT_MEANING_LOCAL,         /* stack storage; the value operand, if it is there, initializes it */
    PLAIT_MEANING_ALLOCATE,      /* fresh heap storage */
    PLAIT_MEANING_FREE,          /* address */
    PLAIT_MEANING_LOAD,          /* address */
    PLAIT_MEANING_STORE,         /* address, value */
    PLAIT_MEANING_COPY_MEMORY,   /* the address operand is the target, the value operand the source */
    PLAIT_MEANING_COPY_BYTES,    /* target, source, a count of bytes */
    PLAIT_MEANING_ACCESS_CHAIN,  /* base, indices into the type that it points to */
    PLAIT_MEANING_ELEMENT_CHAIN, /* base, a count of whole pointees to step over, then indices */
    PLAIT_MEANING_SAME_ADDRESS,  /* base: the same place under another type */
    PLAIT_MEANING_VIEW,          /* base, anything: some place in the same allocation */
    PLAIT_MEANING_ADDRESS_OF,    /* symbol */
    PLAIT_MEANING_LIFETIME,      /* address: its contents become undefined */
    PLAIT_MEANING_DEBUG_DECLARE, /* a source variable lives at the address operand */
    PLAIT_MEANING_DEBUG_VALUE,   /* a source variable now holds the value operand */

    /* Control flow. */
    PLAIT_MEANING_CALL,        /* callee (a symbol, or a value if indirect), arguments */
    PLAIT_MEANING_RETURN,      /* results */
    PLAIT_MEANING_BRANCH,      /* edge */
    PLAIT_MEANING_COND_BRANCH, /* condition, edge if true, edge if false, literal weights */
    PLAIT_MEANING_SWITCH,      /* selector, default edge, pairs of literal and edge */
    PLAIT_MEANING_UNREACHABLE,
    PLAIT_MEANING_ABORT,  /* any other terminator with no edges: it ends the invocation */
    PLAIT_MEANING_ASSERT, /* condition */

    /* Control flow by regions. */
    PLAIT_MEANING_IF,            /* condition; regions then and else, which may be empty */
    PLAIT_MEANING_FOR,           /* low, high, step, initial values; arguments: counter, carried values */
    PLAIT_MEANING_LOOP,          /* as FOR, bounds unknown; the last operands are the initial values */
    PLAIT_MEANING_WHILE,         /* initial values; regions before (ends in CONDITION) and after */
    PLAIT_MEANING_SCOPE,         /* runs its region once */
    PLAIT_MEANING_REGION_SWITCH, /* selector, a literal for each case; regions default, then cases */
    PLAIT_MEANING_YIELD,         /* values for the parent op */
    PLAIT_MEANING_CONDITION,     /* whether to go on, values for the next region or the results */

    PLAIT_MEANING_COUNT
} plait_meaning;

typedef struct {
    const char *name;
    uint32_t traits; /* plait_trait */
    uint8_t meaning; /* plait_meaning */
    uint8_t effects; /* plait_effect. None, on an op that is not pure or recursive, means unknown. */
    uint8_t address; /* the operand that is the address, where the meaning has one */
    uint8_t value;   /* the operand that is the value, where the meaning has one */
} plait_op_description;

#endif
