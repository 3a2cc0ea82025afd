# Checks that dependencies run one way, given every C file of gen/ and src/: a folder includes only
# those before it in the order below, no two files include or call each other, and only the scan
# folders see libclang. A .c and its .h count as one file.

BEGIN {
    count = split("src/os src/search gen/base gen/model gen/scan gen/resolve gen/emit " \
                  "gen/kernels gen/commands gen/main.c gen/switch src/dispatch src/nvcc src/kernels", order)
    for (i = 1; i <= count; i++) rank[order[i]] = i
}

function stage_of(path, parts) {
    split(path, parts, "/")
    return parts[1] "/" parts[2]
}

function complain(text, where) {
    print (where ? where : FILENAME ":" FNR) ": error: " text
    status = 1
}

function check_include(name, path) {
    path = (tree "/" name) in files ? tree "/" name : "src/" name
    if (path in files) {
        if (rank[stage_of(path)] > rank[stage]) complain(stage " may not include " path)
        needs["include", unit, substr(path, 1, length(path) - 2)] = 1
        if (path ~ /\.h$/) includes[FILENAME, path] = 1
    } else if (name ~ /\// || (folder "/" name) in files) {
        complain(name " is not a path from " tree "/")
    }
}

function note_calls(line, name) {
    while (match(line, /(\.|->)?[A-Za-z_][A-Za-z0-9_]*\(/)) {
        name = substr(line, RSTART, RLENGTH - 1)
        line = substr(line, RSTART + RLENGTH)
        if (/^[ \t#]/) calls[unit, name] = 1
        else if (!/; *$/) defines[unit, name] = !/^static/
    }
}

FNR == 1 {
    if (NR == 1) for (i = 1; i < ARGC; i++) files[ARGV[i]] = 1
    unit = folder = FILENAME
    sub(/\.[ch]$/, "", unit)
    sub(/\/[^\/]*$/, "", folder)
    tree = substr(FILENAME, 1, 3)
    stage = stage_of(FILENAME)
    if (!(stage in rank)) complain(stage " has no place in the order of tests/lint_includes.awk")
}

/^# *include *["<]/ {
    split($0, quoted, /["<>]/)
    if (/"/ || ("gen/" quoted[2]) in files || ("src/" quoted[2]) in files) check_include(quoted[2])
    if (quoted[2] ~ /^clang-c\//) sees_clang[FILENAME] = 1
    next
}

FILENAME ~ /\.c$/ && !/^ *(\/\*|\* )/ {
    gsub(/'(\\.|[^'])'|"(\\.|[^"\\])*"|\/\*.*/, "")
    note_calls($0)
}

END {
    for (pair in defines) {
        split(pair, parts, SUBSEP)
        if (defines[pair]) homes[parts[2]] = homes[parts[2]] " " parts[1]
    }
    for (pair in calls) {
        split(pair, parts, SUBSEP)
        if (!(pair in defines))
            for (i = split(homes[parts[2]], units, " "); i > 0; i--)
                needs["call", parts[1], units[i]] = 1
    }
    for (need in needs) {
        split(need, parts, SUBSEP)
        if (parts[2] < parts[3] && (parts[1], parts[3], parts[2]) in needs)
            complain("it and " parts[3] " " parts[1] " each other", parts[2])
    }
    do {
        grown = 0
        for (pair in includes) {
            split(pair, parts, SUBSEP)
            if (parts[2] in sees_clang && !(parts[1] in sees_clang)) grown = sees_clang[parts[1]] = 1
        }
    } while (grown)
    for (path in sees_clang)
        if (path !~ /^gen\/(kernels\/)?scan\//) complain("only scan folders may see libclang", path)
    exit status
}
