# Source this from ~/.zshrc. It leaves each command in a file, which lifelog-agent masks and sends.
# A command that begins with a space is not recorded.
zmodload zsh/datetime
autoload -Uz add-zsh-hook

typeset -g _lifelog_home=${LIFELOG_AGENT_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/lifelog-agent}
typeset -g _lifelog_command= _lifelog_began= _lifelog_folder=
[[ -d $_lifelog_home/shell ]] || (umask 077 && mkdir -p -- "$_lifelog_home/shell")

_lifelog_begin() {
  emulate -L zsh
  _lifelog_command=$1 _lifelog_began=$EPOCHREALTIME _lifelog_folder=$PWD
  [[ $1 != [[:space:]]* && ! -e $_lifelog_home/paused ]] || _lifelog_command=
}

_lifelog_end() {
  local code=$?
  emulate -L zsh
  if [[ -n $_lifelog_command && ! -e $_lifelog_home/paused ]]; then
    {
      printf '%s\0' "$_lifelog_began" "$EPOCHREALTIME" "$code" "$_lifelog_folder" "$_lifelog_command" \
        >|"$_lifelog_home/shell/$_lifelog_began-$$"
    } 2>/dev/null
  fi
  _lifelog_command=
  return 0
}

add-zsh-hook preexec _lifelog_begin
add-zsh-hook precmd _lifelog_end
