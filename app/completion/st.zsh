#compdef st

_st() {
  local -a candidates
  candidates=(${(f)"$(${words[1]} complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a candidates || _files
}

# This file may be sourced, or be loaded from $fpath as _st.
if [[ ${funcstack[1]} == _st ]]; then
  _st "$@"
else
  compdef _st st
fi
