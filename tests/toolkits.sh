# shellcheck shell=bash
# Where the toolkits for tests, examples and benchmarks are.

locate_toolkits() {
    export TOOLKITS=$ROOT/build/toolkits
    export TOOLKIT=${TOOLKIT:-/usr/local/cuda}
    export TOOLKIT_LIB=$TOOLKIT/lib64
}
