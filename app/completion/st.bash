_st() {
  local line=${COMP_LINE:0:COMP_POINT} words last head candidate
  # Bash's own words break at colons, which plugins' skills have in their names.
  read -a words <<<"${line}x"
  last=${words[${#words[@]} - 1]%x}
  words[${#words[@]} - 1]=$last
  head=${last%"${last##*[:=]}"}
  [[ $COMP_WORDBREAKS == *"${head: -1}"* ]] || head=
  COMPREPLY=()
  while IFS= read -r candidate; do
    printf -v candidate %q "${candidate#"$head"}"
    COMPREPLY+=("$candidate")
  done < <("$1" complete -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _st st
