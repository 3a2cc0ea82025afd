# Prints what zsh offers for the end of a command line. It completes only at a terminal, so this
# types into a second zsh, in which compadd also records its matches.
# Usage: zsh -f complete.zsh FUNCTIONS_FOLDER LINE
if [[ -o interactive ]]; then
    fpath=($FUNCTIONS_FOLDER $fpath)
    autoload -U compinit && compinit -u -d $PWD/.zcompdump
    compadd() {
        local -a found
        [[ ${@[1,(i)(-|--)]} == *-[OAD]\ * ]] || builtin compadd -O found "$@"
        ((!$#found)) || print -rl -- $found >>.matches
        builtin compadd "$@"
    }
    complete-and-quit() {
        _main_complete
        exit
    }
    zle -C complete-and-quit complete-word complete-and-quit
    bindkey '^I' complete-and-quit
    return
fi
export FUNCTIONS_FOLDER=$1 THIS_SCRIPT=$0
: >.matches
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'source $THIS_SCRIPT; echo rea""dy'
zpty -r shell line '*ready*'
zpty -wn shell "$2"$'\t'
zpty -r shell >/dev/null
sort -u .matches
