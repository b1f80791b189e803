# Source this at the end of ~/.bashrc. It leaves each command in a file, which lifelog-agent masks and sends.
# A command that begins with a space is not recorded.
[[ $- == *i* && ${PS0-} != *_lifelog_began* ]] || return 0
if ((BASH_VERSINFO[0] < 5)); then
  echo "lifelog: the shell hook needs bash 5 or zsh" >&2
  return 0
fi

_lifelog_home=${LIFELOG_AGENT_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/lifelog-agent}
_lifelog_began=0 _lifelog_before= _lifelog_folder= _lifelog_nothing=() _lifelog_drop_repeats=${_lifelog_drop_repeats-}
[[ -d $_lifelog_home/shell ]] || (umask 077 && mkdir -p -- "$_lifelog_home/shell")

# Only the history holds the line as it was typed. Under `ignoredups` a repeated command would look like one that was
# kept out, so the hook takes over the dropping of repeats.
if [[ ${HISTCONTROL-} == *ignoredups* || ${HISTCONTROL-} == *ignoreboth* ]]; then
  _lifelog_drop_repeats=1
  HISTCONTROL=${HISTCONTROL//ignoreboth/ignorespace}
  HISTCONTROL=${HISTCONTROL//ignoredups/}
fi

_lifelog_end() {
  local code=$? ended=$EPOCHREALTIME entry line began=$_lifelog_began
  _lifelog_began=0
  ((began)) && entry=$(HISTTIMEFORMAT='%s|' builtin history 1) && [[ $entry != "$_lifelog_before" ]] || return "$code"
  line=${entry#*|}
  if [[ $_lifelog_drop_repeats && $line == "${_lifelog_before#*|}" ]]; then
    builtin history -d -1
  fi
  if [[ $line != [[:space:]]* && $_lifelog_folder && ! -e $_lifelog_home/paused ]]; then
    printf '%s\0' "${began%??????}.${began: -6}" "$ended" "$code" "$_lifelog_folder" "$line" \
      2>/dev/null >|"$_lifelog_home/shell/$began-$$"
  fi
  return "$code"
}

# After the owner's own prompt commands, which may read other shells' history into this one.
_lifelog_ready() {
  local code=$?
  _lifelog_before=$(HISTTIMEFORMAT='%s|' builtin history 1) _lifelog_folder=$PWD
  [[ ! -e $_lifelog_home/paused ]] || _lifelog_folder=
  return "$code"
}

# PS0 is expanded as a command begins. The subscript notes the time with no fork, and leaves the DEBUG trap alone.
PS0='${_lifelog_nothing[_lifelog_began = ${EPOCHREALTIME/[.,]/}]-}'${PS0-}
PROMPT_COMMAND=_lifelog_end$'\n'${PROMPT_COMMAND-}$'\n'_lifelog_ready
