/* Implication among capabilities. */
#include "spirv/requirements/features.h"

bool feature_has_any(const spirv_feature_set *set, uint16_t list)
{
    FOR_EACH_LISTED(member, list)
        if (feature_has(set, *member))
            return true;
    return false;
}

/* The grammar bounds the depth. */
static void add_implied(spirv_feature_set *implied, uint32_t index)
{
    FOR_EACH_LISTED(member, capability_needs(index)->capabilities) {
        feature_add(implied, *member);
        add_implied(implied, *member);
    }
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
