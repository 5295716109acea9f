/* plait-link: links SPIR-V modules, and runs passes over the result. */
#include "tools/run_command.h"

int main(int argc, char **argv)
{
    return run_command(plait_link_command_create(), argc, argv);
}
