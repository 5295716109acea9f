/* Implication among capabilities. */
#include "spirv/grammar/features.h"

bool feature_has_any(const spirv_feature_set *set, uint16_t list)
{
    FOR_EACH_LISTED(member, list)
        if (feature_has(set, *member))
            return true;
    return false;
}

static void add_implied(spirv_feature_set *implied, uint32_t index)
{
    FOR_EACH_LISTED(member, capability_needs(index)->capabilities)
        capability_enable(implied, *member);
}

/* The grammar bounds the depth. */
void capability_enable(spirv_feature_set *set, uint32_t index)
{
    if (index == SPIRV_LIST_END)
        return;
    feature_add(set, index);
    add_implied(set, index);
}

static spirv_feature_set implied_by(const spirv_feature_set *capabilities)
{
    spirv_feature_set implied = {0};
    FOR_EACH_FEATURE(index, capabilities)
        add_implied(&implied, index);
    return implied;
}

spirv_feature_set capability_closure(spirv_feature_set capabilities)
{
    spirv_feature_set implied = implied_by(&capabilities);
    feature_unite(&capabilities, &implied);
    return capabilities;
}

spirv_feature_set capability_basis(spirv_feature_set capabilities)
{
    spirv_feature_set implied = implied_by(&capabilities);
    FOR_EACH_FEATURE(index, &implied)
        feature_remove(&capabilities, index);
    return capabilities;
}
