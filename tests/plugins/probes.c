/* The probes as a plugin. */
#include "probes.h"

bool plait_plugin_register(plait_context *context)
{
    return register_probes(context);
}
