# shellcheck shell=bash
# Completes any of Ferry's programs. The flags and their choices come from the program's --help.

_ferry() {
    local program=${1/#\~/$HOME} word=$2 flag=$3 help value
    # Bash splits --flag=value into three words.
    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        word=
    elif [[ $flag == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    COMPREPLY=()
    help=$("$program" --help 2>/dev/null) || return
    value=$(awk -v flag="$flag" '/^  --[^ ]+ [^ ]/ && $1 == flag { print $2 }' <<<"$help")

    case $value in
    '')
        mapfile -t COMPREPLY < <(compgen -W "$(awk '/^  --/ { print $1 }' <<<"$help")" -- "$word")
        ;;
    *\|*)
        # Capitals stand for what only the user knows, such as a UUID.
        mapfile -t COMPREPLY < <(compgen -W "${value//|/ }" -- "$word" | grep -v '^[[:upper:]]')
        ;;
    F.* | FILE)
        compopt -o default
        ;;
    esac
}

complete -F _ferry ferry-{bench,bloom,doctor,fluid,fractal,hello,nbody,ocean,surface}
