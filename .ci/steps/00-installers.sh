# Defines the two ways in which later steps install a program.

# from_debian PROGRAM PACKAGE...: installs the packages unless the program is on PATH.
from_debian() {
    command -v "$1" >/dev/null && return
    local sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}" >/dev/null
}

# from_conda PROGRAM PACKAGE: installs the package from conda-forge, and puts that one program on PATH.
from_conda() {
    command -v "$1" >/dev/null && return
    local tools=${XDG_CACHE_HOME:-$HOME/.cache}/memoryd-ci
    [ -x "$tools/$1/bin/$1" ] || micromamba create -q -y -p "$tools/$1" -c conda-forge --override-channels "$2"
    mkdir -p "$tools/bin"
    ln -sf "$tools/$1/bin/$1" "$tools/bin/$1"
    export PATH=$tools/bin:$PATH
}
