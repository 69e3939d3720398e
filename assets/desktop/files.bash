# shellcheck shell=bash
# Where a file may stand, the function above offers only options and commands. This one offers files too.
_skelview_with_files() {
    local word kept=()
    _skelview "$@"
    [[ $2 == -* ]] && return
    for word in "${COMPREPLY[@]}"; do
        [[ $word == [-[]* ]] || kept+=("$word")
    done
    if ((COMP_CWORD == 1 && ${#kept[@]})); then
        while IFS= read -r word; do kept+=("$word"); done < <(compgen -f -- "$2")
        compopt -o filenames 2>/dev/null
    fi
    COMPREPLY=("${kept[@]}")
}
complete -F _skelview_with_files -o bashdefault -o default skelview
