# Fills a template of this folder. The manual's and the completions' lists come from the program's
# --help, so they cannot go stale.
# Usage: awk -v program=CUDA_DYN -v version=VERSION -f fill.awk TEMPLATE

function help_of(command) {
    return "LC_ALL=C " program " " command " --help"
}

function read_commands(    help, line, listing) {
    help = help_of("")
    while ((help | getline line) > 0)
        if (line == "Commands:" || line == "")
            listing = line != ""
        else if (listing && match(line, /^  [a-z]+ +/)) {
            summary[++commands] = substr(line, RLENGTH + 1)
            name[commands] = substr(line, 3, RLENGTH - 2)
            sub(/ +$/, "", name[commands])
        }
    close(help)
}

# A line such as "  -o, --output=DIR     Write to DIR".
function add_option(c, line,    o) {
    o = ++options[c]
    sub(/^ +/, "", line)
    if (line ~ /^-[^-], /) {
        letter[c, o] = substr(line, 2, 1)
        line = substr(line, 5)
    }
    match(line, /^--[a-z0-9-]+/)
    word[c, o] = substr(line, 3, RLENGTH - 2)
    line = substr(line, RLENGTH + 1)
    if (match(line, /^=[^ ]+/)) {
        value[c, o] = substr(line, 2, RLENGTH - 1)
        line = substr(line, RLENGTH + 1)
    }
    sub(/^ +/, "", line)
    about[c, o] = line
    takes[c, o] = value[c, o] == "" ? "nothing" : value[c, o] == "DIR" ? "folder" : \
        value[c, o] == "FILE" ? "file" : "text"
}

function read_options(c,    help, line, previous) {
    help = help_of(name[c])
    for (; (help | getline line) > 0; previous = line)
        if (previous == "Usage:") {
            operands[c] = line
            sub(/^[^]]*\] */, "", operands[c])
        } else if (previous == "Example:")
            example[c] = substr(line, 3)
        else if (line ~ /^  -/)
            add_option(c, line)
    close(help)
}

# Puts a backslash before each of the characters.
function escaped(text, characters,    i, character, result) {
    for (i = 1; i <= length(text); i++) {
        character = substr(text, i, 1)
        result = result (index(characters, character) ? "\\" : "") character
    }
    return result
}

function quoted(text) {
    return "\"" escaped(text, "\\\"$`") "\""
}

function roff(text) {
    return "\\&" escaped(text, "\\-")
}

function print_manual(c,    o) {
    print ".SS cuda\\-dyn " name[c] " \\fR[OPTION...] " roff(operands[c])
    print roff(summary[c]) "."
    for (o = 1; o <= options[c]; o++) {
        printf ".TP\n%s", letter[c, o] == "" ? "" : "\\fB\\-" letter[c, o] "\\fR, "
        printf "\\fB%s\\fR", roff("--" word[c, o])
        print value[c, o] == "" ? "" : "=\\fI" roff(value[c, o]) "\\fR"
        print roff(about[c, o])
    }
    print ".PP\nExample:\n.IP\n.EX\n" roff(example[c]) "\n.EE"
}

function print_bash(c,    o, words) {
    for (o = 1; o <= options[c]; o++)
        words[takes[c, o]] = words[takes[c, o]] " --" word[c, o] \
            (letter[c, o] == "" ? "" : " -" letter[c, o])
    print "    " name[c] ")"
    print "        flags='" words["nothing"] "' take_folder='" words["folder"] "'"
    print "        take_file='" words["file"] "' take_text='" words["text"] "'\n        ;;"
}

function print_zsh(c,    o, rest, valued) {
    print "    " name[c] ") options_of_command=("
    for (o = 1; o <= options[c]; o++) {
        valued = value[c, o] != ""
        rest = "[" escaped(about[c, o], "\\[]") "]" (valued ? ":" value[c, o] ":" : "") \
            (takes[c, o] == "folder" ? "_files -/" : takes[c, o] == "file" ? "_files" : "")
        print "        " quoted("*--" word[c, o] (valued ? "=" : "") rest)
        if (letter[c, o] != "")
            print "        " quoted("*-" letter[c, o] (valued ? "+" : "") rest)
    }
    print "    ) ;;"
}

function print_fish(c,    o, kind) {
    kind["folder"] = " -x -a '(__fish_complete_directories)'"
    kind["file"] = " -r"
    kind["text"] = " -x"
    print "complete -c cuda-dyn -n __fish_use_subcommand -f -a " name[c] " -d " quoted(summary[c])
    for (o = 1; o <= options[c]; o++)
        print "complete -c cuda-dyn -n '__fish_seen_subcommand_from " name[c] "' -l " word[c, o] \
            (letter[c, o] == "" ? "" : " -s " letter[c, o]) kind[takes[c, o]] \
            " -d " quoted(about[c, o])
}

BEGIN {
    if (program != "")
        read_commands()
    if (program != "" && !commands) {
        print "fill.awk: '" program " --help' lists no command. Does it run here?" > "/dev/stderr"
        exit 1
    }
    for (c = 1; c <= commands; c++) {
        read_options(c)
        names = names " " name[c]
    }
}

/^@[a-z-]+@$/ {
    for (c = 1; c <= commands; c++)
        if ($0 == "@manual@")
            print_manual(c)
        else if ($0 == "@bash@")
            print_bash(c)
        else if ($0 == "@zsh@")
            print_zsh(c)
        else if ($0 == "@zsh-commands@")
            print "        " quoted(name[c] ":" summary[c])
        else if ($0 == "@fish@")
            print_fish(c)
    next
}

{
    gsub(/@version@/, version)
    gsub(/@commands@/, substr(names, 2))
    print
}
