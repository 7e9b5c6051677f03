function __st_complete
    set -l words (commandline -opc)
    set -l last (commandline -ct | string unescape)
    set -l candidates (command st complete -- $words[2..-1] "$last" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\n' $candidates
    else
        __fish_complete_path "$last"
    end
end
complete -c st -f -a '(__st_complete)'
