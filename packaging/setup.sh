# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: gets missing system packages, and keeps an environment up to date.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

# What Qt needs to open a window, a font for it, and Tesseract.
viewer_packages=(
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libwayland-cursor0
    libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
    libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0 tesseract-ocr
)
# A second PDF reader to compare with, and a second OCR language.
test_packages=(poppler-utils tesseract-ocr-deu)
# With these, smoke.py drives the window on a screen of its own.
screen_packages=(xdotool xvfb)

say() { echo "pdfvision-gui: $*" >&2; }

get_packages() {
    if ! command -v apt-get >/dev/null; then
        command -v tesseract >/dev/null || say "OCR needs Tesseract, which is not installed."
        return
    fi
    local wanted=("$@") missing=() as_root=() installed package
    python3 -c 'import ensurepip' 2>/dev/null || wanted+=(ca-certificates python3-venv)
    # A renamed package, such as libglib2.0-0t64, provides its old name.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        sed -n 's/^installed //p' | tr ', ' '\n')
    for package in "${wanted[@]}"; do
        grep -qxF "$package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing system packages with apt-get: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 || say "Going on with the package lists at hand."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null || {
        say "That failed. Run this as root, then try again: apt-get install ${missing[*]}"
        exit 1
    }
}

get_environment() {
    local extra=$1 stamp=$venv/installed-$1 wanted
    # A moved checkout needs a new install as much as a changed pyproject.toml does.
    wanted="$root $(cksum <"$root/pyproject.toml")"
    if "$venv/bin/python" -c '' 2>/dev/null; then
        [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
    fi
    if ! "$venv/bin/pip" --version 2>/dev/null | grep -qF "$venv"; then
        python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
            say "Python 3.11 or later is needed as python3."
            exit 1
        }
        say "Creating $venv"
        python3 -m venv --clear "$venv"
    fi
    say "Installing Python packages into $venv (a minute or two)"
    "$venv/bin/python" -m pip install -q --disable-pip-version-check -e "${root}[$extra]" >&2
    echo "$wanted" >"$stamp"
}

# pip leaves an editable install uncompiled, and Python may be set never to keep bytecode.
byte_compile() { "$venv/bin/python" -m compileall -q "$root/pdfvision_gui" >&2; }
