/* Chooses capabilities and extensions for a set of requirements. What has no alternative is taken first, so
 * that a choice is made only where nothing else settles it. */
#include "spirv/requirements/requirements.h"

typedef struct {
    spirv_feature_set declared; /* with what they imply */
    spirv_feature_set declared_extensions;
    uint32_t minor;
    spirv_feature_set enabled; /* chosen so far, with what they imply */
    spirv_solution solution;
} solver;

void requirements_unite(spirv_requirements *self, const spirv_requirements *more)
{
    for (size_t i = 0; i < COUNT_OF(self->rows); i++)
        self->rows[i] |= more->rows[i];
    feature_unite(&self->certain.capabilities, &more->certain.capabilities);
    feature_unite(&self->certain.extensions, &more->certain.extensions);
    feature_unite(&self->possible, &more->possible);
    self->first_version = MAX(self->first_version, more->first_version);
}

static int vendor_rank(const char *name)
{
    return strstr(name, "KHR") ? 2 : strstr(name, "EXT") != NULL;
}

static int capability_rank(const solver *self, uint32_t index)
{
    uint32_t foreign =
        capability_in(&self->declared, SpvCapabilityKernel) ? SpvCapabilityShader : SpvCapabilityKernel;
    spirv_feature_set implied = {0};
    capability_enable(&implied, index);
    return feature_has(&self->declared, index) << 4 | !capability_in(&implied, foreign) << 3 |
           (capability_needs(index)->first_version <= self->minor) << 2 |
           vendor_rank(spirv_enumerant_name(spirv_capability_at(index)));
}

static int extension_rank(const solver *self, uint32_t index)
{
    return feature_has(&self->declared_extensions, index) << 2 | vendor_rank(spirv_extension_name(index));
}

/* The first of the highest rank. */
static uint32_t best_of(const solver *self, uint16_t list, int (*rank)(const solver *, uint32_t))
{
    uint32_t best = spirv_lists[list];
    FOR_EACH_LISTED(member, list)
        if (rank(self, *member) > rank(self, best))
            best = *member;
    return best;
}

static bool has_one_member(uint16_t list)
{
    return spirv_lists[list] != SPIRV_LIST_END && spirv_lists[list + 1] == SPIRV_LIST_END;
}

/* Some capability must allow a narrow type to be declared: that for arithmetic, or one for storage. */
static void allow_narrow_type(solver *self, const uint16_t *alternatives)
{
    uint32_t choice = alternatives[0];
    if (choice == SpvCapabilityFloat16 && capability_in(&self->declared, SpvCapabilityKernel))
        choice = SpvCapabilityFloat16Buffer;
    for (; *alternatives; alternatives++) {
        if (capability_in(&self->enabled, *alternatives))
            return;
        if (!capability_in(&self->declared, choice) && capability_in(&self->declared, *alternatives))
            choice = *alternatives;
    }
    capability_enable(&self->enabled, spirv_capability_index(choice));
}

static void allow_narrow_types(solver *self, const spirv_requirements *requirements)
{
    static const uint16_t alternatives[][7] = {
        {SpvCapabilityInt8, SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8,
         SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR},
        {SpvCapabilityInt16, SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
         SpvCapabilityStorageInputOutput16, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR},
        {SpvCapabilityFloat16, SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
         SpvCapabilityStorageInputOutput16, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
         SpvCapabilityFloat16Buffer},
    };
    for (size_t i = 0; i < COUNT_OF(alternatives); i++)
        if (capability_in(&requirements->possible, alternatives[i][0]))
            allow_narrow_type(self, alternatives[i]);
}

static void choose_capabilities(solver *self, const spirv_requirements *requirements)
{
    self->enabled = capability_closure(requirements->certain.capabilities);
    FOR_EACH_NEED(needs, requirements)
        if (has_one_member(needs->capabilities))
            capability_enable(&self->enabled, spirv_lists[needs->capabilities]);
    FOR_EACH_NEED(needs, requirements)
        if (needs->capabilities && !feature_has_any(&self->enabled, needs->capabilities))
            capability_enable(&self->enabled, best_of(self, needs->capabilities, capability_rank));
    allow_narrow_types(self, requirements);
}

/* Whether a capability that enables the feature came no earlier than it, and so answers for its version. */
static bool comes_with_capability(const solver *self, const spirv_needs *needs)
{
    FOR_EACH_LISTED(member, needs->capabilities)
        if (feature_has(&self->enabled, *member) &&
            capability_needs(*member)->first_version >= needs->first_version)
            return true;
    return false;
}

static void choose_extension(solver *self, const spirv_needs *needs)
{
    spirv_feature_set *chosen = &self->solution.features.extensions;
    if (needs->first_version > self->minor && needs->extensions &&
        !feature_has_any(chosen, needs->extensions))
        feature_add(chosen, best_of(self, needs->extensions, extension_rank));
}

static void bound_version(solver *self, const spirv_needs *needs)
{
    spirv_solution *solution = &self->solution;
    solution->highest_version = MIN(solution->highest_version, needs->last_version);
    if (needs->first_version != SPIRV_NO_VERSION &&
        !feature_has_any(&solution->features.extensions, needs->extensions))
        solution->lowest_version = MAX(solution->lowest_version, needs->first_version);
}

spirv_solution spirv_solve(const spirv_requirements *requirements, const spirv_features *declared,
                           uint32_t minor)
{
    solver self = {capability_closure(declared->capabilities), declared->extensions, minor,
                   .solution = {.features.extensions = requirements->certain.extensions,
                                .lowest_version = requirements->first_version,
                                .highest_version = SPIRV_LATEST_MINOR_VERSION}};
    choose_capabilities(&self, requirements);
    self.solution.features.capabilities = capability_basis(self.enabled);

    FOR_EACH_FEATURE(index, &self.enabled)
        choose_extension(&self, capability_needs(index));
    FOR_EACH_NEED(needs, requirements)
        choose_extension(&self, needs);

    FOR_EACH_FEATURE(index, &self.enabled)
        bound_version(&self, capability_needs(index));
    FOR_EACH_NEED(needs, requirements)
        if (needs->last_version != SPIRV_NO_VERSION || !comes_with_capability(&self, needs))
            bound_version(&self, needs);
    return self.solution;
}
