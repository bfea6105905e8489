// Each script hands the typed words to `warpforge __complete`, which prints lines of VALUE<tab>DESCRIPTION, or exits
// with 3 where a path belongs. What it prints is only ever offered, never evaluated.

export const WANTS_PATH = 3

const BASH = `_warpforge() {
  local lines value
  COMPREPLY=()
  lines=$(warpforge __complete "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  if [ $? -eq ${WANTS_PATH} ]; then
    compopt -o default 2>/dev/null
    return
  fi
  while IFS=$'\\t' read -r value _; do
    [ -n "$value" ] && COMPREPLY+=("$(printf %q "$value")")
  done <<<"$lines"
  return 0
}
complete -F _warpforge warpforge`

const ZSH = `#compdef warpforge
_warpforge() {
  local lines line
  local -a offers
  lines=$(warpforge __complete "\${(@Q)words[2,CURRENT]}" 2>/dev/null)
  if (( $? == ${WANTS_PATH} )); then
    compset -P '--*='
    _files
    return
  fi
  for line in \${(f)lines}; do
    offers+=("\${\${line%%$'\\t'*}//:/\\\\:}:\${line#*$'\\t'}")
  done
  _describe -V warpforge offers
}
if [[ $funcstack[1] == _warpforge ]]; then
  _warpforge "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _warpforge warpforge
fi`

const FISH = `function __warpforge_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    warpforge __complete $words[2..-1] "$current" 2>/dev/null
    if test $status -eq ${WANTS_PATH}
        __fish_complete_path "$current"
    end
end
complete -c warpforge -e
complete -c warpforge -f -k -a '(__warpforge_complete)'`

export const SCRIPTS = new Map([
  ['bash', BASH],
  ['zsh', ZSH],
  ['fish', FISH],
])
