/* plait-opt: runs passes over modules. */
#include "tools/run_command.h"

int main(int argc, char **argv)
{
    return run_command(plait_command_create(), argc, argv);
}
