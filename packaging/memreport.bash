# shellcheck shell=bash
# Completion for memreport. Commands, options and choices come from its own --help.

_memreport() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local commands command=() word help value words
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    commands=$("$1" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word == -- ]]; then
            mapfile -t COMPREPLY < <(compgen -c -- "$current")
            return
        elif [[ ${#command[@]} == 0 && $word != *[!a-z]* && $'\n'$commands$'\n' == *$'\n'$word$'\n'* ]]; then
            command=("$word")
        fi
    done

    help=$("$1" "${command[@]}" --help)
    if [[ $previous == -* && $previous != *[!A-Za-z-]* ]]; then
        value=$(sed -n "s/^  \(.., \)\?$previous\(, --[a-z-]*\)\?=\([^ ]*\).*/\3/p" <<<"$help")
    fi
    if [[ $previous == --user || $previous == -u ]]; then
        mapfile -t COMPREPLY < <(compgen -u -- "$current")
        return
    elif [[ $value == *'|'* ]]; then
        words=${value//|/ }
    elif [[ -n $value ]]; then
        return
    elif [[ $current == -* ]]; then
        words=$(sed -n 's/^  \(.., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ ${#command[@]} == 0 ]]; then
        words=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _memreport memreport
