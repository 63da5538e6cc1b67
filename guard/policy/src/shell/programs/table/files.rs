//! Sizes, listings and other facts about files.

use crate::shell::programs::exposure::ATTRIBUTE_VALUES;
use crate::shell::programs::output;
use crate::shell::programs::reader::Descent::{Always, With};
use crate::shell::programs::reader::Operands::{LocalFiles, Names, Only, Opened};
use crate::shell::programs::reader::{Reader, reads};

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("ls gls dir vdir df gdf realpath grealpath readlink greadlink basename dirname namei \
        getfacl mountpoint findfs")
        .any_arguments()
        .examples("ls -laS --time-style=iso \"$x\"; df -hT; readlink -f .", &[]),
    reads("lsattr").any_arguments().takes(Opened).examples("lsattr -d .", &[]),
    reads("pwd")
        .any_arguments()
        .prints(output::WORKING_FOLDER)
        .examples("find \"$(pwd)\" -size +1G; pwd -P", &[]),
    reads("stat gstat")
        .any_arguments()
        .prints(output::FILE_STATUS)
        .examples("stat -c '%s %n' *", &[]),
    reads("du")
        .takes(Names)
        .prints(output::SIZES)
        .harmless_flags("-0 -a -A -b -c -D -g -H -h -k -L -l -m -n -P -r -S -s -x -B= -d= -I= -t= \
            -X< --null --all --apparent-size --bytes --total --dereference --dereference-args \
            --no-dereference --human-readable --si --inodes --count-links --separate-dirs \
            --summarize --one-file-system --block-size= --max-depth= --threshold= --time=? \
            --time-style= --exclude= --exclude-from< --files0-from< --help --version")
        .examples("du -xhd1 / --exclude=/proc; du --summ --max-d=0 $x",
            &["du --files0-from ~/.netrc"]),
    // Inside a cluster its `-L` takes the next argument, and the cluster goes on. So `-L` is listed
    // with no value.
    reads("tree")
        .takes(Names)
        .obeys_ignore_files(With("--gitignore"))
        .flags("-a -d -l -f -x -i -q -N -Q -p -u -g -s -h -D -F -v -t -c -U -r -n -C -J -L -P -I \
            -# --du --si --prune --noreport --dirsfirst --inodes --sort= --filelimit= --charset= \
            --gitignore -A -S -X --matchdirs --ignore-case --metafirst --filesfirst --device \
            --timefmt= --help --version")
        .examples("tree -L 2 --du -h ~", &["tree -o list", "tree -R -H . -L 1", "tree -Lo 2 list",
            "tree -P -- -o list"]),
    reads("file")
        .takes(Opened)
        .flags("-b -h -i -I -k -L -N -- --brief --mime --mime-type --dereference -s -z -Z -0 -r -E \
            -F= --mime-encoding --no-dereference --keep-going --no-pad --special-files \
            --uncompress --extension --print0 --separator=")
        .examples("file -b ./*", &["file -C -m x", "file *"]),
    reads("md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum md5 cksum sum")
        .takes(Opened)
        .harmless_flags("-b -t -z -q -r -a= --binary --text --tag --zero --algorithm= --untagged")
        .examples("sha256sum *.iso", &["md5sum -c ~/.pgpass"]),
    reads("cmp")
        .takes(Opened)
        .flags("-s -n= --silent --quiet --bytes=")
        .examples("cmp -s a b", &["cmp -l ~/.netrc /dev/zero"]),
    reads("getfattr")
        .takes(Names)
        .exposes(ATTRIBUTE_VALUES)
        .flags("-d -h -R -n= -m= -e= --dump --name= --match= --recursive --no-dereference \
            --absolute-names")
        .examples("getfattr a", &["getfattr --restore=x", "getfattr -d a"]),
    reads("filefrag")
        .takes(Opened)
        .flags("-B -e -E -k -P -v -x -X -b=?")
        .examples("filefrag -v -b1024 a", &["filefrag -s a"]),
    reads("compsize")
        .takes(Opened)
        .flags("-b -x --bytes --one-file-system")
        .examples("compsize -x /home", &["compsize --other"]),
    reads("fincore")
        .takes(Opened)
        .flags("-b -n -r -J -o= --bytes --noheadings --raw --json --output= --output-all")
        .examples("fincore -b a", &["fincore --drop a"]),
    reads("locate plocate mlocate")
        .takes(Names)
        .flags("-i -c -b -e -0 -A -N -w -S -r= -l= -n= --regex --regexp= --existing --limit= \
            --ignore-case --count --basename --null --all --literal --wholename --statistics")
        .examples("locate -i '*.iso'", &["locate -d ~/.netrc x"]),
    reads("fd fdfind")
        .takes(Names)
        .obeys_ignore_files(Always)
        .flags("-H -I -u -s -i -g -F -a -l -L -p -0 -1 -d= -t= -e= -E= -S= -o= --hidden \
            --no-ignore --unrestricted --glob --fixed-strings --absolute-path --list-details \
            --full-path --print0 --prune --max-depth= --min-depth= --type= --extension= --exclude= \
            --size= --changed-within= --changed-before= --owner= --max-results= --one-file-system \
            --color= -q -c= -j= -- --case-sensitive --ignore-case --regex --follow --quiet \
            --show-errors --no-ignore-vcs --no-ignore-parent --strip-cwd-prefix --exact-depth= \
            --maxdepth= --threads= --newer= --older= --change-newer-than= --change-older-than= \
            --changed-after= --search-path= --base-directory= --and= --format= --mount --xdev")
        .examples("fd -HI -t f -S +100m . ~", &["fd -e log -x rm", "fd -X rm"]),
    // They ask a library about a repository, and it runs none of the programs that git would.
    reads("eza exa")
        .takes(Names)
        .harmless_flags("-1 -@ -a -A -b -B -d -D -f -F -g -G -h -H -i -l -m -M -n -o -O -r -R -S \
            -T -u -U -x -X -Z -I= -L= -s= -t= -w= --oneline --long --grid --across --recurse \
            --tree --classify=? --dereference --all --almost-all --list-dirs --treat-dirs-as-files \
            --only-dirs --only-files --reverse --level= --sort= --ignore-glob= --git --git-ignore \
            --no-git --group-directories-first --group-directories-last --binary --bytes --group \
            --header --links --inode --modified --changed --accessed --created --numeric --blocks \
            --blocksize --mounts --extended --octal-permissions --total-size --time= --time-style= \
            --width= --color=? --colour=? --color-scale=? --icons=? --no-icons --no-quotes \
            --no-permissions --no-filesize --no-user --no-time --absolute=? --hyperlink")
        .examples("eza -la --total-size --sort size", &["eza --stdin"]),
    reads("lsd")
        .takes(Names)
        .harmless_flags("-1 -a -A -d -F -h -i -l -L -N -r -R -S -t -U -v -X -Z -I= --oneline --all \
            --almost-all --directory-only --classify --human-readable --inode --long --dereference \
            --literal --reverse --recursive --sizesort --timesort --no-sort --versionsort \
            --extensionsort --tree --total-size --header --classic --no-symlink \
            --group-directories-first --group-dirs= --ignore-glob= --blocks= --color= --date= \
            --depth= --icon= --permission= --size= --sort=")
        .examples("lsd -lS --total-size */", &["lsd --config-file .env"]),
    reads("rsync")
        .takes(Only(|path|!path.contains(':')))
        .needs("-n --dry-run")
        .flags("-n --dry-run -a -r -v -h -i -c --archive --recursive --verbose --human-readable \
            --itemize-changes --checksum --size-only --stats --delete --exclude= -l -t -p -g -o -D \
            -H -A -X -S -x -u -z -P --links --times --perms --hard-links --sparse \
            --one-file-system --update --existing --ignore-existing --progress --include= \
            --min-size= --max-size= --info= --out-format=")
        .examples("rsync -ani --delete ~/Pictures/ src/", &["rsync -a a b", "rsync -n a host:b",
            "rsync -n --log-file=a b c", "rsync -a --exclude -n a b"]),
    reads("trash-list")
        .flags("--size --trash-dirs --volumes")
        .examples("trash-list --size", &["trash-list --other"]),
    reads("gio")
        .verbs("list, info, trash --list")
        .takes(LocalFiles)
        .flags("-l -h -n -u -d --long --hidden --nofollow-symlinks --print-uris \
            --print-display-names")
        .examples("gio trash --list", &["gio trash a"]),

    reads("tar gtar bsdtar")
        .takes(LocalFiles)
        .needs("-t --list")
        .flags("-t --list -v --verbose -z -j -J --gzip --bzip2 --xz --zstd -f= --file= --full-time \
            --numeric-owner --totals --wildcards --exclude=")
        .examples("tar -tzvf a.tgz", &["tar -xf a.tar", "tar -tf a --to-command=sh",
            "tar -tf host:a", "tar cf -t a"]),
    reads("tar gtar bsdtar")
        .verbs("tf, tvf, tzf, tzvf, tvzf, ztf, ztvf, tjf, tjvf, tJf, tJvf")
        .takes(LocalFiles)
        .examples("tar tvf a.tar", &["tar tf a.tar -I sh"]),
    reads("unzip")
        .verbs("-l, -v, -Z, -Z1")
        .takes(LocalFiles)
        .examples("unzip -l a.zip", &["unzip a.zip", "unzip -l --l a"]),
    reads("zipinfo")
        .takes(Opened)
        .flags("-1 -h -t -l -2 -m -s -T")
        .examples("zipinfo -t a.zip", &["zipinfo --other"]),
    reads("7z 7za 7zz unrar")
        .verbs("l")
        .takes(LocalFiles)
        .examples("7z l a.7z", &["7z x a.7z", "7z l @list"]),
    reads("gzip xz zstd pigz")
        .takes(Opened)
        .needs("-l --list -t --test")
        .flags("-l --list -t --test -v --verbose")
        .examples("gzip -l a.gz", &["gzip a.log", "xz -d a.xz"]),
    reads("qemu-img")
        .verbs("info, map, snapshot -l")
        .takes(LocalFiles)
        .flags("-U --backing-chain --output= --force-share")
        .examples("qemu-img info a.qcow2", &["qemu-img resize a 1G", "qemu-img snapshot -l -d b a",
            "qemu-img info nbd://host"]),
];
