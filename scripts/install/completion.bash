# Bash completion for shadefray. Commands, options and rules are read from the program, so they are never out of date.

_shadefray_words() {
    local program=$1 current=$2 previous=$3
    if [ "$COMP_CWORD" -eq 1 ]; then
        "$program" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p'
        return
    fi
    case $previous in
    --against) echo spirv-val spirv-opt spirv-cross vulkan radv nvk turnip honeykrisp llvm-mc ;;
    --to) echo spv spvasm ir aco kernel amdgcn ;;
    --gfx) echo 6 7 8 9 10 10.3 11 ;;
    --wave) echo 32 64 ;;
    --keep) echo valid ;;
    --target-env) echo spv1.{0..6} vulkan1.{0..4} ;;
    --rule | --break) "$program" rules --json | sed 's/.*"id": *"\([^"]*\)".*/\1/' ;;
    generate) [[ $current == -* ]] || echo spirv ir gpu ;;
    esac
    if [[ $current == -* ]]; then
        echo --help
        "$program" "${COMP_WORDS[1]}" --help | sed -n 's/^  \(-[-a-z0-9]*\).*/\1/p'
    fi
}

_shadefray() {
    mapfile -t COMPREPLY < <(compgen -W "$(_shadefray_words "$@" 2>/dev/null)" -- "$2")
}

complete -o default -F _shadefray shadefray
