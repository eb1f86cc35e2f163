#!/usr/bin/env bash
# Follows the README on a Debian 12 root that has none of the packages, then installs the .deb on
# a second such root and runs both jobs there. Needs root, debootstrap and unshare.
#   fresh_debian.sh FOLDER [COMMAND...]    the commands of ./dev to try; the default is: demo test
set -euo pipefail
folder=${1:?usage: fresh_debian.sh FOLDER [COMMAND...]}
shift
(($#)) || set -- demo test
checkout=$(git -C "$(dirname "${BASH_SOURCE[0]}")" rev-parse --show-toplevel)

# The mounts are private to the command, so none is left behind.
inside() {
    # shellcheck disable=SC2016 # the inner shell expands $1 and $2
    unshare --mount bash -ec '
        mount -t proc proc "$1/proc"
        mount --rbind /dev "$1/dev"
        mount --rbind /sys "$1/sys"
        exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin bash -ec "$2"' inside "$@"
}

mkdir "$folder"
debootstrap --variant=minbase bookworm "$folder/builder"
cp /etc/hosts "$folder/builder/etc/"
cp -a "$folder/builder" "$folder/user"

git clone --quiet "$checkout" "$folder/builder/epitome"
for command in "$@" deb; do
    inside "$folder/builder" "/epitome/dev $command"
done

cp "$folder"/builder/epitome/build/release/epitome_*.deb "$folder/user/epitome.deb"
# shellcheck disable=SC2016 # the inner shell expands $kind
inside "$folder/user" '
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /epitome.deb
    cd /root
    for kind in median split; do
        mpirun --allow-run-as-root --oversubscribe -n 2 \
            epitome run "/usr/share/epitome/configs/smoke/$kind.yaml" -o "$kind.h5"
        epitome-report "$kind.h5" -o "$kind.html"
    done
    python3 -c "import epitome; assert epitome.median([[0, 1], [0, 1], [1, 0]]).sod == 2"'
echo "fresh_debian.sh: all went well"
