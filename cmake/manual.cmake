# Makes NAME.1 from the --help of the program at COMMAND: its usage lines, a blank line, prose, then headed lists of flags.

cmake_path(GET COMMAND FILENAME name)
execute_process(COMMAND ${COMMAND} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" help "${help}")
string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" help "${help}")

string(FIND "${help}" "\n\n" end_of_usage)
string(SUBSTRING "${help}" 0 ${end_of_usage} usage)
string(SUBSTRING "${help}" ${end_of_usage} -1 text)
string(REGEX REPLACE "^[Uu]sage: " "" usage "${usage}")
string(REGEX REPLACE "\n +" "\n.br\n" usage "${usage}")
string(REGEX MATCH "[^\n.]+" summary "${text}")

string(REGEX REPLACE "\n\n([^\n]+):\n  -" "\n.SS \\1\n  -" text "${text}")
string(REGEX REPLACE "\n   +" "  " text "${text}")
string(REGEX REPLACE "\n  (-[^ \n]+( [^ \n]+)*)  +" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${text}")
string(REGEX REPLACE "^\n+" "" text "${text}")
string(REPLACE "\n\n" "\n.PP\n" text "${text}")

set(page ".SH SYNOPSIS\n${usage}\n.SH DESCRIPTION\n${text}")
string(REPLACE "-" "\\-" page "${page}")
string(TOUPPER ${name} title)
file(WRITE ${name}.1 ".TH ${title} 1 \"\" \"plait ${VERSION}\"\n.SH NAME\n${name} \\- ${summary}\n${page}"
     ".SH EXIT STATUS\n0 on success, 1 on any error.\n"
     ".SH SEE ALSO\nThe manual in share/doc/plait/docs, under the prefix where plait is installed.\n")
